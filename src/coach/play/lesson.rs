//! The turns of a game, and what the player's orders do.

use std::time::{Duration, Instant};

use shakmaty::{Color, Move, Position, Square};

use super::arbiter::Arbiter;
use super::clock::Clocks;
use super::end::{End, Forfeit};
use super::notice::Notice;
use super::opponent::Opponent;
use super::scoresheet::Scoresheet;
use super::terms::Terms;
use super::touch::Offence;
use crate::coach::review::Review;
use crate::formats::pgn::move_number;
use crate::formats::replace::Backup;
use crate::rules::words::PlacedPiece;
use crate::rules::{Game, MoveError, Reason};

/// What the player can ask for.
#[derive(Debug, PartialEq, Eq)]
pub enum Order<'a> {
    /// A move, as typed.
    Move(&'a str),
    /// Claim a draw or else offer one, after this move if there is one.
    Draw(Option<&'a str>),
    Hint,
    Why,
    Moves(Option<Square>),
    Undo,
    /// Let a blunder stand.
    Keep,
    Resign,
    Quit,
    Touch(Vec<Square>),
    Adjust(Vec<Square>),
}

/// What a lesson needs in order to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// A call of [`Lesson::engines_turn`].
    Engine,
    /// The player's move.
    Move,
    /// The player's word on taking a blunder back. The clocks stand meanwhile.
    TakeBack,
    /// Nothing: the game is over, and saved.
    Over(End),
}

/// A game between a person and the engine.
pub struct Lesson {
    terms: Terms,
    game: Game,
    opponent: Opponent,
    sheet: Scoresheet,
    clocks: Option<Clocks>,
    arbiter: Arbiter,
    waiting: Waiting,
    notices: Vec<Notice>,
}

impl Lesson {
    /// Takes up the game where `sheet` leaves off, with the times that it records.
    pub fn new(terms: Terms, opponent: Opponent, sheet: Scoresheet) -> Result<Self, MoveError> {
        let (mut game, mut clocks) = (sheet.record().start.clone(), terms.control.map(Clocks::new));
        for (node, time) in sheet.record().line.moves.iter().zip(sheet.times()) {
            clocks.iter_mut().for_each(|clocks| clocks.restore(game.position().turn(), time));
            node.play(&mut game)?;
        }
        let (arbiter, waiting, notices) = (Arbiter::default(), Waiting::Move, Vec::new());
        let mut lesson = Self { terms, game, opponent, sheet, clocks, arbiter, waiting, notices };
        lesson.next_turn();
        Ok(lesson)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn sheet(&self) -> &Scoresheet {
        &self.sheet
    }

    pub fn waiting(&self) -> Waiting {
        self.waiting
    }

    /// What the player has not yet been told.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.extend(self.opponent.take_warnings().into_iter().map(Notice::Warning));
        std::mem::take(&mut self.notices)
    }

    /// What the player should know before moving.
    pub fn reminders(&self) -> impl Iterator<Item = Notice> + use<> {
        let check = self.game.position().is_check().then_some(Notice::InCheck);
        check.into_iter().chain(self.game.claimable_draw().map(Notice::MayClaim))
    }

    /// What the clock of `side` shows.
    pub fn time_of(&self, side: Color) -> Option<Duration> {
        let clocks = self.clocks.as_ref()?;
        let is_running = self.game.position().turn() == side && self.waiting != Waiting::TakeBack;
        Some(if is_running { clocks.running(side) } else { clocks.left(side) })
    }

    /// When the player's flag falls, if that clock is running.
    pub fn deadline(&self) -> Option<Instant> {
        let clocks = self.clocks.as_ref().filter(|_| self.waiting == Waiting::Move)?;
        Some(clocks.deadline(self.terms.player))
    }

    /// Ends the game at the player's deadline.
    pub fn flag(&mut self) {
        self.end(End::Forfeit(self.terms.player, Forfeit::Time));
    }

    /// The engine's review of the whole game.
    pub fn review(&mut self) -> Review {
        self.opponent.review(self.sheet.record().clone())
    }

    pub fn engines_turn(&mut self) -> Result<(), MoveError> {
        let Some(m) = self.opponent.think(&self.game, self.clocks.as_ref()) else {
            self.end(End::Unfinished);
            return Ok(());
        };
        if self.time_of(!self.terms.player).is_some_and(|time| time.is_zero()) {
            self.end(End::Forfeit(!self.terms.player, Forfeit::Time));
            return Ok(());
        }
        let name = format!("{} {}", move_number(self.game.position()), self.game.san(m));
        self.make(m)?;
        self.notices.push(Notice::EngineMoved(name));
        self.next_turn();
        Ok(())
    }

