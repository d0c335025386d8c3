"""The language of recipes, and the committed ones at a tiny size."""

import re
from pathlib import Path

import chess
from labs import ROOT, Program
from stored import LAYERS, Network, read_samples

RECIPES = ROOT / "recipes"
RELEASED = Path(__file__).with_name("0.1.0.recipe")
BARE_ORDERS = [
    "load a",
    "save a",
    "openings a",
    "samples a",
    "adjudicate",
    "play",
    "train",
    "match a b",
    "probe",
    "gradient",
    "fit-wdl",
]
# A later setting overrides an earlier one, and `samples` overrides the other lengths.
TINY = {
    "play": "samples=40 nodes=5",
    "train": "samples=64 batch=64",
    "match": "games=2 nodes=5 second-nodes=5",
    "fit-wdl": "games=120 nodes=1 random=10",
}


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line and line[0] != "#"]


def tiny(path: Path) -> list[str]:
    return [f"{line} {TINY.get(line.split()[0], '')}" for line in lines_of(path)]


def check_grammar(gpu: Program, cpu: Program) -> None:
    """Both labs have the same defaults and limits, and no committed recipe leans on a default."""
    lines = [
        *BARE_ORDERS,
        "play samples=0 seconds=1",
        "train seconds=1 huber=0.1",
        *lines_of(RELEASED),
    ]
    spelt_out = gpu.follow(lines, "--dry-run")
    assert spelt_out == cpu.follow(lines, "--dry-run")
    for path in RECIPES.glob("*.recipe"):
        lines = lines_of(path)
        assert all("seed=" in line for line in lines if line.split()[0] in TINY), path
        for lab in (gpu, cpu):
            assert lab.follow([], "--dry-run", str(path)).splitlines() == lines, path
        spelt_out += "\n".join(lines) + "\n"

    settings = {
        (line.split()[0], name)
        for line in spelt_out.splitlines()
        for name in re.findall(r"(\S+)=", line)
    }
    for verb, name in settings:
        first, second = (
            lab.run([f"{verb} {name}=-1"], "--dry-run").stderr for lab in (gpu, cpu)
        )
        assert first == second and "is not a number from" in first, (first, second)


def check_refusals(lab: Program) -> None:
    lab.file("cut.nnue").write_bytes(lab.file("start.nnue").read_bytes()[:-9])
    lab.file("words").write_text("# A comment\nnot a position\n")
    lab.file("en-prise.epd").write_text("4k3/8/8/8/8/8/8/K3R3 w - -\n")
    lab.file("future.samples").write_bytes(b"JADOUBES\2\0")
    for line, complaint in [
        ("dance", "unknown verb dance"),
        ("play nods=3", "unknown setting nods"),
        ("match blank", "the second network is missing"),
        ("train", "too few games"),
        ("load cut.nnue", "cut short or damaged"),
        ("load words", "not a Jadoube network"),
        ("load start.nnue width=256", "wider than 256"),
        ("samples words", "not a Jadoube sample file"),
        ("samples future.samples", "need a newer Jadoube"),
        ("openings words", "words: line 2: "),
        ("openings en-prise.epd", "in check"),
        ("save start.nnue/inside", "start.nnue/inside: "),
    ]:
        done = lab.run(["# A comment", line])
        named = done.stderr.startswith("error: line 2: ") and complaint in done.stderr
        assert done.returncode == 1 and named, (line, done.stderr)

    lab.file("odds.epd").write_text("4k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ -")
    done = lab.run(["load piece-values", "openings odds.epd", "play samples=1 nodes=1"])
    assert "1 of 1 positions tried are lopsided" in done.stderr, done.stderr
    assert done.returncode == 1 and "give no games" in done.stderr, done.stderr


