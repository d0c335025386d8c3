"""A lab's moves, evaluations and games, against python-chess and the engine."""

import random
from dataclasses import dataclass

import chess
from labs import Program
from stored import read_samples

# Castling, pins, en passant and promotions, where move generators go wrong.
AWKWARD = [
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
    "1r4kr/1p6/8/8/8/8/8/RK5R w AHbh -",
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3",
]
MATE_IN_TWO = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -"
STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - -"
# The two round differently.
EVALUATION_TOLERANCE = 4


@dataclass
class Finding:
    leaves: int
    evaluation: int
    score: int
    move: str


def probe(lab: Program, network: str, fens: list[str]) -> list[Finding]:
    lab.file("probed.epd").write_bytes(("\ufeff" + "\r\n\r\n".join(fens)).encode())
    output = lab.follow([f"load {network}", "openings probed.epd", "probe nodes=500"])
    rows = [line.split()[2::2] for line in output.splitlines()]
    assert len(rows) == len(fens)
    return [Finding(int(a), int(b), int(c), move) for a, b, c, move in rows]


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


def random_position(dice: random.Random) -> str:
    board = chess.Board.from_chess960_pos(dice.randrange(960))
    for _ in range(dice.randrange(120)):
        board.push(dice.choice(list(board.legal_moves)))
        if board.is_game_over():
            board.pop()
    return board.epd()


def check_positions(lab: Program, engine: Program, network: str) -> None:
    dice = random.Random(1)
    fens = AWKWARD + [random_position(dice) for _ in range(8)]
    for fen, found in zip(fens, probe(lab, network, fens), strict=True):
        board = chess.Board(fen, chess960=True)
        assert found.leaves == perft(board, 3), fen
        assert board.parse_uci(found.move), (fen, found)
        if not board.is_check():
            options = ["UCI_Chess960 value true", f"EvalFile value {network}"]
            setup = [f"setoption name {option}" for option in options]
            answer = engine.follow([*setup, f"position fen {fen}", "eval"])
            for_white = 100 * float(answer.split("evaluation ")[1].split()[0])
            expected = for_white if board.turn else -for_white
            assert abs(found.evaluation - expected) <= EVALUATION_TOLERANCE, (
                fen,
                found,
                expected,
            )

    mate, stalemate = probe(lab, network, [MATE_IN_TWO, STALEMATE])
    assert mate.move == "e2e8" and mate.score > 29_000, mate
    assert stalemate.score == 0, stalemate


def check_adjudication(lab: Program) -> None:
    """Each rule ends a game of pawns, whose moves are all quiet, after the same plies."""
    ahead = "7k/7p/8/8/8/8/PPPP4/K7 b - -"
    blocked = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -"
    for fen, rule, plies, result in [
        (ahead, "win=100 win-plies=3", 3, 2),
        (blocked, "draw=900 draw-plies=3 draw-from=0", 3, 1),
        (blocked, "draw=900 draw-plies=1 draw-from=3", 4, 1),
        (blocked, "clock=1", 2, 1),
    ]:
        lab.file("one.epd").write_text(fen)
        lab.file("one.samples").unlink(missing_ok=True)
        lab.follow(
            [
                "load piece-values",
                "openings one.epd",
                "samples one.samples",
                f"adjudicate {rule} played-out=0",
                "play samples=1 nodes=20 random=0 seed=1",
            ]
        )
        samples = read_samples(lab.file("one.samples"))
        # A GPU finishes many games at once.
        starts = sum(sample.board.epd() == fen for sample in samples)
        assert len(samples) == starts * plies, (lab.command, rule, samples)
        assert {sample.result for sample in samples} == {result}, (rule, samples)


def check_match(lab: Program) -> None:
    # A blank network never resigns, so the other needs the nodes to find a mate.
    for players, sign in [("start.nnue blank", "+"), ("blank start.nnue", "-")]:
        output = lab.follow([f"match {players} games=2 nodes=200 random=0 seed=1"])
        assert f": {sign}1200 " in output, output
