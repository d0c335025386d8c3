"""Networks and samples, read from their files as docs/training.md lays them out."""

import struct
import zlib
from array import array
from dataclasses import dataclass
from pathlib import Path

import chess

INPUT_ROWS = 8 * 768
HIDDEN_BIASES = INPUT_ROWS
OUTPUT_WEIGHTS = HIDDEN_BIASES + 1
OUTPUT_BIASES = OUTPUT_WEIGHTS + 16
LAYERS = {
    "input weights": range(INPUT_ROWS),
    "hidden biases": range(HIDDEN_BIASES, OUTPUT_WEIGHTS),
    "output weights": range(OUTPUT_WEIGHTS, OUTPUT_BIASES),
    "output biases": range(OUTPUT_BIASES, OUTPUT_BIASES + 1),
}

RELATION_LAYERS = {
    "relation inputs": slice(0, 8069 * 32),
    "relation outputs": slice(8069 * 32, 8073 * 32),
    "relation biases": slice(8073 * 32, None),
}
WDL_MODEL = slice(22, 30)
UNFITTED = struct.pack("<4H", 100, 100, 60, 60)


def unfitted(network: bytes) -> bytes:
    """Without its win/draw/loss model, so that the engine shows its plain scores."""
    body = bytearray(network[:-4])
    body[WDL_MODEL] = UNFITTED
    return bytes(body) + struct.pack("<I", zlib.crc32(body))


class Network:
    """One that a lab has saved, with 8 king buckets and 8 output buckets."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        magic, version, _, self.width, buckets = struct.unpack_from("<8s4H", data)
        self.king_buckets = data[30:62]
        assert (magic, buckets, max(self.king_buckets)) == (b"JADOUBEN", 8, 7)
        end = 62 + INPUT_ROWS * self.width
        rest = iter(array("h", data[end:-4]))
        self.numbers = [
            next(rest) if n == -128 else n for n in array("b", data[62:end])
        ]
        self.numbers += rest
        self.is_fitted = data[WDL_MODEL] != UNFITTED
        # The number of the input set stands between the two networks.
        end = OUTPUT_BIASES * self.width + buckets
        self.numbers, self.relations = self.numbers[:end], self.numbers[end + 1 :]
        assert version == (3 if self.relations else 2)

    def row(self, number: int) -> list[float]:
        unit = (
            256
            if number < OUTPUT_WEIGHTS
            else 64
            if number < OUTPUT_BIASES
            else 256 * 64
        )
        return [
            n / unit
            for n in self.numbers[number * self.width : (number + 1) * self.width]
        ]


@dataclass
class Sample:
    board: chess.Board
    score: int
    future: float
    result: int


def read_samples(path: Path) -> list[Sample]:
    data = path.read_bytes()
    assert data.startswith(b"JADOUBES\1\0")
    samples = []
    for occupied, packed, score, future, result, turn, _ in struct.iter_unpack(
        "<Q16shHBBH", data[10:]
    ):
        board, codes = chess.Board(None), int.from_bytes(packed, "little")
        board.turn = bool(turn)
        for square in chess.SquareSet(occupied):
            codes, code = divmod(codes, 16)
            board.set_piece_at(square, chess.Piece(1 + code // 2, bool(code % 2)))
        samples.append(Sample(board, score, future / 65535, result))
    return samples
