//! The turns of a game, and the player's commands.

use shakmaty::{Color, Move, Position, Square};

use super::arbiter::Arbiter;
use super::clock::{self, Clocks, TimeControl};
use super::command::{Command, HELP, TOUCH_HELP};
use super::end::{End, Forfeit};
use super::opponent::Opponent;
use super::scoresheet::Scoresheet;
use super::screen::{Answer, Screen};
use crate::cli::{Error, Result};
use crate::coach::play::touch::Offence;
use crate::formats::pgn::move_number;
use crate::rules::words::{PlacedPiece, excerpt, list, player_name};
use crate::rules::{DrawClaim, Game, MoveError, Reason};

/// What a command leads to.
enum Next {
    AskAgain,
    /// The position has changed.
    NewTurn,
    End(End),
}

pub struct Session {
    game: Game,
    player: Color,
    opponent: Opponent,
    sheet: Scoresheet,
    screen: Screen,
    clocks: Option<Clocks>,
    /// Only with `--touch-move`.
    arbiter: Option<Arbiter>,
}

impl Session {
    pub fn new(
        game: Game,
        player: Color,
        opponent: Opponent,
        sheet: Scoresheet,
        control: Option<TimeControl>,
        touch_move: bool,
    ) -> Result<Self> {
        let (clocks, arbiter) = (control.map(Clocks::new), touch_move.then(Arbiter::default));
        Ok(Self { game, player, opponent, sheet, screen: Screen::new(player)?, clocks, arbiter })
    }

    pub fn run(mut self) -> Result {
        // The record is closed before anything is printed, as it may be the output that failed.
        let played = self.play();
        let (end, position) = (*played.as_ref().unwrap_or(&End::Unfinished), self.game.position());
        let receipt = self.sheet.close(end, position);
        played?;
        let result = end.result(position).as_str();
        self.screen.say(format_args!("{} {result}", end.description(position)))?;
        if matches!(end, End::Unfinished) {
            self.screen.print(format_args!("To go on from here: --fen \"{}\"", self.game.fen()))?;
        }
        if !receipt.is_empty() {
            self.screen.print(receipt.trim_end())?;
        }
        if self.sheet.has_failed() { Err(Error::reported()) } else { Ok(()) }
    }

    fn play(&mut self) -> Result<End> {
        let side = player_name(self.player);
        self.screen.say(format_args!("You play {side}. Type a move, or help."))?;
        loop {
            if let Some(ending) = self.game.outcome() {
                self.show_board()?;
                return Ok(End::OnTheBoard(ending));
            }
            let is_players = self.game.position().turn() == self.player;
            if let Some(end) = if is_players { self.players_turn()? } else { self.engines_turn()? }
            {
                return Ok(end);
            }
        }
    }

    fn engines_turn(&mut self) -> Result<Option<End>> {
        let color = !self.player;
        self.screen.thinking()?;
        self.clocks.iter_mut().for_each(Clocks::start);
        let m = self.opponent.think(&self.game, self.clocks.as_ref())?;
        if self.clocks.as_ref().is_some_and(|clocks| clocks.running(color).is_zero()) {
            return Ok(Some(End::Forfeit(color, Forfeit::Time)));
        }
        let spelled = format!("{} {}", move_number(self.game.position()), self.game.san(m));
        self.make(m)?;
        self.screen.say(format_args!("Jadoube plays {spelled}"))?;
        Ok(None)
    }

