//! The loop, which decides when each command runs.
//!
//! Commands run in order. While a task runs, new ones wait in a queue, except `stop`, `ponderhit`,
//! `quit`, and `isready` during a search. A `stop` ends every `go` that came before it and none
//! that comes after, because no more input is read until they have all been answered.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io::{self, Read};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvError, at, never, select_biased};

use super::command::UciCommand;
use super::input::{self, InputLine};
use super::output::Output;
use super::report::{NO_MOVE, Reporter};
use super::session::{Task, UciSession};
use crate::engine::{Engine, Event, Limits, Search};
use crate::system::StdoutQueue;
use crate::tools::ToolRun;

/// How far the reader may run ahead of the loop, in lines.
const READ_AHEAD: usize = 16;
/// Scripts send `quit` straight after `go perft` and expect the count, but a count can take years.
const PERFT_GRACE: Duration = Duration::from_secs(1);
/// How often a silent tool's situation is looked at again.
const TOOL_POLL: Duration = Duration::from_millis(50);

/// Runs `first` and then the commands of `input`, until `quit` or the end of input, and answers on
/// standard output. Returns whether that went without an error line.
pub fn serve(
    engine: Engine,
    first: Vec<String>,
    input: impl Read + Send + 'static,
) -> io::Result<bool> {
    let (sender, lines) = crossbeam_channel::bounded(READ_AHEAD);
    let mut all = first.into_iter().map(InputLine::argument).chain(input::lines(input));
    // Never joined: at `quit` it is still waiting for a line.
    let reader = thread::Builder::new().name("input".into());
    reader.spawn(move || all.try_for_each(|line| sender.send(line)))?;

    let client = StdoutQueue::open()?;
    let mut schedule = Schedule {
        deserted: client.closed(),
        session: UciSession::new(engine, Output::new(client)),
        input: Some(lines),
        queue: VecDeque::new(),
        arrival: None,
        go: None,
        stopping: false,
        quit_at: None,
        queued_isready: false,
    };
    schedule.run();
    let output = schedule.session.output;
    output.client.close(schedule.quit_at).map(|()| !output.complained)
}

struct Schedule {
    session: UciSession,
    /// `None` after `quit` or the end of input.
    input: Option<Receiver<InputLine>>,
    /// Ready when nobody reads our output any more, until that has been dealt with.
    deserted: Receiver<Infallible>,
    queue: VecDeque<UciCommand>,
    /// When the last line came.
    arrival: Option<Instant>,
    /// The limits of the `go` that is being answered.
    go: Option<Limits>,
    /// Set from a `stop` until everything before it is answered.
    stopping: bool,
    quit_at: Option<Instant>,
    /// Whether the queue may hold an `isready`.
    queued_isready: bool,
}

impl Schedule {
    fn run(&mut self) {
        while self.input.is_some() || !self.queue.is_empty() {
            // The clock of a command that had to wait starts when it runs.
            self.arrival = None;
            if self.queue.is_empty() {
                self.stopping = false;
                self.wait(&never::<()>(), None);
            }
            let Some(command) = self.queue.pop_front() else { continue };
            match self.session.execute(command, self.arrival.unwrap_or_else(Instant::now)) {
                Ok(Some(Task::Go(search, limits))) => self.answer(search, limits),
                Ok(Some(Task::Tool(tool))) => self.print(&tool),
                Ok(None) => {}
                Err(cause) => self.session.output.error(cause),
            }
        }
    }

    /// Answers a `go`. With no search it has no move, but still waits as the protocol demands.
    fn answer(&mut self, search: Option<Search>, limits: Limits) {
        // An `isready` that waited behind a tool must not go on to wait behind a search.
        if std::mem::take(&mut self.queued_isready) {
            let before = self.queue.len();
            self.queue.retain(|command| *command != UciCommand::IsReady);
            (self.queue.len()..before).for_each(|_| self.session.output.say("readyok"));
        }
        let reporter = Reporter::new(&limits);
        self.go = Some(limits);
        if let Some(search) = search {
            self.follow(&search, reporter);
        } else {
            while self.go.as_ref().is_some_and(|go| go.infinite || go.ponder) && !self.must_stop() {
                self.wait(&never::<()>(), None);
            }
            self.session.output.say(NO_MOVE);
        }
        self.go = None;
    }

