// The relation network's inputs. `src/eval/relations/` explains each question, and `gpu/check`
// holds the two to the same answers.
//
// Each lane answers for one side, as `squares.h` has it.
#pragma once

#include "squares.h"

// The inputs that one side's answers take in input sets 1 and 2. Those for the first network's
// score and for the number of pieces lie between the sets.
constexpr int SET_1_PER_SIDE = 3066, SET_2_PER_SIDE = 936, SCORE_STEPS = 32, PIECE_COUNTS = 33;
constexpr int SCORE_INPUTS = 2 * SET_1_PER_SIDE, PIECE_COUNT_INPUTS = SCORE_INPUTS + SCORE_STEPS;
constexpr int SET_2_INPUTS = PIECE_COUNT_INPUTS + PIECE_COUNTS;
constexpr int RELATION_INPUTS = SET_2_INPUTS + 2 * SET_2_PER_SIDE;
constexpr int QUESTIONS = 27;

struct Answer {
  int value, choices;
};

DEVICE Answer up_to(int most, int number) { return {min(number, most), most + 1}; }
DEVICE Answer count(int most, Bitboard squares) { return up_to(most, __popcll(squares)); }
DEVICE Answer any(Bitboard squares) { return {squares != 0, 2}; }
DEVICE Answer furthest_rank(Bitboard squares) { return {last_square(squares | 1) / 8, 8}; }

DEVICE Answer distance(int most, Bitboard from, Bitboard to) {
  int one = last_square(from | 1), other = last_square(to | 1);
  return up_to(most, to ? max(abs(one / 8 - other / 8), abs(one % 8 - other % 8)) : 0);
}

// Gives each question the input that stands for its answers taken together.
struct Numbering {
  uint16_t* inputs;
  int first;

  template <class... Answers> DEVICE void operator()(Answers... answers) {
    int value = 0;
    ((value = value * answers.choices + answers.value), ...);
    if (lane() < 2) *inputs = first + value;
    inputs++;
    first += (answers.choices * ...);
  }
};

struct ByRole {
  Bitboard pawn, knight, bishop, rook, queen, king;

  DEVICE Bitboard minor() const { return knight | bishop; }
  DEVICE Bitboard major() const { return rook | queen; }
  DEVICE Bitboard piece() const { return minor() | major(); }

  template <class Change> DEVICE ByRole map(Change change) const {
    return {change(pawn), change(knight), change(bishop),
            change(rook), change(queen),  change(king)};
  }
};

// One side's men, and what they attack.
struct Forces : Cover {
  ByRole men, attacks;
  Bitboard all;
};

// From where some men could be attacked.
struct Approaches {
  Bitboard diagonal, straight, leap;

  DEVICE static Approaches of(Rays rays, Bitboard leap) {
    return {rays.diagonal(), rays.straight(), leap};
  }
};

