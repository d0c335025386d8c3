//! What one word of movetext means, in the spellings of programs, books and people.

use std::time::Duration;

use super::GameResult;
use super::token::Token;
use crate::rules::notation::{is_dash, is_null_move};

/// The NAGs that have signs. The first spelling is the one that books print.
const SIGNS: &[(u8, &[&str])] = &[
    (1, &["!"]),
    (2, &["?"]),
    (3, &["!!", "‼"]),
    (4, &["??", "⁇"]),
    (5, &["!?", "⁉"]),
    (6, &["?!", "⁈"]),
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞", "~"]),
    (14, &["⩲", "+=", "+/="]),
    (15, &["⩱", "=+", "=/+"]),
    (16, &["±", "+/-"]),
    (17, &["∓", "-/+"]),
    (18, &["+-"]),
    (19, &["-+"]),
    (20, &["+--"]),
    (21, &["--+"]),
    (22, &["⨀"]),
    (32, &["⟳"]),
    (36, &["↑"]),
    (40, &["→"]),
    (44, &["=/∞"]),
    (132, &["⇆"]),
    (138, &["⨁"]),
    (140, &["∆"]),
    (142, &["⌓"]),
];

pub const NOVELTY: u8 = 146;
pub const DIAGRAM: u8 = 201;

const RESULTS: &[(&str, GameResult)] = &[
    ("1/2-1/2", GameResult::Draw),
    ("0.5-0.5", GameResult::Draw),
    ("0,5-0,5", GameResult::Draw),
    ("½-½", GameResult::Draw),
    ("1/2", GameResult::Draw),
    ("½", GameResult::Draw),
    ("1-0", GameResult::WhiteWins),
    ("0-1", GameResult::BlackWins),
    ("*", GameResult::Unknown),
];

/// Words that say nothing that the move before them does not.
const REDUNDANT: &str = "e.p ep + ++ # ch check mate † ‡";

/// Soft hyphens and marks of direction, which come along with text copied from a page.
const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200e}', '\u{200f}', '\u{2060}'];

/// Words that close a game in a book. They are kept as comments.
const CLOSING: &str =
    "white black resigns resigned wins won and draw drawn agreed checkmate stalemate";

/// The sign that books print for a NAG, such as `±` for 16.
pub fn sign(nag: u8) -> Option<&'static str> {
    SIGNS.iter().find(|sign| sign.0 == nag).map(|sign| sign.1[0])
}

/// The result that `text` starts with, and its length in bytes: `1-0`, `1 : 0`, `½–½`.
pub fn result_prefix(text: &str) -> Option<(GameResult, usize)> {
    RESULTS.iter().find_map(|&(spelling, result)| {
        let mut rest = text;
        for wanted in spelling.chars() {
            if wanted == '-' {
                rest = rest.strip_prefix(' ').unwrap_or(rest);
                rest = rest.strip_prefix(|c| is_dash(c) || c == ':')?;
                rest = rest.strip_prefix(' ').unwrap_or(rest);
            } else {
                rest = rest.strip_prefix(wanted)?;
            }
        }
        (!rest.starts_with(char::is_alphanumeric)).then_some((result, text.len() - rest.len()))
    })
}

/// Splits a move number from the front of a word: `12.`, `12...e5`, `12`, but not `0-0`.
fn split_number(word: &str) -> (Option<u32>, &str) {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &word[..word.len() - rest.len()];
    let dotted = rest.starts_with(['.', '…']);
    if !dotted && digits.starts_with('0') {
        return (None, word);
    }
    (digits.parse().ok(), rest.trim_start_matches(['.', '…']))
}

/// Splits signs such as `!?` and `+-` from the end of a word.
fn split_signs(mut word: &str) -> (&str, Vec<u8>) {
    const MOST_SIGNS: usize = 100;
    let mut nags = Vec::new();
    while word != "--"
        && nags.len() < MOST_SIGNS
        && let Some((rest, nag)) = split_sign(word).or_else(|| split_letter_sign(word))
    {
        word = rest;
        nags.push(nag);
    }
    nags.reverse();
    (word, nags)
}

/// The longest sign that ends the word.
fn split_sign(word: &str) -> Option<(&str, u8)> {
    let signs = SIGNS.iter().flat_map(|&(nag, signs)| signs.iter().map(move |sign| (sign, nag)));
    signs.filter_map(|(sign, nag)| Some((word.strip_suffix(sign)?, nag))).min()
}

/// After a move that cannot be a promotion, N marks a novelty and D a diagram.
fn split_letter_sign(word: &str) -> Option<(&str, u8)> {
    let mut letters = [('N', NOVELTY), ('D', DIAGRAM)].into_iter();
    let (rest, nag) = letters.find_map(|(letter, nag)| Some((word.strip_suffix(letter)?, nag)))?;
    let is_whole = matches!(
        rest.as_bytes(),
        [.., b'2'..=b'7' | b'!' | b'?' | b'+' | b'#']
            | [b'K' | b'Q' | b'R' | b'B' | b'N', .., b'1' | b'8']
            | [.., b'-', b'O' | b'0']
    );
    is_whole.then_some((rest, nag))
}

