"""Holds both labs to the rules, to the engine's evaluation, and to each other.

Usage: python3 gpu/check GPU_LAB GPU_LAB_1024 ENGINE

The first two are builds for a GPU or for the emulator. ENGINE needs the feature `lab`.
"""

import sys
import tempfile
from pathlib import Path

import orders
import positions
import training
from labs import SHIPPED, Program
from stored import unfitted


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    paths = [str(Path(path).resolve()) for path in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gpu, wide_gpu, engine = (Program([path], folder) for path in paths)
        cpu = Program([paths[2], "lab", "follow"], folder)
        cpu.file("start.nnue").write_bytes(unfitted(SHIPPED.read_bytes()))

        orders.check_grammar(gpu, cpu)
        for lab in (gpu, cpu):
            positions.check_positions(lab, engine, "start.nnue")
            positions.check_adjudication(lab)
            positions.check_match(lab)
            orders.check_refusals(lab)
            orders.check_sample_file(lab)
            orders.check_from_nothing(lab, fits_wdl=lab is cpu)
            orders.check_released(lab)
            orders.check_other_recipes(lab)
        training.check_trainers(gpu, cpu, 512)
        orders.check_widening(gpu, wide_gpu)
        positions.check_positions(wide_gpu, engine, "wide.nnue")
        training.check_trainers(wide_gpu, cpu, 1024)
    print("Both labs agree with the rules, the engine and each other.")


main()