    /// Carries out an order of the player's, or says why not.
    ///
    /// # Errors
    ///
    /// The game has grown past a limit.
    pub fn obey(&mut self, order: Order) -> Result<(), MoveError> {
        let (position, is_asked) = (self.game.position(), self.waiting == Waiting::TakeBack);
        match order {
            Order::Quit => self.end(End::Unfinished),
            Order::Resign => self.end(End::Forfeit(self.terms.player, Forfeit::Resignation)),
            Order::Why => self.explain(if is_asked { 1 } else { 2 }),
            Order::Undo => self.undo(if is_asked { 1 } else { 2 }),
            Order::Keep if is_asked => self.next_turn(),
            _ if is_asked => self.notices.push(Notice::AnswerFirst),
            Order::Keep => {}
            Order::Move(text) => {
                if self.attempt(text)? {
                    self.coach();
                }
            }
            Order::Draw(text) => self.draw(text)?,
            Order::Moves(from) => self.notices.push(self.list_moves(from)),
            Order::Hint => {
                let allowed = self.arbiter.touches.allowed(position);
                self.notices.extend(self.opponent.hint(&self.game, &allowed).map(Notice::Hint));
            }
            _ if !self.terms.touch_move => self.notices.push(Notice::TouchMoveIsOff),
            Order::Touch(squares) => self.notices.push(self.arbiter.touch(position, &squares)),
            Order::Adjust(squares) => self.notices.push(self.arbiter.adjust(position, &squares)),
        }
        Ok(())
    }

    /// Returns whether a move was made.
    fn attempt(&mut self, text: &str) -> Result<bool, MoveError> {
        let refusal = match self.game.parse_move(text) {
            Ok(m) => match self.arbiter.objection(self.game.position(), m) {
                Some(objection) => objection,
                None => return self.make(m).map(|()| true),
            },
            Err(MoveError::Illegal(_, why)) => return self.refuse(text, why.0),
            Err(_) => Notice::Unreadable(text.into()),
        };
        self.notices.push(refusal);
        Ok(false)
    }

    /// Explains an illegal move, and under touch-move applies Article 7.5. Returns whether that
    /// made a move.
    fn refuse(&mut self, text: &str, reason: Reason) -> Result<bool, MoveError> {
        let (position, player) = (self.game.position(), self.terms.player);
        let offence = Offence::of(position, text, &reason).filter(|_| self.terms.touch_move);
        if let Some(Offence::Unreplaced(m)) = offence
            && let Some(objection) = self.arbiter.objection(position, m)
        {
            self.notices.push(objection);
            return Ok(false);
        }
        self.notices.push(Notice::Illegal(text.into(), reason));
        let Some(offence) = offence else { return Ok(false) };
        self.sheet.add_illegal_move(player, text);
        if self.sheet.illegal_moves(player) > 1 {
            self.end(End::Forfeit(player, Forfeit::IllegalMoves));
            return Ok(false);
        }
        let penalty = Notice::Penalty(self.clocks.as_mut().map(|it| it.compensate(!player)));
        match offence {
            Offence::Unreplaced(queening) => {
                self.notices.extend([Notice::Queened, penalty]);
                self.make(queening).map(|()| true)
            }
            Offence::Moved(pieces) => {
                self.arbiter.bind(&pieces);
                let duty = self.arbiter.touches.duty(position);
                self.notices.extend([Notice::Restored(duty), penalty]);
                self.save();
                Ok(false)
            }
        }
    }

    /// Passes the turn on after the player's move, unless the coach has a blunder to speak of.
    fn coach(&mut self) {
        let last = self.terms.coached.then(|| self.opponent.appraise(&self.game, 1).pop());
        if let Some(blunder) = last.flatten().filter(|appraisal| appraisal.is_blunder()) {
            self.notices.push(Notice::Blunder(blunder));
            if !self.terms.touch_move {
                self.waiting = Waiting::TakeBack;
                return;
            }
        }
        self.next_turn();
    }

    /// Explains the last few plies.
    fn explain(&mut self, plies: usize) {
        let appraisals = self.opponent.appraise(&self.game, plies);
        self.notices.extend(appraisals.is_empty().then_some(Notice::NothingToExplain));
        self.notices.extend(appraisals.into_iter().map(|appraisal| Notice::Why {
            by_player: appraisal.mover == self.terms.player,
            appraisal,
        }));
    }

