//! The loop, which decides when each command runs.
//!
//! Commands run in order. While a task runs, new ones wait in a queue, except `stop`, `ponderhit`,
//! `quit`, and `isready` during a search. A `stop` ends every `go` that came before it and none
//! that comes after, because no more input is read until they have all been answered.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, at, never, select_biased};

use super::chores::Chore;
use super::command::UciCommand;
use super::input::InputLine;
use super::report::{NO_MOVE, Reporter};
use super::session::{Task, UciSession};
use crate::engine::{Event, Limits, Search};

/// Scripts send `quit` straight after `go perft` and expect the count, but a count can take years.
const PERFT_GRACE: Duration = Duration::from_secs(1);
/// How often a silent chore's situation is looked at again.
const CHORE_POLL: Duration = Duration::from_millis(50);

pub struct Schedule {
    session: UciSession,
    /// `None` after `quit` or the end of input.
    input: Option<Receiver<InputLine>>,
    /// Ready when nobody reads our output any more, until that has been dealt with.
    deserted: Receiver<Infallible>,
    queue: VecDeque<UciCommand>,
    /// Set from a `stop` until everything before it is answered.
    stopping: bool,
    quit_at: Option<Instant>,
    /// Whether the queue may hold an `isready`.
    after_chore: bool,
    /// The last `readyok`. A script sends on without waiting for it, but no clock starts before it.
    ready_at: Instant,
}

/// Whether a line asks something of the running search, beyond what the schedule has noted.
#[derive(PartialEq)]
enum Heard {
    PonderHit,
    Other,
}

impl Schedule {
    pub fn new(session: UciSession, input: Receiver<InputLine>) -> Self {
        Self {
            deserted: session.output.client.closed(),
            session,
            input: Some(input),
            queue: VecDeque::new(),
            stopping: false,
            quit_at: None,
            after_chore: false,
            ready_at: Instant::now(),
        }
    }

    /// Runs every command, and says whether that went without an error line.
    pub fn run(mut self) -> io::Result<bool> {
        while let Some((command, arrival)) = self.next_command() {
            if command == UciCommand::IsReady {
                self.ready_at = Instant::now();
            }
            match self.session.execute(command, arrival) {
                Some(Task::Search(search, limits)) => self.follow(&search, limits),
                Some(Task::Refusal(limits)) => self.refuse(limits),
                Some(Task::Chore(chore)) => self.attend(&chore),
                None => {}
            }
        }
        let output = self.session.output;
        output.client.close(self.quit_at).map(|()| !output.complained)
    }

    /// Waits for the next command, and says when its clock started.
    fn next_command(&mut self) -> Option<(UciCommand, Instant)> {
        loop {
            if let Some(command) = self.queue.pop_front() {
                return Some((command, Instant::now()));
            }
            self.stopping = false;
            let input = self.input.clone()?;
            let line = select_biased! {
                recv(self.deserted) -> _ => None,
                recv(input) -> line => Some(line.ok()?),
            };
            let Some(line) = line else {
                self.wind_up();
                continue;
            };
            self.session.output.heard(&line.text);
            match UciCommand::parse(&line) {
                Some(UciCommand::Quit) => self.quit(),
                Some(command) => {
                    let arrival = line.arrival.unwrap_or_else(Instant::now);
                    return Some((command, arrival.max(self.ready_at)));
                }
                None => {}
            }
        }
    }

    /// Prints a search, and steers it, until its `bestmove`.
    fn follow(&mut self, search: &Search, mut limits: Limits) {
        let mut reporter = Reporter::new(&limits);
        self.answer_queued_isready();
        loop {
            if self.must_stop(&limits) {
                search.stop();
            }
            select_biased! {
                recv(self.deserted) -> _ => self.wind_up(),
                recv(self.open_input()) -> line => {
                    if self.hear(line.ok(), true) == Heard::PonderHit {
                        limits.ponder = false;
                        search.ponder_hit();
                    }
                }
                recv(search.events()) -> event => {
                    let output = &mut self.session.output;
                    match event {
                        Ok(Event::Info(info)) => reporter.offer(info, output),
                        Ok(Event::Trying { depth, mv, number }) => {
                            reporter.trying(depth, mv, number, output);
                        }
                        Ok(Event::Warning(warning)) => output.error(warning),
                        Ok(Event::Done(outcome)) => return reporter.finish(&outcome, output),
                        Err(_) => return output.say(NO_MOVE),
                    }
                }
                recv(reporter.due().map_or_else(never, at)) -> _ => {
                    reporter.flush(&mut self.session.output);
                }
            }
        }
    }

