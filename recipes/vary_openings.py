"""Adds to a file of openings the starts that books lack, for self-play to learn from.

    python3 recipes/vary_openings.py < book.epd > openings.epd

They are the first moves of a game, uneven material, and endings. It needs python-chess.
"""

import random
import sys
from collections.abc import Callable

import chess

# What one side gives and what the other does: about as much, but not the same.
TRADES = [
    ("P", ""), ("N", "B"), ("NN", "BB"), ("BN", "BB"), ("N", "PP"), ("B", "PPP"), ("N", "PPP"),
    ("R", "B"), ("R", "NP"), ("R", "BP"), ("R", "BPP"), ("RP", "BN"), ("R", "BN"),
    ("Q", "RR"), ("Q", "RBP"), ("Q", "RNP"), ("Q", "BNN"), ("Q", "RBN"),
]  # fmt: skip
EVEN_TRADES = ["", "", "", "P", "PP", "Q", "R", "N", "QR", "QP", "RP", "QRPP"]
# The pieces of an ending's two sides.
ENDINGS = ["", "", "", "N", "B", "B", "R", "R", "R", "Q", "RN", "RB", "BN", "BB", "RR"]
WORTH = {"N": 3, "B": 3, "R": 5, "Q": 9}


def first_moves(_book: list[str]) -> chess.Board | None:
    board = chess.Board()
    for move in random.choice(
        ["", "e2e4", "d2d4", "c2c4", "g1f3", "e2e4 e7e5", "d2d4 d7d5"]
    ).split():
        board.push_uci(move)
    for _ in range(random.randrange(3)):
        board.push(random.choice(list(board.legal_moves)))
    return board


def uneven_material(book: list[str]) -> chess.Board | None:
    board = chess.Board(random.choice(book))
    both = random.choice(EVEN_TRADES)
    for side, given in zip(
        random.sample(chess.COLORS, 2), random.choice(TRADES), strict=True
    ):
        for letter in given + both:
            squares = list(
                board.pieces(chess.Piece.from_symbol(letter).piece_type, side)
            )
            if not squares:
                return None
            board.remove_piece_at(random.choice(squares))
    board.castling_rights = board.clean_castling_rights()
    return board


def ending(_book: list[str]) -> chess.Board | None:
    armies = [random.choice(ENDINGS) for _ in chess.COLORS]
    armies = [army + "P" * random.randrange(5) for army in armies]
    white, black = (sum(WORTH.get(letter, 1) for letter in army) for army in armies)
    men = "Kk" + armies[0] + armies[1].lower()
    if abs(white - black) > 2 or not 4 <= len(men) <= 10:
        return None
    board = chess.Board(None)
    board.turn = random.choice(chess.COLORS)
    for letter, square in zip(men, random.sample(chess.SQUARES, len(men)), strict=True):
        board.set_piece_at(square, chess.Piece.from_symbol(letter))
    return board


# How many of each there are for each position of the book.
SHARES: list[tuple[Callable[[list[str]], chess.Board | None], float]] = [
    (first_moves, 0.08),
    (uneven_material, 0.25),
    (ending, 0.12),
]


def main() -> None:
    random.seed(1)
    book = [line.strip() for line in sys.stdin if line.strip()]
    print(*book, sep="\n")
    for make, share in SHARES:
        wanted = round(share * len(book))
        while wanted:
            board = make(book)
            if board is not None and board.is_valid():
                print(board.epd())
                wanted -= 1


if __name__ == "__main__":
    main()