    /// Prints a search, and steers it, until its `bestmove`.
    fn follow(&mut self, search: &Search, mut reporter: Reporter) {
        let mut pondering = reporter.ponders;
        loop {
            if pondering && self.go.as_ref().is_some_and(|go| !go.ponder) {
                pondering = false;
                search.ponder_hit();
            }
            if self.must_stop() {
                search.stop();
            }
            let event = self.wait(&search.events, reporter.due());
            let output = &mut self.session.output;
            match event {
                Some(Ok(Event::Info(info))) => reporter.offer(info, output),
                Some(Ok(Event::Trying { depth, mv, number })) => {
                    reporter.trying(depth, mv, number, output);
                }
                Some(Ok(Event::Warning(warning))) => output.error(warning),
                Some(Ok(Event::Done(outcome))) => return reporter.finish(&outcome, output),
                Some(Err(_)) => return output.say(NO_MOVE),
                None if reporter.due().is_some_and(|due| due <= Instant::now()) => {
                    reporter.flush(output)
                }
                None => {}
            }
        }
    }

    /// With no more input to come, nothing else would end a search that has no limit.
    fn must_stop(&self) -> bool {
        let is_endless = self.go.as_ref().is_some_and(|go| go.ponder || !go.is_bounded());
        self.stopping || self.quit_at.is_some() || (is_endless && self.input.is_none())
    }

    /// Prints a tool's lines until it ends, no faster than the client reads.
    fn print(&mut self, tool: &ToolRun) {
        loop {
            let client = &self.session.output.client;
            self.stopping |= self.quit_at.is_some_and(|quit| {
                (tool.endless && quit.elapsed() >= PERFT_GRACE) || client.is_ignored_since(quit)
            });
            if self.stopping {
                tool.stop();
            }
            let paused = client.is_backed_up() && !self.stopping;
            let lines = if paused { &never() } else { &tool.lines };
            match self.wait(lines, Some(Instant::now() + TOOL_POLL)) {
                Some(Ok(Ok(line))) => self.session.output.say(line),
                Some(Ok(Err(cause))) => self.session.output.error(cause),
                Some(Err(_)) => return,
                None => {}
            }
        }
    }

    /// Waits for one thing: the task's `news`, which it returns, the client, or the time `due`.
    fn wait<T>(
        &mut self,
        news: &Receiver<T>,
        due: Option<Instant>,
    ) -> Option<Result<T, RecvError>> {
        let input = self.input.clone().filter(|_| !self.stopping).unwrap_or_else(never);
        select_biased! {
            recv(self.deserted) -> _ => {
                // The client has gone. What it had sent counts, as if `stop` and `quit` followed.
                let sent: Vec<_> = self.input.iter().flat_map(|it| it.try_iter().take(it.len())).collect();
                sent.into_iter().for_each(|line| self.hear(line));
                (self.deserted, self.stopping) = (never(), true);
                self.quit(true);
            }
            recv(input) -> line => match line {
                Ok(line) => self.hear(line),
                Err(_) => self.input = None,
            },
            recv(news) -> item => return Some(item),
            recv(due.map_or_else(never, at)) -> _ => {}
        }
        None
    }

    fn hear(&mut self, line: InputLine) {
        if self.quit_at.is_some() {
            return;
        }
        self.session.output.log(">>", &line.text);
        self.arrival = line.arrival;
        match UciCommand::parse(&line) {
            Some(UciCommand::Stop) => self.stopping = true,
            Some(UciCommand::IsReady) if self.go.is_some() => self.session.output.say("readyok"),
            Some(UciCommand::Quit) => self.quit(self.go.is_some()),
            // It is meant for the latest `go`, which may still be in the queue.
            Some(UciCommand::PonderHit) => {
                let queued = self.queue.iter_mut().rev().find_map(|command| match command {
                    UciCommand::Go(go) => Some(&mut go.limits),
                    _ => None,
                });
                queued.or(self.go.as_mut()).into_iter().for_each(|go| go.ponder = false);
            }
            command => {
                self.queued_isready |= command == Some(UciCommand::IsReady);
                self.queue.extend(command);
            }
        }
    }

    /// Tools are dropped if nobody is left to read their output, but `Save Hash` must not be lost.
    fn quit(&mut self, drop_tools: bool) {
        (self.input, self.quit_at) = (None, Some(Instant::now()));
        self.queue.retain(|command| !drop_tools || !matches!(command, UciCommand::Tool(_)));
    }
}
