//! Says to the engine what the clients in `uci-logs/` said.
//!
//! The answers must come in the recorded order and be legal. Which moves they are does not matter,
//! because every `position` is taken from the record.

use std::fs;
use std::path::Path;

use jadoube::Game;

use crate::common::{self, ERROR, Uci, number};

/// What a longer `movetime` is cut to, in milliseconds: lichess-bot asks for ten seconds.
const LONGEST_MOVETIME: i64 = 200;

struct Replay {
    engine: Uci,
    line_ending: &'static str,
    chess960: bool,
    game: Game,
    /// Whether a search is running that may not answer before it is told to.
    held: bool,
    errors: Vec<String>,
}

impl Replay {
    fn say(&mut self, command: &str) {
        let (keyword, rest) = command.split_once(' ').unwrap_or((command, ""));
        match keyword {
            "setoption" if rest.contains("UCI_Chess960") => self.chess960 = rest.ends_with("true"),
            "position" => self.game = common::game(rest, self.chess960),
            "go" => self.held = rest.contains("ponder") || rest.contains("infinite"),
            "stop" | "ponderhit" if std::mem::take(&mut self.held) => {
                // Both fail on a `bestmove` that did not wait.
                self.hear("info depth");
                self.engine.send("isready");
                self.hear("readyok");
            }
            _ => {}
        }
        self.engine.send_bytes((shortened(command) + self.line_ending).as_bytes());
    }

    fn hear(&mut self, answer: &str) {
        let lines = match answer {
            "bestmove" => {
                let reply = self.engine.reply();
                reply.assert_sound(&self.game);
                reply.lines
            }
            _ => self.engine.expect(answer),
        };
        for line in lines {
            let expected = [answer, "id ", "option name ", "info "];
            assert!(expected.iter().any(|start| line.starts_with(start)), "{line} before {answer}");
            self.errors.extend(line.starts_with(ERROR).then_some(line));
        }
    }
}

fn shortened(command: &str) -> String {
    match number(command, "movetime").filter(|&time| time > LONGEST_MOVETIME) {
        Some(time) => {
            command.replace(&format!("movetime {time}"), &format!("movetime {LONGEST_MOVETIME}"))
        }
        None => command.to_owned(),
    }
}

fn replay(name: &str, line_ending: &'static str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("uci-logs").join(name);
    let log = fs::read_to_string(path).unwrap();
    assert!(log.contains("< bestmove "), "{name} has no search");
    let empty = tempfile::tempdir().unwrap();
    let engine = Uci::spawn(common::jadoube().current_dir(&empty));
    let (game, errors) = (Game::new(), Vec::new());
    let mut replay = Replay { engine, line_ending, chess960: false, game, held: false, errors };

    for line in log.lines().filter(|line| !line.starts_with('#')) {
        println!("{line}");
        if let Some(command) = line.strip_prefix("> ") {
            replay.say(command);
        } else if let Some(answer @ ("uciok" | "readyok" | "bestmove")) = line.split(' ').nth(1) {
            replay.hear(answer);
        }
    }
    assert_eq!(replay.errors.len(), log.matches(ERROR).count(), "{:#?}", replay.errors);
    let (leftovers, status) = replay.engine.finish();
    assert!(leftovers.is_empty() && status.success(), "{status} after {leftovers:#?}");
}

#[test]
fn fastchess() {
    replay("fastchess.log", "\n");
}

#[test]
fn cute_chess_pondering() {
    replay("cutechess-ponder.log", "\n");
}

#[test]
fn cute_chess_chess960() {
    replay("cutechess-chess960.log", "\n");
}

#[test]
fn lichess_bot() {
    replay("lichess-bot.log", "\n");
}

#[test]
fn arena_with_either_line_ending() {
    for line_ending in ["\n", "\r\n"] {
        replay("arena-reconstructed.log", line_ending);
    }
}
