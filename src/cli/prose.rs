//! Sentences for people: broken between words on a terminal, and left whole for a script.

use std::io::{self, IsTerminal};

use textwrap::{Options, WordSplitter};

const WIDTH: usize = 79;

/// `text` as it should go to standard output.
pub fn fit(text: &str) -> String {
    if io::stdout().is_terminal() {
        text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
    } else {
        text.to_owned()
    }
}

/// Breaks a long line, keeping its indent.
fn wrap(line: &str) -> String {
    // A prompt ends in a space, which wrapping would drop.
    let end = &line[line.trim_end().len()..];
    let indent = &line[..line.len() - line.trim_start().len()];
    let options = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation).break_words(false);
    textwrap::fill(line, options.subsequent_indent(indent)) + end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_breaks_between_words_and_keeps_its_indent() {
        let words = |count| vec!["Réti's"; count].join(" ");
        assert_eq!(wrap(&format!("  {}", words(13))), format!("  {}\n  {}", words(11), words(2)));
        assert_eq!(wrap("  hint    a good move"), "  hint    a good move");
    }
}
