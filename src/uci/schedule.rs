//! The loop, which decides when each command runs.
//!
//! Commands run in order. While a task runs, new ones wait in a queue, except `stop`, `ponderhit`,
//! `quit`, and `isready` during a search. A `stop` ends every `go` that came before it and none
//! that comes after, because no more input is read until they have all been answered.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, at, never, select_biased};

use super::chores::Chore;
use super::command::Command;
use super::input::InputLine;
use super::report::{NO_MOVE, Reporter};
use super::session::{Session, Task};
use crate::engine::{Event, Limits, Search};

/// Scripts send `quit` straight after `go perft` and expect the count, but a count can take years.
const PERFT_GRACE: Duration = Duration::from_secs(1);

pub struct Schedule {
    /// `None` after `quit` or the end of input.
    input: Option<Receiver<InputLine>>,
    queue: VecDeque<Command>,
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
    pub fn new(input: Receiver<InputLine>) -> Self {
        let (input, queue) = (Some(input), VecDeque::new());
        Self {
            input,
            queue,
            stopping: false,
            quit_at: None,
            after_chore: false,
            ready_at: Instant::now(),
        }
    }

    pub fn run(mut self, session: &mut Session) -> io::Result<()> {
        while let Some((command, arrival)) = self.next_command(session)? {
            if command == Command::IsReady {
                self.ready_at = Instant::now();
            }
            match session.execute(command, arrival)? {
                Some(Task::Search(search, limits)) => self.follow(&search, limits, session)?,
                Some(Task::Refusal(limits)) => self.refuse(limits, session)?,
                Some(Task::Chore(chore)) => self.attend(&chore, session)?,
                None => {}
            }
        }
        Ok(())
    }

    /// Waits for the next command, and says when its clock started.
    fn next_command(&mut self, session: &mut Session) -> io::Result<Option<(Command, Instant)>> {
        if let Some(command) = self.queue.pop_front() {
            return Ok(Some((command, Instant::now())));
        }
        self.stopping = false;
        for line in self.input.iter().flatten() {
            session.output.heard(&line.text)?;
            match Command::parse(&line) {
                Some(Command::Quit) => break,
                Some(command) => {
                    let arrival = line.arrival.unwrap_or_else(Instant::now);
                    return Ok(Some((command, arrival.max(self.ready_at))));
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// Prints a search, and steers it, until its `bestmove`.
    fn follow(
        &mut self,
        search: &Search,
        mut limits: Limits,
        session: &mut Session,
    ) -> io::Result<()> {
        let mut reporter = Reporter::new(&limits);
        self.answer_queued_isready(session)?;
        loop {
            if self.must_stop(&limits) {
                search.stop();
            }
            select_biased! {
                recv(self.open_input()) -> line => {
                    if self.hear(line.ok(), true, session)? == Heard::PonderHit {
                        limits.ponder = false;
                        search.ponder_hit();
                    }
                }
                recv(search.events()) -> event => match event {
                    Ok(Event::Info(info)) => reporter.offer(info, &mut session.output)?,
                    Ok(Event::Trying { depth, mv, number }) => {
                        reporter.trying(depth, mv, number, &mut session.output)?;
                    }
                    Ok(Event::Warning(warning)) => session.output.error(warning)?,
                    Ok(Event::Done(outcome)) => return reporter.finish(&outcome, &mut session.output),
                    Err(_) => return session.output.say(NO_MOVE),
                },
                recv(reporter.due().map_or_else(never, at)) -> _ => {
                    reporter.flush(&mut session.output)?;
                }
            }
        }
    }

    /// Answers a `go` that has no position, as late as the protocol demands.
    fn refuse(&mut self, mut limits: Limits, session: &mut Session) -> io::Result<()> {
        self.answer_queued_isready(session)?;
        while (limits.infinite || limits.ponder) && !self.must_stop(&limits) {
            let line = self.open_input().recv().ok();
            limits.ponder &= self.hear(line, true, session)? != Heard::PonderHit;
        }
        session.output.say(NO_MOVE)
    }

    /// Prints a chore until it ends.
    fn attend(&mut self, chore: &Chore, session: &mut Session) -> io::Result<()> {
        self.after_chore = true;
        loop {
            let grace_ends = self.quit_at.filter(|_| chore.endless && !self.stopping);
            if self.stopping {
                chore.stop();
            }
            select_biased! {
                recv(self.open_input()) -> line => {
                    self.hear(line.ok(), false, session)?;
                }
                recv(grace_ends.map_or_else(never, |quit| at(quit + PERFT_GRACE))) -> _ => {
                    self.stopping = true;
                }
                recv(chore.lines) -> line => match line {
                    Ok(Ok(line)) => session.output.say(line)?,
                    Ok(Err(cause)) => session.output.error(cause)?,
                    Err(_) => return Ok(()),
                },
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
    fn hear(
        &mut self,
        line: Option<InputLine>,
        searching: bool,
        session: &mut Session,
    ) -> io::Result<Heard> {
        let Some(line) = line else {
            self.input = None;
            return Ok(Heard::Other);
        };
        session.output.heard(&line.text)?;
        match Command::parse(&line) {
            Some(Command::Stop) => self.stopping = true,
            Some(Command::PonderHit) => return Ok(self.ponder_hit()),
            Some(Command::IsReady) if searching => session.output.say("readyok")?,
            Some(Command::Quit) => {
                (self.input, self.quit_at) = (None, Some(Instant::now()));
                if searching {
                    // Nobody is left to read a chore's output, but `Save Hash` must not be lost.
                    self.queue.retain(|command| !command.is_chore());
                }
            }
            command => self.queue.extend(command),
        }
        Ok(Heard::Other)
    }

    /// A `ponderhit` is meant for the latest `go`, which may still be in the queue.
    fn ponder_hit(&mut self) -> Heard {
        for command in self.queue.iter_mut().rev() {
            if let Command::Go(go) = command {
                go.limits.ponder = false;
                return Heard::Other;
            }
        }
        Heard::PonderHit
    }

    /// An `isready` that waited behind a chore must not go on to wait behind a search.
    fn answer_queued_isready(&mut self, session: &mut Session) -> io::Result<()> {
        if std::mem::take(&mut self.after_chore) {
            let before = self.queue.len();
            self.queue.retain(|command| *command != Command::IsReady);
            (self.queue.len()..before).try_for_each(|_| session.output.say("readyok"))?;
        }
        Ok(())
    }
}
