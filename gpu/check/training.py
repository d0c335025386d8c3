"""Each trainer's gradient against finite differences, and each trainer against the other."""

import math
import random
import re

import chess
from labs import SHIPPED, Program
from stored import (
    HIDDEN_BIASES,
    LAYERS,
    OUTPUT_BIASES,
    OUTPUT_WEIGHTS,
    RELATION_LAYERS,
    Network,
    Sample,
    read_samples,
)

FUTURE, RESULT, HUBER = 0.3, 0.2, 0.1
OBJECTIVE = f"future={FUTURE} result={RESULT} huber={HUBER}"
SAMPLES = "samples batch.samples"
NUDGE = 1e-7
# The GPU sums in half precision.
GRADIENT_TOLERANCE = 0.01

Rows = dict[int, list[float]]


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


class PlainLoss:
    """The loss of one sample in double precision, written straight from docs/training.md."""

    def __init__(self, network: Network, sample: Sample) -> None:
        board = sample.board
        self.bucket = (len(board.piece_map()) - 1) // 4
        self.inputs = [
            self.rows_seen(network, board, side)
            for side in (board.turn, not board.turn)
        ]
        self.sums = [
            [sum(column) for column in zip(*map(network.row, rows))]
            for rows in self.inputs
        ]
        self.outputs = [
            network.row(OUTPUT_WEIGHTS + 2 * self.bucket + half) for half in (0, 1)
        ]
        self.bias = network.row(OUTPUT_BIASES)[self.bucket]
        own = sigmoid(sample.score / 400)
        white = (
            own + FUTURE * (sample.future - own) + RESULT * (sample.result / 2 - own)
        )
        self.target = white if board.turn else 1 - white

    @staticmethod
    def rows_seen(network: Network, board: chess.Board, side: bool) -> list[int]:
        king = board.king(side)
        assert king is not None
        flip = (0 if side else 56) | (7 if king % 8 > 3 else 0)
        bucket = network.king_buckets[(king ^ flip) // 8 * 4 + (king ^ flip) % 8]
        return [HIDDEN_BIASES] + [
            768 * bucket
            + 128 * (piece.piece_type - 1)
            + 64 * (piece.color == side)
            + (square ^ flip)
            for square, piece in board.piece_map().items()
        ]

    def loss(self, row: int, column: int, nudge: float) -> float:
        """With one weight nudged."""
        output = self.bias + nudge * ((row, column) == (OUTPUT_BIASES, self.bucket))
        for half in (0, 1):
            sums, weights = list(self.sums[half]), list(self.outputs[half])
            sums[column] += nudge * (row in self.inputs[half])
            weights[column] += nudge * (row == OUTPUT_WEIGHTS + 2 * self.bucket + half)
            output += sum(w * min(s, 1) ** 2 for s, w in zip(sums, weights) if s > 0)
        error = abs(sigmoid(output) - self.target)
        return min(error, HUBER) * (2 * error - min(error, HUBER))


def gradient(lab: Program, name: str) -> Rows:
    lines = lab.follow([f"load {name}", SAMPLES, f"gradient {OBJECTIVE}"]).splitlines()
    rows = [line.split()[2:] for line in lines if line.startswith("gradient")]
    return {int(row[0]): [float(slope) for slope in row[1:]] for row in rows}


def assert_close(
    found: list[float], right: list[float], tolerance: float, what: object
) -> None:
    size = math.hypot(*right)
    assert size > 0 and math.dist(found, right) < tolerance * size, (
        what,
        math.dist(found, right),
        size,
    )


def check_gradients(labs: list[Program], name: str) -> None:
    network = Network(labs[0].file(name))
    losses = [
        PlainLoss(network, sample)
        for sample in read_samples(labs[0].file("batch.samples"))
    ]
    first, second = (gradient(lab, name) for lab in labs)
    assert first.keys() == second.keys()
    dice = random.Random(1)
    for layer, numbers in LAYERS.items():
        rows = [row for row in first if row in numbers]
        whole = [
            [slope for row in rows for slope in found[row]] for found in (first, second)
        ]
        assert_close(whole[0], whole[1], GRADIENT_TOLERANCE, layer)

        # Half of the weights are picked where there is a slope, and half anywhere in those rows.
        places = [(row, column) for row in rows for column in range(len(first[row]))]
        sloped = [(row, column) for row, column in places if first[row][column]]
        picked = dice.choices(sloped, k=12) + dice.choices(places, k=12)
        measured = [
            sum(one.loss(*place, NUDGE) - one.loss(*place, 0) for one in losses) / NUDGE
            for place in picked
        ]
        for lab, found in zip(labs, (first, second), strict=True):
            slopes = [found[row][column] for row, column in picked]
            assert_close(slopes, measured, GRADIENT_TOLERANCE, (lab.command, layer))


def check_steps(labs: list[Program], name: str, steps: int, settings: str) -> None:
    """Both draw the same samples, and move the weights alike."""
    train = f"train batch=8 window=1 {OBJECTIVE} rate=1 decay=1 seed=5 {settings}"
    orders = [
        f"load {name}",
        SAMPLES,
        f"{train} samples={8 * steps}",
        "save after.nnue",
    ]
    before, moves, losses = Network(labs[0].file(name)), [], []
    for lab in labs:
        report = lab.follow(orders)
        moves.append(movement(before, Network(lab.file("after.nnue"))))
        losses.append([float(loss) for loss in re.findall(r"0\.\d{6}", report)])
    assert_close(losses[0], losses[1], 0.05, "losses")
    assert moves[0].keys() == moves[1].keys(), settings
    assert ("relation inputs" in moves[0]) == ("relation-rate" in settings)
    assert ("input weights" in moves[0]) == ("rate=0 " not in settings)
    for layer in moves[0]:
        assert_close(moves[0][layer], moves[1][layer], 0.1, (layer, settings))


def movement(before: Network, after: Network) -> dict[str, list[float]]:
    """For each layer that has changed."""
    first = [float(new - old) for new, old in zip(after.numbers, before.numbers)]
    second = [float(new - old) for new, old in zip(after.relations, before.relations)]
    layers = {
        layer: first[rows.start * before.width : rows.stop * before.width]
        for layer, rows in LAYERS.items()
    } | {layer: second[part] for layer, part in RELATION_LAYERS.items()}
    return {layer: moves for layer, moves in layers.items() if any(moves)}


def check_same_file(labs: list[Program], orders: list[str], name: str) -> None:
    saved = set()
    for lab in labs:
        lab.follow([*orders, f"save {name}"])
        saved.add(lab.file(name).read_bytes())
    assert len(saved) == 1, f"the labs differ after {orders}"


def check_trainers(gpu: Program, cpu: Program, width: int) -> None:
    cpu.file("shipped.nnue").write_bytes(SHIPPED.read_bytes())
    for name in ("blank", "piece-values", "shipped.nnue"):
        check_same_file([gpu, cpu], [f"load {name} width={width}"], "loaded.nnue")

    # Some samples from each lab's games.
    batch = b"JADOUBES\1\0"
    for lab in (gpu, cpu):
        played = lab.file("played.samples")
        played.unlink(missing_ok=True)
        lab.follow(
            [
                "load loaded.nnue",
                f"samples {played.name}",
                "play samples=60 nodes=10 chess960=0.5 seed=1",
            ]
        )
        records, count = played.read_bytes()[10:], len(read_samples(played))
        batch += b"".join(records[32 * (n * count // 10) :][:32] for n in range(10))
    cpu.file("batch.samples").write_bytes(batch)

    # A training of no steps only drops the relation network, or begins one.
    labs, idle = [gpu, cpu], "train samples=0"
    check_same_file(labs, ["load loaded.nnue", SAMPLES, idle], "first.nnue")
    begin = ["load first.nnue", SAMPLES, f"{idle} relation-rate=1"]
    check_same_file(labs, begin, "begun.nnue")
    check_gradients(labs, "first.nnue")
    check_steps(labs, "first.nnue", 1, "settle=0")
    check_steps(labs, "loaded.nnue", 3, "settle=0.5 stretch=2 relation-rate=1")
    check_steps(labs, "begun.nnue", 3, "settle=0 rate=0 relation-rate=1")
