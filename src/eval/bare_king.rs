//! Mating a bare king. The network is trained on winning chances, so to it all such positions look
//! alike, and it would give a shallow search nothing to steer by.

use shakmaty::{Bitboard, Role, Square};

use crate::board::{Board, exchange_value};

const WON: i32 = 2500;

/// The mover's score, if one king is bare and the other side's pieces can force mate.
#[inline(always)]
pub fn bare_king_score(board: &Board) -> Option<i32> {
    let is_armed = |color| board.by_color(color).more_than_one();
    if is_armed(board.turn()) && is_armed(!board.turn()) { None } else { mating_score(board) }
}

#[cold]
fn mating_score(board: &Board) -> Option<i32> {
    let mover_wins = board.by_color(board.turn()).more_than_one();
    let winner = if mover_wins { board.turn() } else { !board.turn() };
    let (hunter, prey) = (board.king(winner), board.king(!winner));
    let bishops = board.by_role(Role::Bishop);
    let dark_bishop = bishops.intersects(Bitboard::DARK_SQUARES);

    let cornered = if (board.by_role(Role::Rook) | board.by_role(Role::Queen)).any()
        || (dark_bishop && bishops.intersects(Bitboard::LIGHT_SQUARES))
    {
        40 * (6 - steps_to_edge(prey.file() as i32) - steps_to_edge(prey.rank() as i32))
    } else if bishops.any() && board.by_role(Role::Knight).any() {
        // Mate is possible only in the corners that the bishop can reach.
        let seen = if dark_bishop { prey } else { prey.flip_horizontal() };
        80 * (7 - seen.file() as i32 - seen.rank() as i32).abs()
    } else {
        return None;
    };
    let worth = |role| board.by_role(role).count() as i32 * exchange_value(role);
    let material = Role::ALL.into_iter().map(worth).sum::<i32>().min(5000);
    let score = WON + material + cornered + 20 * (14 - walking_distance(hunter, prey));
    Some(if mover_wins { score } else { -score })
}

fn steps_to_edge(coordinate: i32) -> i32 {
    coordinate.min(7 - coordinate)
}

fn walking_distance(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}
