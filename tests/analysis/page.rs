//! The HTML review as a file. `tests/page` reads it in a browser.

use crate::review::{PROMOTION, SCHOLAR, analyse};

const MARKUP: &str = "</script><!--<img src=x onerror='document.title=1'>&amp;\x1b";

/// Game 1 cannot be read, so the others are listed as 2, 3, 4 and 5.
fn page() -> String {
    let tags = "[WhiteElo \"1500\"]\n[TimeControl \"600+2\"]\n[Opening \"Bishop's Opening\"]\n";
    let marked = format!(
        "[White \"{MARKUP}\"]\n[Event \"\\\" onclick=\\\"x\\\\\"]\n\
         {{{MARKUP}}} 1. d4 {{{MARKUP}}} (1. c4 {{{MARKUP}}} e5 (1... Nf6 {{inner}})) *\n\n"
    );
    let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(20);
    let games = format!("1. Ke2 *\n\n{tags}{SCHOLAR}{marked}{PROMOTION}{long}");
    analyse(&["--format", "html"], games).stdout
}

#[test]
fn the_page_needs_nothing_else_and_users_text_stays_text() {
    let page = page();
    assert_eq!(page.matches("</script>").count(), 5);
    for foreign in ["<img", "<!--", "\" onclick=", "\x1b", "http:", "https:", "<link", "@import"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}
