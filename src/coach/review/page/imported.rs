//! What the file itself says about a game, as the page shows it.

use shakmaty::Square;

use crate::coach::review::notes::without_commands;
use crate::formats::pgn::{MoveNode, Variation};
use crate::rules::words::printable;

/// A game's variations are shown up to so many plies in all. Far more would stall a browser.
const MOST_PLIES: usize = 50_000;
/// More arrows and circles than squares say nothing.
const MOST_DRAWINGS: usize = 64;

/// The room for one game's variations.
#[derive(Default)]
pub struct Allowance {
    plies: usize,
    /// The variations that did not fit, not counting those inside them.
    pub omitted: usize,
}

impl Allowance {
    /// A copy of `node` with the variations that still fit.
    pub fn trim(&mut self, node: &MoveNode) -> MoveNode {
        MoveNode {
            san: node.san.clone(),
            nags: node.nags.clone(),
            comments: node.comments.clone(),
            variations: node.variations.iter().filter_map(|line| self.admit(line)).collect(),
            ..*node
        }
    }

    fn admit(&mut self, line: &Variation) -> Option<Variation> {
        let plies = line.moves.len() + usize::from(line.rest.is_some());
        if self.plies + plies > MOST_PLIES {
            self.omitted += 1;
            return None;
        }
        self.plies += plies;
        let moves = line.moves.iter().map(|node| self.trim(node)).collect();
        let (intro, afterword) = (line.intro.clone(), line.afterword.clone());
        Some(Variation { intro, moves, rest: line.rest.clone(), afterword })
    }
}

/// Comments without their commands, such as `[%clk 0:05:00]`, and without another reviewer's
/// `Nf3 was best.` where we name the same move.
pub fn paragraphs(comments: &[String], best: Option<&MoveNode>) -> Vec<String> {
    let echo = best.map(|best| format!("{} was best.", best.san));
    let paragraph = |text| {
        let text = printable(&without_commands(text, "[%", |_, after| after));
        let sentences = text.split_inclusive(". ").filter(|it| Some(it.trim()) != echo.as_deref());
        sentences.collect::<String>().trim_end().to_owned()
    };
    comments.join(" ").split("\n\n").map(paragraph).filter(|it| !it.is_empty()).collect()
}

/// The arrows of `[%cal Gd1h5,Re2e4]` and the circles of `[%csl Rf7]`: each is a colour's letter
/// and its squares.
pub fn drawings<'a>(comments: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let commands = comments.into_iter().flat_map(|comment| comment.split("[%").skip(1));
    let lists = commands.filter_map(|it| {
        Some(it.strip_prefix("cal").or(it.strip_prefix("csl"))?.split_once(']')?.0)
    });
    let is_sound = |drawing: &&str| {
        let squares = drawing.strip_prefix(['G', 'R', 'Y', 'B']).unwrap_or_default().as_bytes();
        matches!(squares.len(), 2 | 4) && squares.chunks(2).all(|it| Square::from_ascii(it).is_ok())
    };
    let all = lists.flat_map(|list| list.split([',', ' ', '\n'])).filter(is_sound);
    all.take(MOST_DRAWINGS).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_sentence_that_repeats_ours_is_dropped() {
        let best = MoveNode { san: "Qc2".to_owned(), ..MoveNode::null() };
        let shown = |text: &str| paragraphs(&[text.to_owned()], Some(&best));
        assert_eq!(shown("Mistake. Qc2 was\nbest. [%clk 0:01:00]\n\n\nWhy?"), ["Mistake.", "Why?"]);
        for kept in ["Mistake. e3 was best.", "I thought Qc2 was best."] {
            assert_eq!(shown(kept), [kept]);
        }
    }

    #[test]
    fn drawings_need_a_colour_and_real_squares() {
        let comment =
            "Ge2e4 [%cal Gd1h5, Xa1a2,Ra1a9,Gé1,\nBa1b2][%clk Ga1] [%csl Rf7,Y] [%csl Ga1";
        assert_eq!(drawings(&[comment.to_owned()]), ["Gd1h5", "Ba1b2", "Rf7"]);
    }
}
