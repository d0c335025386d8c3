#!/usr/bin/env python3
"""Measure the table in docs/speed.md. Run it from the project's root, on an idle Linux machine."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

ROUNDS = 5
MOVETIME_MS = 300
MIDDLEGAMES = (
    "d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c1g5 f8e7 e2e3 e8g8 g1f3 b8d7 a1c1 c7c6 f1d3 d5c4 d3c4 f6d5",
    "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 c1e3 e7e5 d4b3 c8e6 f2f3 f8e7 d1d2 e8g8",
    "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1 f8e7 f1e1 b7b5 a4b3 d7d6 c2c3 e8g8 h2h3 c6a5",
    "d2d4 g8f6 c2c4 g7g6 b1c3 f8g7 e2e4 d7d6 g1f3 e8g8 f1e2 e7e5 e1g1 b8c6 d4d5 c6e7 f3e1 f6d7",
)


class Engine:
    """A UCI engine that has answered `readyok`."""

    def __init__(self, program: str, threads: int = 1) -> None:
        start = time.perf_counter()
        self.process = subprocess.Popen(
            [program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )
        self.ask("uci", "uciok")
        self.ask("isready", "readyok")
        self.startup_seconds = time.perf_counter() - start
        self.ask(f"setoption name Threads value {threads}\nisready", "readyok")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("quit\n")

    def ask(self, command: str, answer: str) -> str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{command}\n")
        heard = ""
        for line in self.process.stdout:
            heard += line
            if line.startswith(answer):
                return heard
        raise EOFError(f"the engine ended before {answer}")

    def nodes_per_second(self) -> float:
        speeds = []
        for moves in MIDDLEGAMES:
            self.ask("ucinewgame\nisready", "readyok")
            go = f"position startpos moves {moves}\ngo movetime {MOVETIME_MS}"
            speeds.append(int(re.findall(r" nps (\d+)", self.ask(go, "bestmove"))[-1]))
        return statistics.mean(speeds)

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def build(native: bool = False, pext: bool = False) -> tuple[str, str]:
    """Return the paths of the engine and of the benchmark."""
    command = ["cargo", "build", "--release", "--locked", "--bins", "--bench", "speed"]
    environment = dict(os.environ)
    if native:
        command += ["--target-dir", "target/native"]
        environment["RUSTFLAGS"] = "-C target-cpu=native"
    if pext:
        command += ["--features", "cozy-chess/pext"]
    command += ["--message-format", "json-render-diagnostics"]
    built = subprocess.check_output(command, env=environment, text=True)
    programs = re.findall(r'"executable":"([^"]+)"', built)
    engine, benchmark = sorted(programs, key=lambda path: "speed" in Path(path).name)
    return engine, benchmark


def perft_speeds(benchmark: str) -> dict[tuple[str, str], float]:
    """Return the best speed in M nodes/s, by position and move generator."""
    command = [benchmark, "--bench", "--color", "never", "movegen"]
    table = subprocess.check_output(command, encoding="utf-8")
    speeds, name, title = {}, "", ""
    for row in table.splitlines():
        if heading := re.search(r"─ (jadoube|shakmaty|cozy-chess) ", row):
            name = heading[1]
        elif heading := re.search(r"─ (\w+) ", row):
            title = f"perft/{heading[1]}"
        elif fastest := re.search(r"([\d.]+) ([MG])item/s", row):
            speeds[title, name] = float(fastest[1]) * (1000 if fastest[2] == "G" else 1)
    return speeds


def compare(
    title: str, first: Callable[[], float], second: Callable[[], float]
) -> None:
    """Print the median ratio of rounds in which the two take turns."""
    rounds = [(first(), second()) for _ in range(ROUNDS)]
    ratio = statistics.median(a / b for a, b in rounds)
    medians = " and ".join(
        f"{statistics.median(side):.3g}" for side in zip(*rounds, strict=True)
    )
    print(f"{title}: {ratio:.2f}x ({medians})", flush=True)


def speed(program: str, threads: int = 1) -> Callable[[], float]:
    def measure() -> float:
        with Engine(program, threads) as engine:
            return engine.nodes_per_second() / 1e6

    return measure


def startup(program: str) -> Callable[[], float]:
    def measure() -> float:
        with Engine(program) as engine:
            return engine.startup_seconds * 1000

    return measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stockfish", default="/usr/games/stockfish")
    stockfish = parser.parse_args().stockfish
    plain, plain_benchmark = build()
    version = subprocess.check_output([plain, "--version"], text=True)
    print(version, end="")
    native, native_benchmark = build(native=True)
    peer_builds = [native_benchmark]
    # These levels have `pext`, but some processors run it slowly, so the peer tries both.
    if "avx" in version:
        peer_builds.append(build(native=True, pext=True)[1])

    ours = perft_speeds(plain_benchmark)
    theirs = [perft_speeds(benchmark) for benchmark in peer_builds]
    for title in dict.fromkeys(title for title, _ in ours):
        own = ours[title, "jadoube"]
        best, peer = max(
            (speeds[title, name], name)
            for speeds in theirs
            for name in ("shakmaty", "cozy-chess")
        )
        print(
            f"{title} against native {peer}, M/s: {own / best:.2f}x ({own:.0f} and {best:.0f})"
        )
    compare("plain against native, M nodes/s", speed(plain), speed(native))
    compare("against Stockfish, M nodes/s", speed(plain), speed(stockfish))
    compare("two threads against one, M nodes/s", speed(plain, 2), speed(plain))
    compare("Stockfish's start against ours, ms", startup(stockfish), startup(plain))
    with Engine(plain) as engine:
        engine.nodes_per_second()
        print(f"memory with Hash 16: {engine.peak_mebibytes():.1f} MiB")
    print(f"binary: {Path(plain).stat().st_size / 2**20:.1f} MiB")


if __name__ == "__main__":
    main()