    /// Claims a draw or else offers one, after the move `text` if there is one (Article 9).
    fn draw(&mut self, text: Option<&str>) -> Result<(), MoveError> {
        let may_claim = self.arbiter.touches.is_empty();
        if let Some(text) = text {
            if !self.attempt(text)? {
                return Ok(());
            }
            if let Some(end) = End::on_the_board(&self.game) {
                self.end(end);
                return Ok(());
            }
        }
        let claim = self.game.claimable_draw();
        self.notices.extend(claim.filter(|_| !may_claim).map(|_| Notice::ClaimGivenUp));
        if let Some(end) = claim.filter(|_| may_claim).map(End::Claimed).or_else(|| self.offer()) {
            self.end(end);
        } else if text.is_some() {
            self.next_turn();
        } else if let Some((m, claim)) = self.game.claiming_move().filter(|_| may_claim) {
            self.notices.push(Notice::MayClaimWith(claim, self.game.san(m)));
        }
        Ok(())
    }

    /// A draw can be agreed once both have moved (Article 5.2.3).
    fn offer(&mut self) -> Option<End> {
        let is_early = self.game.position().fullmoves().get() == 1;
        if !is_early && self.opponent.accepts_draw(&self.game, !self.terms.player) {
            return Some(End::Agreed);
        }
        self.notices.push(if is_early { Notice::OfferTooEarly } else { Notice::OfferDeclined });
        None
    }

    fn undo(&mut self, plies: usize) {
        if self.terms.touch_move {
            return self.notices.push(Notice::NoUndoUnderTouchMove);
        }
        if self.game.plies() < plies {
            return self.notices.push(Notice::NothingToUndo);
        }
        for _ in 0..plies {
            self.game.undo();
            self.sheet.undo();
            self.clocks.iter_mut().for_each(Clocks::undo);
        }
        self.notices.push(Notice::TakenBack(plies));
        self.save();
        self.next_turn();
    }

    fn list_moves(&self, from: Option<Square>) -> Notice {
        let (position, touches) = (self.game.position(), &self.arbiter.touches);
        let allowed = touches.allowed(position).into_iter();
        let wanted = allowed.filter(|m| from.is_none() || m.from() == from);
        let mut moves: Vec<String> = wanted.map(|m| self.game.san(m)).collect();
        moves.sort();
        let Some(square) = from.filter(|_| moves.is_empty()) else {
            return Notice::LegalMoves(moves);
        };
        match PlacedPiece::at(position.board(), square) {
            None => Notice::NoPiece(square),
            Some(placed) if placed.color != self.terms.player => Notice::NotYours(square),
            Some(placed) => Notice::CannotMove(placed, touches.duty(position)),
        }
    }

    /// Plays a legal move, presses the clock and saves the game.
    fn make(&mut self, m: Move) -> Result<(), MoveError> {
        let before = self.game.position().clone();
        self.game.push(m)?;
        let time_left = self.clocks.as_mut().map(|clocks| clocks.press(before.turn()));
        self.sheet.add(&before, m, time_left);
        self.save();
        Ok(())
    }

    fn next_turn(&mut self) {
        if let Some(end) = End::on_the_board(&self.game) {
            return self.end(end);
        }
        let is_players = self.game.position().turn() == self.terms.player;
        self.waiting = if is_players { Waiting::Move } else { Waiting::Engine };
        self.arbiter = Arbiter::default();
        self.clocks.iter_mut().for_each(Clocks::start);
    }

    fn end(&mut self, end: End) {
        if !matches!(self.waiting, Waiting::Over(_)) {
            // A blunder that was not taken back may have ended the game already.
            let end = End::on_the_board(&self.game).unwrap_or(end);
            self.waiting = Waiting::Over(end);
            let saved = self.sheet.close(end, self.game.position());
            self.warn_of(saved);
        }
    }

    fn save(&mut self) {
        let saved = self.sheet.save();
        self.warn_of(saved);
    }

    fn warn_of(&mut self, saved: std::io::Result<Option<Backup>>) {
        let path = self.sheet.path().display();
        let warning = match saved {
            Ok(kept) => kept.map(|kept| kept.to_string()),
            Err(error) => Some(format!("cannot save the game in {path}: {error}")),
        };
        self.notices.extend(warning.map(Notice::Warning));
    }
}
