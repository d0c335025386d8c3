//! Passing the player's words to a lesson, and its notices to the screen.

use shakmaty::Color;

use super::command::{HELP, Input, TOUCH_HELP, is_yes};
use super::keyboard::{Keyboard, PromptResult};
use super::screen::Screen;
use crate::cli::{Error, Result, terminal};
use crate::coach::play::{End, Lesson, Notice, Order, Terms, Waiting, face};
use crate::coach::review::summary;
use crate::formats::pgn::move_number;
use crate::rules::words::{player_name, printable};

struct Dialogue {
    lesson: Lesson,
    terms: Terms,
    screen: Screen,
    keyboard: Keyboard,
    is_interrupted: bool,
}

/// Plays the game to its end. `is_named` says whether the player chose its file.
pub fn run(lesson: Lesson, terms: Terms, is_named: bool) -> Result {
    let (screen, keyboard) = (Screen::new(terms.player), Keyboard::new(Screen::is_terminal())?);
    let mut dialogue = Dialogue { lesson, terms, screen, keyboard, is_interrupted: false };
    let played = dialogue.play();
    // It may be the output that failed, and the record must still be closed.
    dialogue.lesson.obey(Order::Quit)?;
    dialogue.tell()?;
    dialogue.conclude(played?, is_named)?;
    if dialogue.is_interrupted {
        return Err(Error::interrupted());
    }
    if is_named && dialogue.lesson.sheet().is_stale() { Err(Error::reported()) } else { Ok(()) }
}

impl Dialogue {
    fn play(&mut self) -> Result<End> {
        let side = player_name(self.terms.player);
        self.screen.say(format_args!("You play {side}. Type a move, or help."))?;
        let mut shown = None;
        loop {
            self.tell()?;
            let now = (self.lesson.waiting(), self.lesson.game().plies());
            let is_new = shown.replace(now) != Some(now);
            match self.lesson.waiting() {
                Waiting::Over(end) => return Ok(end),
                Waiting::Engine => {
                    self.screen.thinking()?;
                    self.lesson.engines_turn()?;
                }
                Waiting::TakeBack => self.ask("Take it back? (yes, no, why) ")?,
                Waiting::Move => {
                    if is_new {
                        self.show_board()?;
                        self.lesson.reminders().try_for_each(|notice| self.screen.say(notice))?;
                    }
                    let time = self.lesson.time_of(self.terms.player);
                    let time = time.map(|time| format!("[{}] ", face(time))).unwrap_or_default();
                    self.ask(&format!("{time}{} ", move_number(self.lesson.game().position())))?;
                }
            }
        }
    }

    fn ask(&mut self, prompt: &str) -> Result {
        let line = match self.keyboard.ask(prompt, self.lesson.deadline())? {
            PromptResult::Line(line) => line,
            end @ (PromptResult::EndOfInput | PromptResult::Interrupted) => {
                self.is_interrupted = matches!(end, PromptResult::Interrupted);
                return Ok(self.lesson.obey(Order::Quit)?);
            }
            PromptResult::TooLate => {
                self.lesson.flag();
                return Ok(());
            }
        };
        match Input::parse(&line, self.lesson.waiting() == Waiting::TakeBack) {
            Ok(Input::Order(Order::Move(""))) => {}
            Ok(Input::Order(order)) => self.lesson.obey(order)?,
            Ok(Input::Help) if self.terms.touch_move => {
                self.screen.say([HELP, TOUCH_HELP].join("\n"))?
            }
            Ok(Input::Help) => self.screen.say(HELP)?,
            Ok(Input::Fen) => self.screen.print(self.lesson.game().fen())?,
            Ok(input @ (Input::Board | Input::Flip)) => {
                self.screen.view ^= input == Input::Flip;
                self.show_board()?;
            }
            Err(complaint) => self.screen.say(complaint)?,
        }
        Ok(())
    }

    fn tell(&mut self) -> Result {
        for notice in self.lesson.take_notices() {
            match notice {
                Notice::Warning(text) => terminal::warn(text),
                notice => self.screen.say(notice)?,
            }
        }
        Ok(())
    }

    fn conclude(&mut self, end: End, is_named: bool) -> Result {
        let (game, sheet, screen) = (self.lesson.game(), self.lesson.sheet(), &self.screen);
        if matches!(end, End::OnTheBoard(_) | End::DeadPosition) {
            self.show_board()?;
        }
        let (words, result) = (end.description(game.position()), sheet.record().result.as_str());
        screen.say(format_args!("{words} {result}"))?;
        if sheet.is_empty() {
            return Ok(());
        }
        if sheet.is_stale() || !is_named {
            screen.print(format_args!("\n{}", sheet.record().to_string().trim_end()))?;
        }
        let path = sheet.path().to_string_lossy();
        let path = printable(&path);
        match (sheet.is_stale(), end == End::Unfinished) {
            (true, true) => screen.print(format_args!("To go on: --fen \"{}\"", game.fen()))?,
            (true, false) => {}
            (false, true) => {
                let flags = format!("--resume \"{path}\" --game {}", printable(sheet.id()));
                screen.print(format_args!("Saved in {path}. To go on: {flags}"))?
            }
            (false, false) => screen.print(format_args!("Saved in {path}"))?,
        }
        // A script that did not ask for a lesson expects the end of the game to be the end.
        let may_ask = Screen::is_terminal() || self.terms.coached;
        if may_ask
            && !self.is_interrupted
            && end != End::Unfinished
            && game.plies() >= 2
            && let PromptResult::Line(answer) =
                self.keyboard.ask("Review the game? (yes, no) ", None)?
            && is_yes(&answer)
        {
            screen.thinking()?;
            let review = self.lesson.review();
            self.screen.print("")?;
            summary::write(&mut std::io::stdout(), &review, terminal::colour())?;
        }
        self.tell()
    }

    fn show_board(&self) -> Result {
        let label = |side: Color| {
            let name = match self.terms.elo {
                _ if side == self.terms.player => "You".into(),
                Some(elo) => format!("Jadoube ({elo})"),
                None => "Jadoube".to_owned(),
            };
            self.lesson.time_of(side).map_or(name.clone(), |time| format!("{name}  {}", face(time)))
        };
        Ok(self.screen.board(self.lesson.game(), label)?)
    }
}
