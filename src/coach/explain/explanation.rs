//! Choosing what is worth saying of a position or a move.

use shakmaty::{Bitboard, Position};

use super::assessment::Assessment;
use super::classics::ClassicDraw;
use super::{laws, pawns, threats};
use crate::coach::analyst::{Analyst, share};
use crate::coach::appraisal::Appraisal;
use crate::engine::{Engine, Limits};
use crate::rules::dead::is_dead;
use crate::rules::{Game, MoveError};

/// One part of an explanation.
pub enum Paragraph {
    /// Lines of text. One that is indented belongs to the line above.
    Text(Vec<String>),
    /// The board, with these squares marked.
    Diagram(Bitboard),
}

/// What there is to say, in order.
#[derive(Default)]
pub struct Explanation {
    pub paragraphs: Vec<Paragraph>,
    /// What the engine warned of.
    pub warnings: Vec<String>,
}

impl Explanation {
    /// The board, the threats, the Laws that bear on it, what is known of such endings, and the
    /// engine's verdict.
    pub fn of_position(game: &Game, engine: &mut Engine, limits: Limits) -> Self {
        let position = game.position();
        let mut this = Self::default();
        this.paragraphs.push(Paragraph::Diagram(Bitboard::EMPTY));
        let is_over = game.outcome().is_some() || is_dead(position);
        if !is_over {
            let mut analyst = Analyst::new(engine);
            this.say(threats::threats(&mut analyst, game, &share(&limits, 8)));
            this.warnings = analyst.warnings;
        }
        this.say(laws::position(game));
        if position.board().occupied() == position.board().kings() {
            // Two bare kings are how books introduce the opposition.
            this.say(pawns::opposition(position));
        }
        if is_over {
            return this;
        }
        let assessment = Assessment::search(engine, game, limits, &mut this.warnings);
        let classic = ClassicDraw::of(position).filter(|&classic| assessment.allows(classic));
        if let Some(classic) = classic {
            this.say(vec![classic.to_string()]);
        } else {
            for (text, square) in pawns::passed_pawns(position, assessment.favourite()) {
                this.say(text);
                this.paragraphs.extend(square.map(Paragraph::Diagram));
            }
            this.say(pawns::opposition(position));
        }
        this.say(assessment.lines(game, classic.is_some_and(ClassicDraw::is_certain)));
        this
    }

    /// Whether `text` is a legal move, in a line that starts `legal` or `illegal`, and then what
    /// it leads to.
    ///
    /// # Errors
    ///
    /// The text is no move at all.
    pub fn of_move(
        game: &Game,
        text: &str,
        engine: &mut Engine,
        limits: &Limits,
    ) -> Result<Self, MoveError> {
        let (legality, legal) = match game.parse_move(text) {
            Ok(m) => (format!("legal: {}", laws::legal_move(game, m)), Some(m)),
            Err(MoveError::Illegal(_, why)) => (format!("illegal: {why}"), None),
            Err(error) => return Err(error),
        };
        let mut analyst = Analyst::new(engine);
        let consequence = match (game.outcome(), legal) {
            (Some(ending), _) => Some(format!("The game is already over, by {ending}.")),
            _ if is_dead(game.position()) => Some(
                "The game is already over: the position is dead, as neither side can mate.".into(),
            ),
            // A move past one of the limits of a game is still legal.
            (None, Some(m)) => {
                Appraisal::search(&mut analyst, game, m, limits).ok().map(|it| it.to_string())
            }
            (None, None) => None,
        };
        let lines = [legality].into_iter().chain(consequence).collect();
        Ok(Self { paragraphs: vec![Paragraph::Text(lines)], warnings: analyst.warnings })
    }

    fn say(&mut self, lines: Vec<String>) {
        if !lines.is_empty() {
            self.paragraphs.push(Paragraph::Text(lines));
        }
    }
}
