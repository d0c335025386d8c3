//! What one player should work on, added up over any number of games in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Chess, Color, Position};

use super::about;
use super::game::{Review, ReviewedMove};
use super::names::NameCounts;
use crate::coach::cause::CauseKind;
use crate::coach::judge::{self, Evaluation, Judgement};
use crate::formats::pgn::{self, GameResult, PgnGame};
use crate::levels::{self, PHASES, Performance, phase};
use crate::rules::words::{excerpt, list, player_name};

/// Each span of the clock, with the seconds at which it starts.
const TIMES_LEFT: [(u64, &str); 6] = [
    (300, "5 minutes or more"),
    (120, "2 to 5 minutes"),
    (60, "1 to 2 minutes"),
    (30, "30 to 60 seconds"),
    (10, "10 to 30 seconds"),
    (0, "Under 10 seconds"),
];

/// The score, in centipawns, from which a position counts as won.
const WON: i32 = 300;
/// How many openings are told apart, and how many lines a list gets.
const MOST_OPENINGS: usize = 2_000;
const MOST_LISTED: usize = 6;
const MOST_FOR_A_CAUSE: usize = 60;
/// Fewer moves than this say nothing about a weakness.
const FEWEST_MOVES: u64 = 30;

/// One player's games so far.
#[derive(Default)]
pub struct PlayerStudy {
    names: NameCounts,
    /// The names in the games that the player had no part in.
    strangers: NameCounts,
    all: Showing,
    phases: [Showing; 3],
    /// Only games from the usual start count for a rating, as people's did.
    performance: Performance,
    colours: [Showing; 2],
    openings: BTreeMap<String, Showing>,
    times_left: [Showing; TIMES_LEFT.len()],
    /// Every mistake and blunder.
    causes: BTreeMap<Option<CauseKind>, Cases>,
    won_positions: u64,
    not_won: Cases,
}

/// How often something happened, and the worst examples, each with how bad it is.
#[derive(Default)]
struct Cases {
    count: u64,
    worst: Vec<(f64, Example)>,
}

/// The sums over some moves, and over the games that they belong to.
#[derive(Default)]
struct Showing {
    games: u64,
    /// Wins, draws and losses.
    results: [u64; 3],
    moves: u64,
    squared_losses: f64,
    errors: [u64; 3],
}

/// The report, in words and figures that are ready to show.
#[derive(Serialize)]
pub struct PlayerReport {
    /// The player and the number of games.
    pub title: String,
    /// The main findings, a sentence each.
    pub findings: Vec<String>,
    /// The figures by phase, colour, time left and opening.
    pub tables: Vec<ReportTable>,
    /// Every mistake and blunder, by cause.
    pub causes: Vec<ReportCause>,
    /// How many won positions were not won.
    pub conversion: String,
    /// The worst cases of that.
    pub escapes: Vec<Example>,
}

/// Rows of text, of which the first is the heading.
pub type ReportTable = Vec<Vec<String>>;

/// The mistakes and blunders that have one cause.
#[derive(Serialize)]
pub struct ReportCause {
    heading: &'static str,
    count: u64,
    /// The worst first.
    examples: Vec<Example>,
}

/// A place in a game.
#[derive(Clone, Serialize)]
pub struct Example {
    /// The game's number.
    pub game: u64,
    /// After how many plies.
    pub ply: usize,
    /// What happened.
    pub text: String,
}

impl PlayerStudy {
    /// Counts a game in which the player is [`Review::student`].
    pub fn add(&mut self, review: &Review) {
        let (Some(side), record) = (review.student, &review.record) else { return };
        self.names.add(about::player(record, side));
        let family = about::opening_family(record).map(excerpt);
        let family = family
            .filter(|it| self.openings.len() < MOST_OPENINGS || self.openings.contains_key(it));
        let mut wholes = vec![&mut self.all, &mut self.colours[side.fold_wb(0, 1)]];
        wholes.extend(family.map(|family| self.openings.entry(family).or_default()));
        wholes.iter_mut().for_each(|whole| whole.add_game(record, side));

        let is_theirs = |it: &ReviewedMove| it.position.turn() == side && it.node.played.is_some();
        for (ply, played) in (1..).zip(review.moves()).filter(|(_, it)| is_theirs(it)) {
            wholes.iter_mut().for_each(|whole| whole.add_move(&played));
            self.phases[phase(played.position)].add_move(&played);
            if let Some(mv) =
                played.node.played.filter(|_| *record.start.position() == Chess::new())
            {
                let history = &review.game.moves()[..ply - 1];
                let evidence = levels::evidence(played.position, history, mv, played.loss);
                self.performance.add(played.position, evidence);
            }
            let seconds = played.clock.map(|clock| clock.as_secs());
            if let Some(span) = TIMES_LEFT.iter().position(|&(from, _)| seconds >= Some(from)) {
                self.times_left[span].add_move(&played);
            }
            if played.judgement >= Some(Judgement::Mistake) {
                let text = format!("Game {}, {}", review.number, played.name());
                let cases = self.causes.entry(played.cause.map(|it| it.kind)).or_default();
                let example = Example { game: review.number, ply, text };
                cases.add(played.loss, example, MOST_FOR_A_CAUSE);
            }
        }
        self.add_conversion(review, side);
    }

