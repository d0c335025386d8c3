// Reading the positions that games start from.
#pragma once

#include <fstream>
#include <sstream>

#include "games.h"

constexpr char START[] = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

inline void place_pieces(Opening& opening, const std::string& placement) {
  std::fill_n(opening.pieces, LANES, Piece::absent().bits);
  int next[2] = {1, 1}, rank = 7, file = 0;
  for (char letter : placement) {
    size_t role = std::string("pnbrqk").find(tolower(letter));
    if (letter == '/' && file == 8 && rank > 0) rank--, file = 0;
    else if (letter >= '1' && letter <= '8') file += letter - '0';
    else if (role > KING || file > 7 || (role == PAWN && rank % 7 == 0))
      throw std::runtime_error("not a position");
    else {
      int side = isupper(letter) ? WHITE : BLACK, seat = role == KING ? 0 : next[side]++;
      if (seat == LANES_PER_SIDE || Piece{opening.pieces[side * LANES_PER_SIDE + seat]}.present())
        throw std::runtime_error("a side has too many pieces");
      opening.pieces[side * LANES_PER_SIDE + seat] = Piece::at(role, side, rank * 8 + file++).bits;
    }
  }
  if (rank != 0 || file != 8) throw std::runtime_error("not a position");
  if (!Piece{opening.pieces[0]}.present() || !Piece{opening.pieces[LANES_PER_SIDE]}.present())
    throw std::runtime_error("a king is missing");
}

// Marks the piece, if it is there.
inline bool mark(Opening& opening, Piece piece, int flag) {
  uint16_t* found = std::find(opening.pieces, opening.pieces + LANES, piece.bits);
  if (found != opening.pieces + LANES) *found |= flag;
  return found != opening.pieces + LANES;
}

// `K` and `Q` stand for the outermost rook, and a file's letter for the rook on it.
inline void grant_castling(Opening& opening, char letter) {
  int side = isupper(letter) ? WHITE : BLACK, home = side == WHITE ? 0 : 56, name = tolower(letter);
  int king = Piece{opening.pieces[side * LANES_PER_SIDE]}.square();
  auto grant = [&](int square) {
    return mark(opening, Piece::at(ROOK, side, square), Piece::MAY_CASTLE);
  };
  if ((king & 56) != home) return;
  if (name >= 'a' && name <= 'h') grant(home + name - 'a');
  for (int square = home + 7; name == 'k' && square > king && !grant(square);) square--;
  for (int square = home; name == 'q' && square < king && !grant(square);) square++;
}

// Reads the first four fields of a FEN or EPD.
inline Opening parse_opening(const std::string& text) {
  std::string placement, turn, castling, passed;
  std::istringstream(text) >> placement >> turn >> castling >> passed;
  Opening opening{{}, turn == "w" ? WHITE : BLACK};
  place_pieces(opening, placement);
  if (turn != "w" && turn != "b") throw std::runtime_error("the side to move is not w or b");
  for (char letter : castling) grant_castling(opening, letter);
  if (passed.size() == 2 && passed[0] >= 'a' && passed[0] <= 'h')
    mark(opening,
         Piece::at(PAWN, opening.turn ^ 1, passed[0] - 'a' + (opening.turn == WHITE ? 32 : 24)),
         Piece::DOUBLE_STEPPED);
  return opening;
}

inline void require_no_king_en_prise(const AttackTables& tables, const Opening& opening) {
  Bitboard occupied = 0;
  for (int bits : opening.pieces) occupied |= Piece{bits}.spot();
  int king = Piece{opening.pieces[(opening.turn ^ 1) * LANES_PER_SIDE]}.square();
  for (int seat = 0; seat < LANES_PER_SIDE; seat++)
    if (tables.attacks(Piece{opening.pieces[opening.turn * LANES_PER_SIDE + seat]}, king, occupied))
      throw std::runtime_error("the side that is not to move is in check");
}

// All 960, with both sides set up alike.
inline std::vector<Opening> chess960_starts() {
  std::vector<Opening> starts;
  std::string black = "bbknnqrr";
  do {
    bool king_between = black.find('r') < black.find('k') && black.find('k') < black.rfind('r');
    if (!king_between || (black.find('b') + black.rfind('b')) % 2 == 0) continue;
    std::string white = black;
    for (char& letter : white) letter = toupper(letter);
    starts.push_back(parse_opening(black + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w KQkq -"));
  } while (std::next_permutation(black.begin(), black.end()));
  return starts;
}

inline std::vector<Opening> read_openings(const std::string& path, const AttackTables& tables) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": cannot be opened");
  std::vector<Opening> openings;
  std::string line;
  for (int number = 1; std::getline(file, line); number++) {
    if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    size_t start = line.find_first_not_of(" \t\r");
    if (start == line.npos || line[start] == '#' || line[start] == '%' || line[start] == ';')
      continue;
    if (line.starts_with("\x1f\x8b"))
      throw std::runtime_error(path + ": this is a gzip file: unpack it first");
    try {
      openings.push_back(parse_opening(line));
      require_no_king_en_prise(tables, openings.back());
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(path + ": line " + std::to_string(number) + ": " + error.what());
    }
  }
  if (openings.empty()) throw std::runtime_error(path + ": it holds no position");
  return openings;
}
