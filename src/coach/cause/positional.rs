//! Causes short of mate and material: what happens in one of the two lines, and not in the other.

use shakmaty::{Board, Color, Move, Position, Rank, Role, Square};

use super::evidence::{Cause, Evidence};
use super::kind::CauseKind::{self, *};
use super::material::{Continuation, value};
use super::tactic::threatens_king;
use super::threats::{self, GRAVE_FALL};
use crate::coach::explain::pawn_endings::races;
use crate::rules::words::role_name;

/// How far into a line these are looked for.
const PLIES: usize = 10;
/// What happens within so many plies is the move's own doing.
const AT_ONCE: usize = 4;
/// The score, in centipawns, that bears an attack out.
const BETTER: i32 = 50;
/// A move that is merely missed does not explain such a score for the opponent.
const COLLAPSE: i32 = 1000;

type Finder = fn(&Evidence) -> Option<Cause>;

/// The first of them that holds, and is grave enough for what the move costs.
pub fn find(it: &Evidence) -> Option<Cause> {
    let (always, mild) = (true, !it.costs_a_piece());
    let slight = mild && it.fall() <= GRAVE_FALL;
    let finders: [(Finder, bool); 19] = [
        (threats::man_left, always),
        (threats::fork, always),
        (wrong_capture, always),
        (attack, always),
        (pawn_ending, mild),
        (passed_pawn, mild),
        (castling, slight),
        (queen_trade, mild),
        (greedy_capture, always),
        (trade, mild),
        (missed_move, mild),
        (tempo, slight),
        (doubled_pawns, slight),
        (invasion, slight),
        (threats::threat, mild),
        (pawn_break, slight),
        (idle_check, slight),
        (pawn_trade, slight),
        (threats::check, always),
    ];
    finders.into_iter().filter(|&(_, applies)| applies).find_map(|(find, _)| find(it))
}

/// The first of the `plies` at which `happens` holds in `line`, if it does not so soon in `other`.
fn only_in(
    [line, other]: [&Continuation; 2],
    plies: usize,
    happens: impl Fn(&Continuation, usize) -> bool,
) -> Option<usize> {
    let first = |line: &Continuation, plies: usize| {
        (0..line.moves.len().min(plies)).find(|&ply| happens(line, ply))
    };
    first(line, plies).filter(|_| first(other, plies + 2).is_none())
}

/// Whether the move at `ply` is one of a passed pawn.
fn is_passed(line: &Continuation, ply: usize) -> bool {
    races(&line.positions[ply + 1]).iter().any(|race| race.pawn.square == line.moves[ply].to())
}

fn pawn_ending(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], AT_ONCE + 1, |line, ply| {
        let board = line.positions[ply + 1].board();
        line.is_trade(ply) && board.occupied() == board.kings() | board.pawns()
    })?;
    Some(it.claim(BadTrade, "allows a trade into a worse pawn ending".into(), ply + 1))
}

/// Two more checks and threats of mate than the other line has.
fn attack(it: &Evidence) -> Option<Cause> {
    let by = |side: Color| {
        let [blows, others] = [side, !side].map(|owner| {
            let line = it.line_for(owner);
            let plies = (line.first_move_of(side)..line.moves.len().min(PLIES)).step_by(2);
            let is_trade = |ply: usize| line.is_trade(ply + 1) || line.is_trade(ply);
            plies.filter(|&ply| threatens_king(line, ply) && !is_trade(ply)).collect::<Vec<_>>()
        });
        let ways = [(KingAttack, "allows"), (MissesAttack, "misses")];
        let line = it.line_for(side);
        let pieces = line.positions[0].board().material_side(side);
        let has_force = pieces.queen > 0 || pieces.rook + pieces.bishop + pieces.knight > 1;
        // Checks that come now and then are shuffling.
        let is_stronger =
            blows.len() >= others.len() + 2 && blows[0] < AT_ONCE && blows[1] <= blows[0] + AT_ONCE;
        let last = *blows.iter().take(3).next_back()?;
        // Checks that follow a win of material are no attack, but its fruit.
        let is_fruit = line.won(side, blows[0]) > 1 || line.promotion(side).is_some();
        (has_force
            && !is_fruit
            && (is_stronger || (line.end().is_checkmate() && line.moves.len() <= PLIES))
            && it.prospects(side) >= BETTER)
            .then(|| it.say(side, ways, "an attack on the king", last + 1))
    };
    by(!it.mover).or_else(|| by(it.mover))
}