class Questions {
  Forces us, them;
  Bitboard empty, playable, unguarded, flights, loose, loose_pawns, outvalued, hanging;
  Bitboard their_span, passed, king_shields, queen_shields, to_rooks, hanging_reach;
  Approaches to_king, to_queen, to_loose, to_loose_pawns;
  Cover to_prey;
  ByRole safe_checks;

public:
  // Of the warp's pieces.
  DEVICE explicit Questions(Piece piece) {
    find_men(piece);
    Slider slider(empty);
    find_attacks(slider);
    const ByRole &ours = us.attacks, &theirs = them.men;
    playable = ~us.all & ~them.attacks.pawn & (~them.once | us.twice);
    unguarded = ~us.all & ~them.once;
    flights = them.attacks.king & ~them.all & ~us.once;
    loose = theirs.piece() & ~them.once, loose_pawns = theirs.pawn & ~them.once;
    outvalued =
        (theirs.piece() & ours.pawn) | (theirs.major() & ours.minor()) | (theirs.queen & ours.rook);
    hanging = outvalued | (loose & us.once);
    their_span = behind(theirs.pawn), passed = us.men.pawn & ~(their_span | beside(their_span));
    to_loose = Approaches::of(slider.rays(loose), leaps(loose).once);
    to_loose_pawns = Approaches::of(slider.rays(loose_pawns), leaps(loose_pawns).once);
    to_prey = leaps(theirs.major() | theirs.king | (theirs.bishop & ~them.attacks.pawn));
    to_rooks = slider.rays(theirs.rook).diagonal();
    hanging_reach =
        leaps(hanging & theirs.knight).once |
        slider.rays(hanging & theirs.major(), hanging & (theirs.bishop | theirs.queen)).all();

    Bitboard barely_held = ~them.twice & (them.attacks.king | them.attacks.queen);
    Bitboard safe = ~us.all & (~them.once | (us.twice & barely_held));
    safe_checks = {0, safe & ours.knight & to_king.leap, safe & ours.bishop & to_king.diagonal,
                   safe & ours.rook & to_king.straight,
                   safe & ours.queen & (to_king.diagonal | to_king.straight)};
  }

  DEVICE void answer(bool is_mover, uint16_t* inputs) const {
    Numbering tell{inputs, is_mover ? 0 : SET_1_PER_SIDE};
    const ByRole& men = us.men;
    tell(count(8, men.pawn),
         up_to(12, __popcll(men.minor()) + 2 * __popcll(men.rook) + 4 * __popcll(men.queen)));
    king_attack(tell), tactics(tell), captures(tell), mobility(tell), pawns(tell), passers(tell);
    tell.first = SET_2_INPUTS + (is_mover ? 0 : SET_2_PER_SIDE);
    threats(tell), support(tell);
  }

private:
  DEVICE void find_men(Piece piece) {
    Bitboard spot = piece.spot(), occupied = as_viewed(warp_union(spot));
    // A set for each bit of a piece's code.
    auto with = [&](int flag) { return as_viewed(warp_union(piece.bits & flag ? spot : 0)); };
    Bitboard white = with(64), one = with(128), two = with(256), four = with(512);
    ByRole men{occupied & ~(one | two | four),
               one & ~(two | four),
               two & ~one,
               two & one,
               four & ~one,
               four & one};
    empty = ~occupied, us.all = viewer() == WHITE ? white : occupied ^ white;
    them.all = occupied ^ us.all;
    us.men = men.map([&](Bitboard both) { return both & us.all; });
    them.men = men.map([&](Bitboard both) { return both & them.all; });
  }

  DEVICE void find_attacks(const Slider& slider) {
    const ByRole& men = us.men;
    Bitboard by_lesser = slider.slide(slider.pick(men.rook, men.bishop));
    Bitboard by_queens = slider.slide(men.queen), from_king = slider.slide(them.men.king);
    Bitboard from_queens = slider.slide(them.men.queen);
    Rays lesser = slider.gather(by_lesser);
    Cover knights = leaps(men.knight);
    us.twice = knights.twice;
    us.attacks = {us.add(west(men.pawn << 8)) | us.add(east(men.pawn << 8)),
                  us.add(knights.once),
                  us.add(lesser.falling) | us.add(lesser.rising),
                  us.add(lesser.rank) | us.add(lesser.file),
                  us.add(slider.gather(by_queens).all()),
                  us.add(around(men.king) ^ men.king)};
    them.attacks = us.attacks.map([](Bitboard ours) { return opposite(ours); });
    them.once = opposite(us.once), them.twice = opposite(us.twice);
    to_king = Approaches::of(slider.gather(from_king), leaps(them.men.king).once);
    to_queen = Approaches::of(slider.gather(from_queens), leaps(them.men.queen).once);
    king_shields = slider.gather((by_lesser | by_queens) & from_king).all() & ~empty;
    queen_shields = slider.gather(by_lesser & from_queens).all() & ~empty;
  }

