#!/usr/bin/env python3
"""Holds the GPU lab to the rules, by python-chess, and to the engine's own evaluation.

Usage: check.py LAB ENGINE
"""

import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import chess

NETWORK = Path(__file__).resolve().parent.parent / "src" / "eval" / "default.nnue"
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


def run(program: str, lines: list[str]) -> subprocess.CompletedProcess[str]:
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.run(
        [program], input=text, text=True, capture_output=True, check=False
    )


def follow(program: str, lines: list[str]) -> str:
    done = run(program, lines)
    assert done.returncode == 0, done.stderr
    return done.stdout


def probe(lab: str, network: Path, fens: list[str]) -> list[Finding]:
    openings = network.with_suffix(".epd")
    openings.write_bytes(("\ufeff" + "\r\n\r\n".join(fens)).encode())
    output = follow(lab, [f"load {network}", f"openings {openings}", "probe nodes=500"])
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


def check_positions(lab: str, engine: str, network: Path) -> None:
    dice = random.Random(1)
    fens = AWKWARD + [random_position(dice) for _ in range(8)]
    for fen, found in zip(fens, probe(lab, network, fens), strict=True):
        board = chess.Board(fen, chess960=True)
        assert found.leaves == perft(board, 3), fen
        if not board.is_check():
            options = ["UCI_Chess960 value true", f"EvalFile value {network}"]
            setup = [f"setoption name {option}" for option in options]
            answer = follow(engine, [*setup, f"position fen {fen}", "eval"])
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


def check_learning(lab: str) -> None:
    recipe = [f"load {NETWORK}", "play samples=300 nodes=30 random=8", "load blank"]
    recipe += ["train window=1 batch=64 samples=1 rate=0"]
    recipe += ["train window=1 batch=64 samples=2000 rate=0.01 decay=0"]
    before, after = map(
        float, re.findall(r"training loss ([0-9.]+)", follow(lab, recipe))
    )
    assert after < before / 2, (before, after)


def check_match(lab: str, network: Path) -> None:
    # A blank network never resigns, so the other needs the nodes to find a mate.
    for players, sign in [(f"{network} blank", "+"), (f"blank {network}", "-")]:
        output = follow(lab, [f"match {players} games=2 nodes=200 seed=1"])
        assert f": {sign}1200 " in output, output


def check_refusals(lab: str, network: Path) -> None:
    cut = network.with_name("cut.nnue")
    cut.write_bytes(network.read_bytes()[:-9])
    for line, complaint in [
        ("dance", "unknown verb dance"),
        ("play nods=3", "unknown setting nods"),
        ("play nodes=0", "nodes is not a number from 1"),
        ("train", "too few games"),
        (f"load {cut}", "cut short or damaged"),
        (f"load {__file__}", "not a Jadoube network"),
        (f"openings {__file__}", "line 2: not a position"),
        (f"save {network}/inside", "cannot be written"),
    ]:
        done = run(lab, ["# A comment", line])
        assert done.returncode == 1 and complaint in done.stderr, (line, done.stderr)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    lab, engine = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        # Saved by the lab, it has no win/draw/loss model, so the engine shows its plain scores.
        network = Path(folder) / "saved.nnue"
        follow(lab, [f"load {NETWORK}", f"save {network}"])
        check_positions(lab, engine, network)
        check_learning(lab)
        check_match(lab, network)
        check_refusals(lab, network)
    print("The GPU lab agrees with the rules and the engine.")


if __name__ == "__main__":
    main()