fn passed_pawn(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], AT_ONCE + 2, |line, ply| {
        let to = line.moves[ply].to();
        line.positions[ply].turn() != it.mover
            && (!it.mover).relative_rank(to.rank()) >= Rank::Sixth
            && is_passed(line, ply)
            && line.moves[ply + 1..].iter().take(AT_ONCE).all(|mv| mv.to() != to)
    })?;
    let claim = format!("lets a passed pawn through to {}", it.played.moves[ply].to());
    let is_direct = it.played.moves[..ply].iter().filter(|mv| mv.is_capture()).count() <= 2;
    (is_direct && it.prospects(!it.mover) >= 0).then(|| it.claim(PassedPawn, claim, ply + 1))
}

fn castling(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], 3, |line, ply| {
        let [had, has] =
            [ply, ply + 1].map(|ply| line.positions[ply].castles().has_color(it.mover));
        had && !has && !line.moves[ply].is_castle() && line.end().board().queens().any()
    })?;
    Some(it.claim(LosesCastling, "loses the right to castle".into(), ply + 1))
}

fn queen_trade(it: &Evidence) -> Option<Cause> {
    let trades = |line: &Continuation, ply: usize| {
        line.is_trade(ply) && line.moves[ply].capture() == Some(Role::Queen)
    };
    // A check may come between the two captures of a trade.
    let takes_a_queen = |line: &Continuation| {
        line.moves.iter().take(AT_ONCE).any(|mv| mv.capture() == Some(Role::Queen))
    };
    if takes_a_queen(&it.played) && takes_a_queen(&it.best) {
        return None;
    }
    let made = only_in([&it.played, &it.best], 3, trades);
    made.map(|ply| it.claim(BadTrade, "trades queens at the wrong time".into(), ply + 1)).or_else(
        || {
            let ply = only_in([&it.best, &it.played], 3, trades)?;
            Some(it.claim(MissesTrade, "misses the chance to trade queens".into(), ply + 1))
        },
    )
}

fn wrong_capture(it: &Evidence) -> Option<Cause> {
    let (played, best) = (it.played.moves[0], it.best.moves[0]);
    let shown = it.played.moves.len().min(AT_ONCE);
    (played.is_capture() && played.to() == best.to() && played.from() != best.from())
        .then(|| it.claim(WrongCapture, "takes with the wrong piece".into(), shown))
}

/// The move takes what should be left.
fn greedy_capture(it: &Evidence) -> Option<Cause> {
    let (played, best) = (it.played.moves[0], it.best.moves[0]);
    let (taken, wanted) = (played.capture().map(value), best.capture().map(value));
    let shown = it.played.moves.len().min(AT_ONCE);
    let is_owed = taken > Some(1) && it.played.lead(it.mover, 1) <= 1;
    let role =
        played.capture().filter(|_| taken > wanted && !is_owed && !it.played.is_recapture(1))?;
    Some(it.claim(GreedyCapture, format!("takes a {} at too high a price", role_name(role)), shown))
}

/// The best move is of a sort that a player should always look at, and the move played is not.
fn missed_move(it: &Evidence) -> Option<Cause> {
    let (best, board) = (it.best.moves[0], it.best.positions[0].board());
    let is_ending = board.queens().is_empty() && (board.occupied() & !board.pawns()).count() <= 6;
    let rank = |square: Square| it.mover.relative_rank(square.rank());
    let is_forward =
        |mv: Move| mv.role() == Role::King && mv.from().map(rank) < Some(rank(mv.to()));
    let develops = |line: &Continuation| {
        let mv = line.moves[0];
        let start = Board::new().by_piece(mv.role().of(it.mover));
        let is_opening = line.positions[0].fullmoves().get() <= 12 && !is_ending;
        value(mv.role()) == 3 && is_opening && mv.from().is_some_and(|from| start.contains(from))
    };
    let (kind, what) = match best.capture() {
        Some(_) if it.best.is_trade(1) => (MissesTrade, format!("trade on {}", best.to())),
        Some(role) if !best.is_en_passant() => {
            (MissesCapture, format!("take the {} on {}", role_name(role), best.to()))
        }
        _ if best.is_castle() => (MissesCastling, "castle".into()),
        _ if it.best.is_check(0) && !it.played.is_check(0) => {
            (MissesCheck, "give a strong check".into())
        }
        _ if is_passed(&it.best, 0) && !is_passed(&it.played, 0) => {
            (MissesPawnPush, "push a passed pawn".into())
        }
        _ if develops(&it.best) && !develops(&it.played) => {
            (MissesDevelopment, format!("develop the {}", role_name(best.role())))
        }
        _ if is_ending && is_forward(best) && !is_forward(it.played.moves[0]) => {
            (MissesKingMove, "bring the king up".into())
        }
        _ => return None,
    };
    missed(it, kind, &what)
}

