//! What the side to move has to fear.

use shakmaty::{Move, Position};

use crate::coach::analyst::{Analyst, ahead};
use crate::coach::cause::proof::Threat;
use crate::coach::cause::tactic::{self, is_trapped};
use crate::engine::Limits;
use crate::rules::Game;
use crate::rules::words::{PlacedPiece, player_name};

const MOST_THREATS: usize = 3;

/// A sentence for each threat, the greatest first, and for each piece that is trapped.
pub fn threats(analyst: &mut Analyst, game: &Game, limits: &Limits) -> Vec<String> {
    let (position, side) = (game.position(), !game.position().turn());
    let (mut lines, mut targets) = (Vec::new(), Vec::new());
    let mut passed = ahead(game, &[]);
    let can_pass = passed.play_null().is_ok();
    while can_pass && lines.len() < MOST_THREATS {
        // Another move with a point that is named already is no other threat.
        let is_new =
            |mv: Move| targets.is_empty() || (mv.is_capture() && !targets.contains(&mv.to()));
        let Some(Threat { line, gain }) = Threat::search(analyst, &passed, is_new, limits) else {
            break;
        };
        let plies = gain.map_or(line.moves.len(), |gain| gain.plies);
        let what = gain.map_or(format!("mate in {}", plies.div_ceil(2)), |gain| {
            let how = tactic::how(tactic::find(&line, side, gain), "with");
            format!("to win {}", line.spoils(side, plies).describe(&how))
        });
        let own: Vec<_> = line.moves[..plies].iter().step_by(2).map(|mv| mv.to()).collect();
        if own.iter().any(|square| targets.contains(square)) {
            break;
        }
        lines.push(format!("{} threatens {what}: {}.", player_name(side), line.spell(0..plies)));
        targets.extend(own);
    }
    targets.retain(|&square| is_trapped(position, square));
    targets.dedup();
    let trapped = PlacedPiece::all(position.board(), targets).into_iter();
    lines.extend(
        trapped.map(|piece| format!("  There is no safe square for {piece}: it is trapped.")),
    );
    lines
}