    /// Answers a `go` that has no position, as late as the protocol demands.
    fn refuse(&mut self, mut limits: Limits) {
        self.answer_queued_isready();
        while (limits.infinite || limits.ponder) && !self.must_stop(&limits) {
            select_biased! {
                recv(self.deserted) -> _ => self.wind_up(),
                recv(self.open_input()) -> line => {
                    limits.ponder &= self.hear(line.ok(), true) != Heard::PonderHit;
                }
            }
        }
        self.session.output.say(NO_MOVE);
    }

    /// Prints a chore until it ends, no faster than the client reads.
    fn attend(&mut self, chore: &Chore) {
        self.after_chore = true;
        loop {
            let client = &self.session.output.client;
            self.stopping |= self.quit_at.is_some_and(|quit| {
                (chore.endless && quit.elapsed() >= PERFT_GRACE) || client.is_ignored_since(quit)
            });
            if self.stopping {
                chore.stop();
            }
            let paused = client.is_backed_up() && !self.stopping;
            let lines = if paused { never() } else { chore.lines.clone() };
            select_biased! {
                recv(self.deserted) -> _ => self.wind_up(),
                recv(self.open_input()) -> line => {
                    self.hear(line.ok(), false);
                }
                recv(lines) -> line => match line {
                    Ok(Ok(line)) => self.session.output.say(line),
                    Ok(Err(cause)) => self.session.output.error(cause),
                    Err(_) => return,
                },
                default(CHORE_POLL) => {}
            }
        }
    }

    fn open_input(&self) -> Receiver<InputLine> {
        self.input.clone().filter(|_| !self.stopping).unwrap_or_else(never)
    }

    /// With no more input to come, nothing else would end a search that has no limit.
    fn must_stop(&self, limits: &Limits) -> bool {
        let abandoned = self.input.is_none() && (limits.ponder || !limits.is_bounded());
        self.stopping || self.quit_at.is_some() || abandoned
    }

    /// Deals with a line, or the end of input, that came while a task was running.
    fn hear(&mut self, line: Option<InputLine>, searching: bool) -> Heard {
        let Some(line) = line else {
            self.input = None;
            return Heard::Other;
        };
        self.session.output.heard(&line.text);
        match UciCommand::parse(&line) {
            Some(UciCommand::Stop) => self.stopping = true,
            Some(UciCommand::PonderHit) => return self.ponder_hit(),
            Some(UciCommand::IsReady) if searching => self.session.output.say("readyok"),
            Some(UciCommand::Quit) => {
                self.quit();
                if searching {
                    self.drop_chores();
                }
            }
            command => self.queue.extend(command),
        }
        Heard::Other
    }

    fn quit(&mut self) {
        (self.input, self.quit_at) = (None, Some(Instant::now()));
    }

    /// Nobody is left to read a chore's output, but `Save Hash` must not be lost.
    fn drop_chores(&mut self) {
        self.queue.retain(|command| !command.is_chore());
    }

    /// The client has gone. What it had already sent counts, as if `stop` and `quit` followed.
    fn wind_up(&mut self) {
        for _ in 0..self.input.as_ref().map_or(0, Receiver::len) {
            let line = self.input.as_ref().and_then(|input| input.try_recv().ok());
            self.hear(line, false);
        }
        (self.deserted, self.stopping) = (never(), true);
        self.quit();
        self.drop_chores();
    }

    /// A `ponderhit` is meant for the latest `go`, which may still be in the queue.
    fn ponder_hit(&mut self) -> Heard {
        for command in self.queue.iter_mut().rev() {
            if let UciCommand::Go(go) = command {
                go.limits.ponder = false;
                return Heard::Other;
            }
        }
        Heard::PonderHit
    }

    /// An `isready` that waited behind a chore must not go on to wait behind a search.
    fn answer_queued_isready(&mut self) {
        if std::mem::take(&mut self.after_chore) {
            let before = self.queue.len();
            self.queue.retain(|command| *command != UciCommand::IsReady);
            (self.queue.len()..before).for_each(|_| self.session.output.say("readyok"));
        }
    }
}