  DEVICE void king_attack(Numbering& tell) const {
    const ByRole &checks = safe_checks, &ours = us.attacks;
    Bitboard ring = them.attacks.king, zone = ring | ring >> 8;
    Bitboard contact = ring & us.twice & ~them.twice & ~us.all;
    tell(any(checks.knight), any(checks.bishop), any(checks.rook), any(checks.queen),
         count(3, flights));
    tell(any(contact & ours.queen), any(contact & ours.rook), any(checks.rook & EIGHTH_RANK),
         count(3, checks.queen), count(3, flights));
    tell(any(zone & ours.pawn), count(2, zone & ours.knight), count(2, zone & ours.bishop),
         count(2, zone & ours.rook), count(3, zone & ours.queen));
  }

  DEVICE void tactics(Numbering& tell) const {
    Bitboard knight = us.attacks.knight & ~us.all, pinned = king_shields & them.all;
    tell(any(safe_checks.bishop & to_loose.diagonal), any(safe_checks.rook & to_loose.straight),
         any(safe_checks.queen & (to_loose.diagonal | to_loose.straight)),
         any(knight & to_prey.twice), any(knight & to_prey.twice & playable),
         any(knight & to_prey.once & playable));
    tell(any(pinned & them.men.pawn), any(pinned & them.men.piece()), any(pinned & them.men.queen),
         any(pinned & us.twice), any(pinned & us.attacks.pawn),
         any(queen_shields & them.men.piece()), any(king_shields & us.all & ~us.men.pawn),
         any(queen_shields & us.all));
  }

  DEVICE void captures(Numbering& tell) const {
    const ByRole &ours = us.attacks, &men = them.men, &theirs = them.attacks;
    Bitboard undefended = us.once & ~them.once, outnumbered = us.twice & ~them.twice & ~theirs.pawn;
    Bitboard weak = us.once & ~them.twice, pawns = weak & men.pawn, pieces = weak & men.piece();
    tell(count(3, hanging), count(3, undefended & men.pawn), count(2, loose));
    tell(any(undefended & men.pawn), any(undefended & men.minor()), any(undefended & men.major()),
         any(outnumbered & men.pawn), any(outnumbered & men.minor()), any(outnumbered & men.rook),
         any(outvalued & ~men.queen), any(outvalued & men.queen));
    tell(any(ours.minor() & men.pawn), any(ours.minor() & men.minor()), any(ours.rook & men.pawn),
         any(ours.rook & men.minor()), any(ours.rook & men.rook), any(ours.queen & men.pawn),
         any(ours.queen & men.piece()), any(ours.queen & men.queen));
    tell(any(pawns & theirs.minor()), any(pawns & theirs.rook), any(pawns & theirs.queen),
         any(pawns & theirs.king), any(pieces & theirs.minor()), any(pieces & theirs.rook),
         any(pieces & theirs.queen), any(pieces & theirs.king));
  }

  DEVICE void mobility(Numbering& tell) const {
    auto of = [&](Bitboard men, Bitboard reach) {
      tell(count(2, men), any(men & them.once), count(15, reach & playable));
    };
    of(us.men.knight, us.attacks.knight);
    of(us.men.bishop, us.attacks.bishop);
    of(us.men.rook, us.attacks.rook & ~them.attacks.minor());
    of(us.men.queen, us.attacks.queen & ~(them.attacks.minor() | them.attacks.rook));
  }

  DEVICE void pawns(Numbering& tell) const {
    Bitboard ours = us.men.pawn, single = ours << 8 & empty;
    Bitboard safe = (single | ((single & THIRD_RANK) << 8 & empty)) & (~them.once | us.once);
    Bitboard threatened = beside(safe << 8), our_files = ahead(ours) | behind(ours << 8);
    Bitboard their_files = ahead(them.men.pawn >> 8) | their_span;
    tell(any(threatened & them.men.minor()), any(threatened & (them.men.major() | them.men.king)),
         count(15, safe & ~them.attacks.pawn));
    tell(count(2, us.men.rook & ~our_files), count(2, us.men.rook & ~our_files & ~their_files),
         count(4, ours & ~beside(our_files)));
    tell(furthest_rank(ours), furthest_rank(ours & ~their_span & ~passed));
  }

