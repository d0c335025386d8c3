"""The errors in these games allow or miss a quick mate, so any network sees them."""

from reader import review

MARKUP = "</script><!--<img src=x onerror='document.title=1'>&amp;\x1b"
LONG_COMMENT = "A long thought. " * 60

SCHOLAR = """[White "Ann"] [Black "Bob"] [WhiteElo "1500"] [TimeControl "600+2"]
[Opening "Bishop's Opening"]
1. e4 {[%clk 0:05:00] mine} e5 (1... c5 {sharper}) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
MARKED = f"""[White "{MARKUP}"] [Annotator "{MARKUP}"]
{{{MARKUP}}} 1. d4 {{{MARKUP}}} (1. c4 {{{MARKUP}}} e5 (1... Nf6 {{inner}})) *
"""
# Each pawn move misses a mate in one, Rb8# or Ra1#, and allows the other.
BOTH_ERR = """[White "Ann"] [Black "Bob"]
[FEN "6k1/1R1p1ppp/1P6/8/8/p7/r2P1PPP/6K1 w - - 0 1"]
1. d3 d6 2. d4 d5 3. Rb8# 1-0
"""
# White misses a mate in one that either promotion gives.
PROMOTION = """[White "Bob"] [FEN "6k1/1P3ppp/8/8/8/8/r4PPP/6K1 w - - 0 1"]
1. h3 *
"""
LONG = f"""[White "Ann"] [Black "Bob"]
{"Nf3 Nf6 Ng1 Ng8 " * 20} f3 e5 g4 a6 a3 Qh4# 0-1
"""
# It allows Ra1+ Rb1 Rxb1#.
MATE_IN_TWO = """[FEN "6k1/1R3ppp/8/8/8/8/r4PPP/6K1 w - - 0 1"]
1. Kh1 *
"""
STUDY = f"""[FEN "6k1/1R1p1ppp/1P6/8/8/p7/r2P1PPP/6K1 w - - 0 1"]
1. d3 {{Blunder. Rb8# was best.}} (1. h3 h6) d6 {{Mistake. h6 was best.}}
2. d4 {{[%cal Gb7b8,Ra2a1] [%csl Rg8] First.

Second.}} d5 {{{LONG_COMMENT} The end.}} *
"""


def page(address: str, *flags: str) -> str:
    """Game 1 cannot be read, and the others are listed from 2 to 8."""
    games = ["1. Ke2 *\n", SCHOLAR, MARKED, BOTH_ERR, PROMOTION, LONG]
    return review("\n".join([*games, MATE_IN_TWO, STUDY]), *flags) + address


def report(address: str = "") -> str:
    return page(address, "--player", "Bob")