    /// Notes the names in a game that the player had no part in.
    pub fn pass_over(&mut self, record: &PgnGame) {
        Color::ALL.into_iter().for_each(|side| self.strangers.add(about::player(record, side)));
    }

    fn add_conversion(&mut self, review: &Review, side: Color) {
        let chance = |ply: usize| review.opinion(ply).evaluation.chance(side);
        let plies = review.game.plies();
        let is_won = |&ply: &usize| chance(ply) >= Evaluation::Cp(WON).chance(Color::White);
        let last_won = (0..=plies).rfind(is_won);
        let Some(last_won) = last_won.filter(|_| review.record.result != GameResult::Unknown)
        else {
            return;
        };
        self.won_positions += 1;
        if about::winner(&review.record) == Some(side) {
            return;
        }
        let peak = (0..=plies).max_by(|&a, &b| chance(a).total_cmp(&chance(b))).unwrap_or(last_won);
        let slips = (last_won..plies).map(|ply| (ply + 1, review.move_at(ply)));
        let mut slips =
            slips.filter(|(_, it)| it.position.turn() == side && it.judgement.is_some());
        let (ply, slip) = slips
            .next()
            .map_or((plies, String::new()), |(ply, slip)| (ply, format!(", then {}", slip.name())));
        let score = match review.opinion(peak).evaluation {
            Evaluation::Cp(cp) => Evaluation::Cp(cp.abs()).to_string(),
            Evaluation::Mate(_, moves) => format!("mate in {moves}"),
        };
        let text = format!(
            "Game {}, as {} against {}: {score} at move {}{slip}. {}.",
            review.number,
            player_name(side),
            excerpt(about::player(&review.record, !side)),
            pgn::move_number(&review.game.positions()[peak]).trim_end_matches('.'),
            about::ending(&review.record, &review.game),
        );
        self.not_won.add(chance(peak), Example { game: review.number, ply, text }, MOST_LISTED);
    }

    /// The report or, if the player was in no game, the commonest names with their games.
    pub fn report(&self) -> Result<PlayerReport, Vec<(String, u64)>> {
        if self.all.games == 0 {
            return Err(self.strangers.commonest(MOST_LISTED));
        }
        let names = self.names.commonest(MOST_LISTED).into_iter().map(|(name, _)| name);
        let mut openings: Vec<_> = self.openings.iter().map(|(name, it)| (&name[..], it)).collect();
        openings.sort_by_key(|(_, it)| Reverse(it.games));
        let mut causes: Vec<_> = self.causes.iter().map(|(&kind, cases)| (kind, cases)).collect();
        causes.sort_by_key(|&(kind, it)| (!is_specific(kind), kind.is_none(), Reverse(it.count)));
        let commonest = causes.first().filter(|&&(kind, _)| is_specific(kind));
        let commonest = commonest.and_then(|&(kind, cases)| Some((kind?, cases.count)));
        let cause = |(kind, cases): (Option<CauseKind>, &Cases)| ReportCause {
            heading: kind.map_or("No cause found", CauseKind::heading),
            count: cases.count,
            examples: cases.examples(),
        };
        let tables = [
            table("Phase", PHASES.into_iter().zip(&self.phases)),
            table("Time left", TIMES_LEFT.map(|(_, name)| name).into_iter().zip(&self.times_left)),
            table("Colour", Color::ALL.map(player_name).into_iter().zip(&self.colours)),
            table("Opening", openings.into_iter().take(MOST_LISTED)),
        ];
        Ok(PlayerReport {
            title: format!(
                "What to work on: {}, {}",
                list(names, "and"),
                counted(self.all.games, "game")
            ),
            findings: self.findings(commonest),
            tables: tables.into_iter().filter(|table| table.len() > 1).collect(),
            causes: causes.into_iter().map(cause).collect(),
            conversion: format!(
                "Won positions not won: {} of {} with a score of +{} or better",
                self.not_won.count,
                counted(self.won_positions, "game"),
                WON / 100
            ),
            escapes: self.not_won.examples(),
        })
    }