  DEVICE void passers(Numbering& tell) const {
    Bitboard steps = passed << 8 & empty, leader = foremost(passed), stop = leader << 8;
    tell(furthest_rank(steps & ~them.once), furthest_rank(steps & us.once),
         any(passed & (us.attacks.pawn | beside(passed))), any(them.men.piece()));
    tell(furthest_rank(leader), any(stop & ~empty), any(stop & them.once), any(stop & us.once),
         any(ahead(leader) & (them.once | them.all)), any(leader & us.once));
    tell(furthest_rank(leader), distance(5, us.men.king, stop), distance(5, them.men.king, stop));
    Bitboard open = ~(us.men.pawn | them.attacks.pawn | them.attacks.king);
    Bitboard walk = around(around(us.attacks.king & ~them.once & ~us.men.pawn) & open) & open;
    tell(count(11, walk & FAR_HALF), count(3, walk & them.men.pawn));
  }

  DEVICE void threats(Numbering& tell) const {
    const Approaches &pieces = to_loose, &pawns = to_loose_pawns;
    Bitboard knight = us.attacks.knight & playable, bishop = us.attacks.bishop & playable;
    Bitboard rook = us.attacks.rook & unguarded, queen = us.attacks.queen & unguarded;
    Bitboard king = around(us.attacks.king & unguarded);
    tell(any(bishop & to_queen.diagonal), any(bishop & to_rooks),
         any(us.attacks.rook & playable & to_queen.straight),
         any((bishop & pieces.diagonal) | (rook & pieces.straight)),
         any(queen & (pieces.diagonal | pieces.straight)), any(rook & pawns.straight),
         any(bishop & pawns.diagonal), any(queen & (pawns.diagonal | pawns.straight)));
    tell(any(knight & pawns.leap), any(knight & pieces.leap), any(knight & to_queen.leap),
         any(knight & (pawns.leap | pieces.leap) & to_prey.once), any(king & loose_pawns),
         any(king & loose), any(beside((us.men.pawn << 8 & empty) << 8) & king_shields & them.all),
         any(queen & (pieces.diagonal | pawns.diagonal | to_king.diagonal) &
             (pieces.straight | pawns.straight | to_king.straight)));
    Bitboard reach = hanging_reach;
    Bitboard havens = ~them.all & (~us.once | (them.twice & ~us.attacks.pawn));
    tell(any(hanging), count(4, reach & havens), any(reach & us.men.pawn),
         any(reach & us.men.piece()));
  }

  DEVICE void support(Numbering& tell) const {
    const ByRole &men = us.men, &ours = us.attacks;
    Bitboard ring = them.attacks.king;
    tell(any(men.rook & ours.rook), any(men.queen & ours.rook), any(men.queen & ours.bishop),
         count(2, men.piece() & ours.pawn), any(men.queen & us.once), any(men.rook & ~us.once));
    tell(count(4, ring & us.once), count(3, ring & us.twice),
         count(3, ring & us.once & ~them.twice), any(men.queen));
    tell(count(3, passed), any(passed & WINGS), any(behind(passed) & men.major()),
         any(behind(passed) & them.men.major()), any(ahead(passed) & them.men.king),
         any(passed << 8 & them.men.minor()));
  }
};

// The inputs that a position's questions switch on: Black's, then White's.
struct Answers {
  uint16_t inputs[2 * QUESTIONS];

  DEVICE void find(Piece piece, int turn) {
    __syncwarp();
    Questions(piece).answer(viewer() == turn, inputs + viewer() * QUESTIONS);
    __syncwarp();
  }
};