    fn players_turn(&mut self) -> Result<Option<End>> {
        self.clocks.iter_mut().for_each(Clocks::start);
        self.show_board()?;
        if self.game.position().is_check() {
            self.screen.say("You are in check.")?;
        }
        if let Some(claim) = self.game.claimable_draw() {
            self.screen.say(format_args!("You may claim a draw by {claim}: type draw."))?;
        }
        loop {
            let deadline = self.clocks.as_ref().map(|clocks| clocks.deadline(self.player));
            let next = match self.screen.ask(&self.prompt(), deadline)? {
                Answer::Line(line) => match Command::parse(&line) {
                    Ok(command) => self.obey(command)?,
                    Err(complaint) => self.reply(complaint)?,
                },
                Answer::TooLate => Next::End(End::Forfeit(self.player, Forfeit::Time)),
                Answer::EndOfInput => Next::End(End::Unfinished),
            };
            match next {
                Next::AskAgain => {}
                Next::NewTurn => return Ok(None),
                Next::End(end) => return Ok(Some(end)),
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<Next> {
        let position = self.game.position();
        let answer = match (command, &mut self.arbiter) {
            (Command::Move(""), _) => return Ok(Next::AskAgain),
            (Command::Move(text), _) => return self.attempt(text),
            (Command::Draw(text), _) => return self.draw(text),
            (Command::Undo, None) => return self.undo(),
            (Command::Undo, Some(_)) => "Under touch-move, a move cannot be taken back.".into(),
            (Command::Resign, _) => {
                return Ok(Next::End(End::Forfeit(self.player, Forfeit::Resignation)));
            }
            (Command::Quit, _) => return Ok(Next::End(End::Unfinished)),
            (command @ (Command::Board | Command::Flip), _) => {
                self.screen.view ^= command == Command::Flip;
                return self.show_board().map(|()| Next::AskAgain);
            }
            (Command::Help, None) => HELP.into(),
            (Command::Help, Some(_)) => format!("{HELP}\n{TOUCH_HELP}"),
            (Command::Fen, _) => {
                self.screen.print(self.game.fen())?;
                return Ok(Next::AskAgain);
            }
            (Command::Moves(square), _) => self.list_moves(square),
            (Command::Hint, _) => {
                let best = self.opponent.hint(&self.game, &self.allowed())?;
                format!("Hint: {}", self.game.san(best))
            }
            (Command::Touch(squares), Some(arbiter)) => arbiter.touch(position, &squares),
            (Command::Adjust(squares), Some(arbiter)) => arbiter.adjust(position, &squares),
            (Command::Touch(_) | Command::Adjust(_), None) => {
                "Touching binds nothing in this game: start one with --touch-move.".into()
            }
        };
        self.reply(answer)
    }

    fn attempt(&mut self, text: &str) -> Result<Next> {
        match self.game.parse_move(text) {
            Ok(m) => match self.objection(m) {
                Some(objection) => self.reply(objection),
                None => self.make(m).map(|()| Next::NewTurn),
            },
            Err(MoveError::Illegal(_, why)) => self.refuse(text, &why.0),
            Err(_) => self.reply(format!(
                "'{}' is neither a move nor a command. Try e4, Nf3 or g1f3, or type help.",
                excerpt(text)
            )),
        }
    }

    /// Explains an illegal move, and under touch-move applies Article 7.5.
    fn refuse(&mut self, text: &str, reason: &Reason) -> Result<Next> {
        let complaint = format!("{} is illegal: {reason}.", excerpt(text));
        let offence = Offence::of(self.game.position(), text, reason);
        if let Some(Offence::Unreplaced(m)) = offence
            && let Some(objection) = self.objection(m)
        {
            return self.reply(objection);
        }
        let (Some(arbiter), Some(offence)) = (&mut self.arbiter, offence) else {
            return self.reply(complaint);
        };
        arbiter.illegal_moves += 1;
        let is_second = arbiter.illegal_moves > 1;
        self.sheet.remark(format!(
            "Illegal move by {}: {}.",
            player_name(self.player),
            excerpt(text)
        ));
        if is_second {
            self.screen.say(complaint)?;
            return Ok(Next::End(End::Forfeit(self.player, Forfeit::IllegalMoves)));
        }
        let penalty = compensate(self.clocks.as_mut(), !self.player);
        let (ruling, next) = match offence {
            Offence::Unreplaced(queening) => {
                self.make(queening)?;
                ("The pawn becomes a queen.".to_owned(), Next::NewTurn)
            }
            Offence::Moved(men) => {
                arbiter.bind(men);
                self.sheet.save();
                let reminder = arbiter.reminder(self.game.position());
                (format!("It is taken back.{reminder}"), Next::AskAgain)
            }
        };
        self.screen
            .say(format_args!("{complaint}\n{ruling}\n{penalty}A second illegal move loses."))?;
        Ok(next)
    }

    /// Claims a draw or else offers one, after the move `text` if there is one (Article 9).
    fn draw(&mut self, text: Option<&str>) -> Result<Next> {
        let may_claim = self.arbiter.as_ref().is_none_or(|arbiter| arbiter.touches.is_empty());
        let next = text.map_or(Ok(Next::AskAgain), |text| self.attempt(text))?;
        let has_moved = matches!(next, Next::NewTurn);
        if text.is_some() && (!has_moved || self.game.outcome().is_some()) {
            return Ok(next);
        }
        match self.game.claimable_draw() {
            Some(claim) if may_claim => return Ok(Next::End(End::Claimed(claim))),
            Some(_) => self.screen.say("Having touched a piece, you cannot claim on this move.")?,
            None => {}
        }
        if self.opponent.accepts_draw(&self.game, !self.player)? {
            return Ok(Next::End(End::Agreed));
        }
        self.screen.say("Jadoube declines the draw.")?;
        if let Some((m, claim)) = self.claiming_move().filter(|_| may_claim && !has_moved) {
            let san = self.game.san(m);
            self.screen.say(format_args!("You may claim one by {claim}: type draw {san}"))?;
        }
        Ok(next)
    }

    /// A move after which a draw could be claimed.
    fn claiming_move(&self) -> Option<(Move, DrawClaim)> {
        let mut trial = self.game.clone();
        self.allowed().into_iter().find_map(|m| {
            trial.push(m).ok()?;
            let claim = trial.claimable_draw();
            trial.undo();
            Some((m, claim?))
        })
    }

    fn undo(&mut self) -> Result<Next> {
        if self.game.plies() < 2 {
            return self.reply("You have no move to take back.".into());
        }
        for _ in 0..2 {
            self.game.undo();
            self.sheet.undo();
            self.clocks.iter_mut().for_each(Clocks::undo);
        }
        self.sheet.save();
        self.screen.say("Your last move and the reply are taken back.")?;
        Ok(Next::NewTurn)
    }

    /// Plays a legal move, presses the clock and saves the game.
    fn make(&mut self, m: Move) -> Result {
        let before = self.game.position().clone();
        self.game.push(m)?;
        let time_left = self.clocks.as_mut().map(|clocks| clocks.press(before.turn()));
        self.arbiter.iter_mut().for_each(Arbiter::next_turn);
        self.sheet.add(&before, m, time_left);
        self.sheet.save();
        Ok(())
    }

    fn objection(&self, m: Move) -> Option<String> {
        self.arbiter.as_ref()?.objection(self.game.position(), m)
    }

    /// The legal moves that the touch-move rule leaves.
    fn allowed(&self) -> Vec<Move> {
        let position = self.game.position();
        let all = || position.legal_moves().to_vec();
        self.arbiter.as_ref().map_or_else(all, |arbiter| arbiter.touches.allowed(position))
    }

    fn list_moves(&self, from: Option<Square>) -> String {
        let position = self.game.position();
        let wanted = self.allowed().into_iter().filter(|m| from.is_none() || m.from() == from);
        let mut moves: Vec<String> = wanted.map(|m| self.game.san(m)).collect();
        moves.sort();
        let Some(square) = from.filter(|_| moves.is_empty()) else { return list(moves, "or") };
        let reminder = self.arbiter.as_ref().map(|arbiter| arbiter.reminder(position));
        match PlacedPiece::at(position.board(), square) {
            None => format!("There is no piece on {square}."),
            Some(man) if man.color != self.player => {
                format!("The piece on {square} is not yours.")
            }
            Some(man) => format!("You cannot move {man} now.{}", reminder.unwrap_or_default()),
        }
    }

    fn reply(&self, text: String) -> Result<Next> {
        self.screen.say(text)?;
        Ok(Next::AskAgain)
    }

    fn time_of(&self, color: Color) -> Option<String> {
        let clocks = self.clocks.as_ref()?;
        let is_running = self.game.position().turn() == color;
        Some(clock::face(if is_running { clocks.running(color) } else { clocks.left(color) }))
    }

    fn prompt(&self) -> String {
        let time = self.time_of(self.player).map(|time| format!("[{time}] ")).unwrap_or_default();
        format!("{time}{} ", move_number(self.game.position()))
    }

    fn show_board(&self) -> Result {
        let label = |color| {
            let name = if color == self.player { "You".into() } else { self.opponent.name() };
            self.time_of(color).map_or(name.clone(), |time| format!("{name}  {time}"))
        };
        Ok(self.screen.board(&self.game, label)?)
    }
}

/// Gives `color` the time due for the other side's illegal move, and says so.
fn compensate(clocks: Option<&mut Clocks>, color: Color) -> &'static str {
    let Some(clocks) = clocks else { return "" };
    let time = clocks.control.compensation();
    clocks.add(color, time);
    if time.as_secs() == 60 { "Jadoube gains one minute. " } else { "Jadoube gains two minutes. " }
}