/// The best move does `what`, unless the mover gets round to it anyway, or has worse troubles.
fn missed(it: &Evidence, kind: CauseKind, what: &str) -> Option<Cause> {
    let target = it.best.moves[0].to();
    let is_put_off = it.played.moves.iter().step_by(2).take(3).any(|mv| mv.to() == target);
    let plies = 1 + usize::from(kind == MissesTrade);
    (!is_put_off && it.prospects(!it.mover) < COLLAPSE)
        .then(|| it.claim(kind, format!("misses the chance to {what}"), plies))
}

/// The best move pushes a pawn up against one of the opponent's.
fn pawn_break(it: &Evidence) -> Option<Cause> {
    let (best, board) = (it.best.moves[0], it.best.positions[1].board());
    let is_push = best.role() == Role::Pawn && !best.is_capture() && !best.is_promotion();
    let pawn = (board.attacks_from(best.to()) & board.by_piece((!it.mover).pawn())).first()?;
    missed(it, MissesPawnBreak, &format!("make a pawn break against {pawn}")).filter(|_| is_push)
}

/// A knight gets to its sixth rank or beyond, or a rook or queen to its seventh, and is not taken.
fn invasion(it: &Evidence) -> Option<Cause> {
    let by = |side: Color| {
        let (line, other) = (it.line_for(side), it.line_for(!side));
        let ply = only_in([line, other], line.first_move_of(side) + 3, |line, ply| {
            let mv = line.moves[ply];
            let camp = if mv.role() == Role::Knight { Rank::Sixth } else { Rank::Seventh };
            let is_inside = |square: Square| side.relative_rank(square.rank()) >= camp;
            line.positions[ply].turn() == side
                && matches!(mv.role(), Role::Knight | Role::Rook | Role::Queen)
                && is_inside(mv.to())
                && !mv.from().is_some_and(is_inside)
                && !line.is_recapture(ply + 1)
                && !line.is_trade(ply)
        })?;
        let (piece, square) = (role_name(line.moves[ply].role()), line.moves[ply].to());
        let ways = [(Invasion, "lets"), (MissesInvasion, "misses the chance to bring")];
        let what = format!("the {piece} in to {square}");
        let is_calm = line.moves[..=ply].iter().all(|mv| !mv.is_capture());
        (is_calm && it.prospects(side) >= BETTER).then(|| it.say(side, ways, &what, ply + 1))
    };
    by(!it.mover).or_else(|| by(it.mover))
}

/// The piece that moves is traded.
fn trade(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], 3, Continuation::is_trade)?;
    let (played, end) = (it.played.moves[0], it.played.moves[ply]);
    let claim = format!("trades a {} at the wrong time", role_name(played.role()));
    (played.to() == end.to()).then(|| it.claim(BadTrade, claim, ply + 1))
}

/// The move takes a pawn with a pawn, which is taken back.
fn pawn_trade(it: &Evidence) -> Option<Cause> {
    only_in([&it.played, &it.best], 1, |line, ply| {
        let mv = line.moves[ply];
        mv.role() == Role::Pawn && mv.capture() == Some(Role::Pawn) && line.is_recapture(ply + 1)
    })?;
    Some(it.claim(BadTrade, "trades pawns at the wrong time".into(), 2))
}

/// The move checks and is not taken, and the best line has no check so soon.
fn idle_check(it: &Evidence) -> Option<Cause> {
    only_in([&it.played, &it.best], 1, |line, ply| ply % 2 == 0 && line.is_check(ply))?;
    let shown = it.played.moves.len().min(2);
    (!it.played.is_recapture(1))
        .then(|| it.claim(IdleCheck, "gives a check that is easily met".into(), shown))
}

/// The piece that moves is attacked at once, and moves again.
fn tempo(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], 3, |line, ply| {
        let (first, mv) = (line.moves[0], line.moves[ply]);
        ply == 2
            && mv.from() == Some(first.to())
            && !line.is_forcing(ply)
            && line.attacked_pieces(1).contains(first.to())
    })?;
    let claim =
        format!("loses time, as the {} is chased away", role_name(it.played.moves[0].role()));
    Some(it.claim(LosesTime, claim, ply + 1))
}

fn doubled_pawns(it: &Evidence) -> Option<Cause> {
    let ply = only_in([&it.played, &it.best], AT_ONCE + 1, |line, ply| {
        let (mv, pawns) = (line.moves[ply], line.end().board().by_piece(it.mover.pawn()));
        ply % 2 == 0
            && mv.role() == Role::Pawn
            && line.is_trade(ply)
            && (pawns & mv.to().file()).more_than_one()
    })?;
    let claim = format!("allows doubled pawns on the {}-file", it.played.moves[ply].to().file());
    Some(it.claim(DoubledPawns, claim, ply + 1))
}
