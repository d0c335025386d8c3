//! Sentences for people: broken between words on a terminal, and left whole for a script.

use std::io::{self, IsTerminal};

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
    let indent = &line[..line.len() - line.trim_start().len()];
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        if column > indent.len() && column + word.trim_end().chars().count() > WIDTH {
            wrapped = format!("{}\n{indent}", wrapped.trim_end());
            column = indent.len();
        }
        wrapped.push_str(word);
        column += word.chars().count();
    }
    wrapped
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