def check_sample_file(lab: Program) -> None:
    path = lab.file("kept.samples")
    path.unlink(missing_ok=True)
    play = [
        "load piece-values",
        f"samples {path.name}",
        "play samples=50 nodes=5 random=0 chess960=1 seed=1",
    ]
    lab.follow(play)
    boards = [sample.board for sample in read_samples(path)]
    assert len(boards) >= 50 and all(
        board.is_valid() and not board.is_check() for board in boards
    )
    starts = [
        board.board_fen().split("/")
        for board in boards
        if board.pawns == chess.BB_RANK_2 | chess.BB_RANK_7
    ]
    assert any(
        sorted(ranks[0]) == sorted("rnbqkbnr") and ranks[0] != ranks[7].lower()
        for ranks in starts
    )

    damaged = bytearray(path.read_bytes()[:-5])
    damaged[20] ^= 1
    path.write_bytes(damaged)
    done = lab.run(play)
    assert done.stdout.startswith(f"samples: {len(boards) - 2} in all"), done.stdout
    assert "left out: 1" in done.stderr and "cut short" in done.stderr, done.stderr
    total = done.stdout.split()[-2]
    assert lab.follow(play[1:2]) == f"samples: {total} in all\n"


def check_from_nothing(lab: Program, fits_wdl: bool) -> None:
    # So few steps need a high rate, to show that they learn.
    learn = ["train samples=1600 batch=64 window=1 rate=0.02 decay=0 seed=1"]
    lab.file("new.nnue").unlink(missing_ok=True)
    report = lab.follow(
        [
            *tiny(RECIPES / "from-nothing.recipe"),
            "load blank",
            f"{learn[0]} samples=0",
            *learn,
        ]
    )
    new = Network(lab.file("new.nnue"))
    assert new.width == 512 and new.relations and new.is_fitted == fits_wdl
    *_, before, after = map(float, re.findall(r"training loss ([0-9.]+)", report))
    assert after < before / 2, (before, after)


def check_released(lab: Program) -> None:
    lab.file("seeds.epd").write_text(chess.STARTING_FEN)
    lines = [
        re.sub(r"^((play|train|match) .*)", r"\1 seed=1", line)
        for line in tiny(RELEASED)
    ]
    assert "match: new.nnue against start.nnue: " in lab.follow(lines)


def check_other_recipes(lab: Program) -> None:
    """Those that go on from `start.nnue`, at the width of the narrow build."""
    lab.file("openings.epd").write_text(chess.STARTING_FEN)
    for path in sorted(RECIPES.glob("*.recipe")):
        if path.stem != "from-nothing":
            lines = [re.sub(r"width=\d+", "width=512", line) for line in tiny(path)]
            saved = [lab.file(line.split()[1]) for line in lines if line[:4] == "save"]
            for file in saved:
                file.unlink(missing_ok=True)
            lab.follow(lines)
            assert all(Network(file).width == 512 for file in saved), path


def check_widening(gpu: Program, wide_gpu: Program) -> None:
    """The narrow build plays, and the wide one learns from its samples."""
    start = ["load start.nnue", "samples narrow.samples"]
    played = gpu.follow([*start, f"play {TINY['play']} seed=1"]).split()[-2]
    # Enough of a rate for one step to reach the new neurons.
    widen = [
        "load start.nnue width=1024",
        start[1],
        "save wide.nnue",
        "train samples=64 batch=64 rate=1 seed=1",
        "save shaken.nnue",
    ]
    assert "make -C gpu WIDTH=1024" in gpu.run(widen).stderr
    assert wide_gpu.follow(widen).startswith(f"samples: {played} in all")
    wide, shaken = (Network(gpu.file(name)) for name in ("wide.nnue", "shaken.nnue"))
    new_outputs = [row[512:] for row in map(shaken.row, LAYERS["output weights"])]
    assert wide.width == 1024 and any(map(any, new_outputs))

    timed = gpu.follow([*start, "play seconds=0", "train seconds=0.1 batch=8"])
    assert re.search(r"; [1-9]\d* steps", timed), timed