/// Splits a result that touches the last move: `Qh4#0-1`.
fn split_result(word: &str) -> (&str, Option<GameResult>) {
    let found = RESULTS.iter().find_map(|&(spelling, result)| {
        let rest = word.strip_suffix(spelling)?;
        (spelling == "*" || !rest.ends_with(char::is_alphabetic)).then_some((rest, Some(result)))
    });
    found.unwrap_or((word, None))
}

/// The tokens in one word. What has no other meaning is a move, so that nothing is skipped.
pub fn tokens(word: &str) -> Vec<Token> {
    let word = word.replace(is_dash, "-").replace(INVISIBLE, "").replace('≠', "#");
    let (number, word) = split_number(&word);
    let (word, result) = split_result(word);
    let (word, nags) = split_signs(word);
    let among = |list: &str, word: &str| list.split(' ').any(|w| w.eq_ignore_ascii_case(word));
    let bare = word.trim_end_matches('.');
    let core = match bare {
        "" => None,
        "-" => Some(Token::Dash),
        "TN" => Some(Token::Nag(NOVELTY)),
        _ if among(REDUNDANT, bare) => None,
        _ if among(CLOSING, bare) => Some(Token::Comment(word.to_owned())),
        _ if is_null_move(bare) => Some(Token::NullMove),
        _ => Some(Token::Move(bare.to_owned())),
    };
    let signs = nags.into_iter().map(Token::Nag);
    let numbered = number.map(Token::Number).into_iter();
    numbered.chain(core).chain(signs).chain(result.map(Token::Result)).collect()
}

/// The move in a word, without its number and signs. `None` if the word holds nothing else.
pub fn bare_move(word: &str) -> Option<String> {
    tokens(word).into_iter().find_map(|token| match token {
        Token::Number(_) | Token::Nag(_) | Token::Dash => None,
        Token::Move(text) => Some(text),
        _ => Some(word.to_owned()),
    })
}

/// Whether `c` parts two words.
pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}

pub fn is_figurine(c: char) -> bool {
    ('♔'..='♟').contains(&c)
}

/// Whether a line starts with a word and has no trace of a move or a result: `Game 2`.
pub fn is_plain_talk(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let first = first.trim_end_matches([':', ',', '.', '!']);
    let is_trace = |word: &str| {
        let has_rank = word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
        let castles = word.replace(is_dash, "-").to_uppercase().replace('0', "O").contains("O-O");
        has_rank || castles || is_null_move(word) || result_prefix(word).is_some()
    };
    !first.is_empty()
        && first.chars().all(char::is_alphabetic)
        && !line.contains(['{', '}', '(', ')', '[', ']'])
        && !line.split_whitespace().any(is_trace)
}

/// Whether a word has the shape of a move. This only tells movetext from prose.
fn is_like_a_move(word: &str) -> bool {
    let allowed = |c| "abcdefgh12345678KQRBNPkqrnpx:-=+#".contains(c) || is_figurine(c);
    let has_square = word.as_bytes().windows(2).any(|w| matches!(w, [b'a'..=b'h', b'1'..=b'8']));
    word.len() <= 12 && has_square && word.chars().all(allowed)
}

/// After a move number, less is needed: a move in any notation or language is short, and has a rank.
fn may_be_a_move(word: &str) -> bool {
    let has_rank = word.contains(|c| matches!(c, '1'..='8')) || word.starts_with("O-O");
    word.starts_with(is_figurine)
        || word.len() <= 8 && word.starts_with(char::is_alphabetic) && has_rank
}

/// Whether `text` starts with a move, with or without its number.
pub fn starts_with_move(text: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || ",;{()".contains(c));
    let start = words.filter(|word| !word.is_empty()).take(3).flat_map(tokens);
    let start: Vec<_> = start.filter(|token| *token != Token::Dash).collect();
    match &start[..] {
        [Token::Number(1), Token::Move(word), ..] if may_be_a_move(word) => true,
        [Token::Number(_), Token::Move(word), ..] | [Token::Move(word), ..] => is_like_a_move(word),
        _ => false,
    }
}

/// Whether any word of `text` could be a move.
pub fn mentions_move(text: &str) -> bool {
    text.split_whitespace().any(starts_with_move)
}

/// The time that a `[%clk 1:05:00.3]` in a comment gives. A clock that has run over shows none.
pub fn clock(comment: &str) -> Option<Duration> {
    let time = comment.split_once("[%clk")?.1.split_once(']')?.0.trim().replace(',', ".");
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    let seconds = time.trim_start_matches(is_dash).split(':').try_fold(0.0, add)?;
    Duration::try_from_secs_f64(if time.starts_with(is_dash) { 0.0 } else { seconds }).ok()
}