    fn findings(&self, commonest: Option<(CauseKind, u64)>) -> Vec<String> {
        let ([wins, draws, losses], errors) = (self.all.results, self.all.errors);
        let errors = Judgement::ALL.map(|it| it.counted(errors[it as usize]));
        let overall = format!(
            "Won {wins}, drew {draws}, lost {losses}. Accuracy {} in {}, with {}.",
            self.all.accuracy(),
            counted(self.all.moves, "move"),
            list(errors, "and")
        );
        let cause = commonest.map(|(kind, count)| {
            let (heading, of) = (kind.heading().to_lowercase(), self.all.serious());
            format!(
                "The commonest specific cause is {heading}: {count} of {of} mistakes and blunders."
            )
        });
        let weakest = |place: &str, names: &[&str], groups: &[Showing]| {
            let telling = names.iter().zip(groups).filter(|(_, it)| it.moves >= FEWEST_MOVES);
            let (name, worst) = telling.max_by(|(_, a), (_, b)| a.rate().total_cmp(&b.rate()))?;
            let (rate, usual) = (worst.rate(), self.all.rate());
            let place = place.replace('_', &name.to_lowercase());
            // Two standard errors: a few moves may stand out by chance.
            let margin = 2.0 * (usual * (100.0 - usual) / worst.moves as f64).sqrt();
            (rate > usual + margin).then(|| {
                format!("{place}, {rate:.0} moves in 100 are mistakes or blunders, against {usual:.0} in all.")
            })
        };
        let phase = weakest("In the _", &PHASES, &self.phases);
        let time = weakest("With _ left", &TIMES_LEFT.map(|(_, name)| name), &self.times_left);
        [Some(overall), self.rating(), cause, phase, time].into_iter().flatten().collect()
    }

    fn rating(&self) -> Option<String> {
        let about = |phases| {
            let [rating, low, high] = self.performance.rating(phases)?;
            Some(format!("{rating} ({low} to {high})"))
        };
        let in_phase = |(at, name): (usize, &str)| {
            Some(format!("{} in the {}", about(at..at + 1)?, name.to_lowercase()))
        };
        let phases: Vec<_> = PHASES.into_iter().enumerate().filter_map(in_phase).collect();
        let detail =
            if phases.is_empty() { String::new() } else { format!(": {}", list(phases, "and")) };
        Some(format!("Played like about {} on Lichess{detail}.", about(0..PHASES.len())?))
    }
}

impl PlayerReport {
    /// All the figures as tables, with only the worst example of each cause.
    pub fn all_tables(&self) -> Vec<ReportTable> {
        let heading = ["Cause of mistakes and blunders", "Moves", "The worst"].map(str::to_owned);
        let row = |it: &ReportCause| {
            vec![it.heading.to_owned(), it.count.to_string(), it.examples[0].text.clone()]
        };
        let causes = std::iter::once(heading.to_vec()).chain(self.causes.iter().map(row));
        let causes = (!self.causes.is_empty()).then(|| causes.collect());
        self.tables.iter().cloned().chain(causes).collect()
    }
}

impl Cases {
    fn add(&mut self, badness: f64, example: Example, most_kept: usize) {
        self.count += 1;
        let place = self.worst.partition_point(|&(other, _)| other >= badness);
        self.worst.insert(place, (badness, example));
        self.worst.truncate(most_kept);
    }

    fn examples(&self) -> Vec<Example> {
        self.worst.iter().map(|(_, example)| example.clone()).collect()
    }
}

impl Showing {
    fn add_game(&mut self, record: &PgnGame, side: Color) {
        self.games += 1;
        if record.result != GameResult::Unknown {
            let result =
                about::winner(record).map_or(1, |winner| if winner == side { 0 } else { 2 });
            self.results[result] += 1;
        }
    }

    fn add_move(&mut self, played: &ReviewedMove) {
        self.moves += 1;
        self.squared_losses += played.loss * played.loss;
        played.judgement.into_iter().for_each(|judgement| self.errors[judgement as usize] += 1);
    }

    fn accuracy(&self) -> String {
        let accuracy = judge::accuracy_of_squares(self.squared_losses, self.moves);
        accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.0}%"))
    }

    /// The mistakes and blunders.
    fn serious(&self) -> u64 {
        self.errors[1..].iter().sum()
    }

    /// Those in 100 moves.
    fn rate(&self) -> f64 {
        100.0 * self.serious() as f64 / self.moves.max(1) as f64
    }

    fn cells(&self) -> Vec<String> {
        let mut cells = vec![self.moves.to_string(), self.accuracy()];
        cells.extend(self.errors.map(|count| count.to_string()));
        let [wins, draws, losses] = self.results;
        cells.extend((self.games > 0).then(|| format!("+{wins} ={draws} -{losses}")));
        cells
    }
}

fn table<'a>(heading: &str, groups: impl Iterator<Item = (&'a str, &'a Showing)>) -> ReportTable {
    let row = |(name, it): (&str, &Showing)| [vec![name.to_owned()], it.cells()].concat();
    let mut rows: Vec<_> = groups.filter(|(_, it)| it.moves > 0).map(row).collect();
    let columns = [heading, "Moves", "Accuracy", "?!", "?", "??", "Results"].map(str::to_owned);
    rows.insert(0, columns[..rows.first().map_or(0, Vec::len)].to_vec());
    rows
}

/// Whether a cause tells a player what to practise. The catch-all does not, however common it is.
fn is_specific(kind: Option<CauseKind>) -> bool {
    kind.is_some_and(|kind| kind != CauseKind::LosesMaterial)
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
