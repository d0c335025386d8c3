//! The HTML review, and what a reader can do with it in headless Chromium.

use std::fs;
use std::process::Command;

use crate::review::{PROMOTION, SCHOLAR, analyse};

const MARKUP: &str = "</script><!--<img src=x onerror='document.title=1'>&amp;\x1b";

/// Game 1 cannot be read, so the others are listed as 2, 3, 4 and 5.
fn page(flags: &[&str]) -> String {
    let tags = "[WhiteElo \"1500\"]\n[TimeControl \"600+2\"]\n[Opening \"Bishop's Opening\"]\n";
    let marked = format!(
        "[White \"{MARKUP}\"]\n[Event \"\\\" onclick=\\\"x\\\\\"]\n\
         {{{MARKUP}}} 1. d4 {{{MARKUP}}} (1. c4 {{{MARKUP}}} e5 (1... Nf6 {{inner}})) *\n\n"
    );
    let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(20);
    let games = format!("1. Ke2 *\n\n{tags}{SCHOLAR}{marked}{PROMOTION}{long}");
    analyse(&[&["--format", "html"], flags].concat(), games).stdout
}

#[test]
fn the_page_needs_nothing_else_and_users_text_stays_text() {
    let page = page(&[]);
    assert_eq!(page.matches("</script>").count(), 5);
    for foreign in ["<img", "<!--", "\" onclick=", "\x1b", "http:", "https:", "<link", "@import"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

/// Runs `script` with the helpers of `reader.js`, and returns what it noted with `see`.
fn browse(page: &str, script: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let reader = format!(
        "<!DOCTYPE html><meta charset=utf-8><body><script>{}\nread(async () => {{{script}}})</script>",
        include_str!("reader.js")
    );
    fs::write(folder.path().join("review.html"), page).unwrap();
    fs::write(folder.path().join("reader.html"), reader).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--allow-file-access-from-files", "--hide-scrollbars"]);
    chromium.args(["--virtual-time-budget=600000", "--dump-dom"]);
    // Chromium has no sandbox for root, as in a container, and will not start without being told.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(folder.path()).unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = chromium.arg(folder.path().join("reader.html")).output().expect("chromium runs");
    let dom = String::from_utf8(output.stdout).unwrap();
    let seen = dom.rsplit_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>"));
    seen.expect("the script finishes").0.lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_the_address_follows_and_leads_back() {
    let script = r##"
        await visit(""); look();
        press("End"); press("ArrowLeft"); look();
        click("#choices .refutation"); press("f"); look();
        const link = view().location.hash;
        await after("load", () => view().location.reload()); look();
        click("#choices .leave"); look();
        await after("hashchange", () => view().history.back()); look();
        $("#games").selectedIndex = 1; $("#games").dispatchEvent(new Event("change")); look();
        await after("hashchange", () => { view().location.hash = link; }); look();
        await visit("#3-1-v1.2-v1.1"); look();
        await visit("#2-99-b7-x"); look();"##;
    let refutation = "#2-6-r1-black | 4. Qxf7# | Bob";
    let expected = [
        " | Start | Ann",
        "#2-6 | 3... Nf6?? | Ann",
        refutation,
        refutation,
        "#2-6-black | 3... Nf6?? | Bob",
        refutation,
        "#3-0 | Start | ?/script??",
        refutation,
        "#3-1-v1.2-v1.1 | 1... Nf6 | ?/script??",
        "#2-99-b7-x | 4. Qxf7# | Ann",
    ];
    assert_eq!(browse(&page(&[]), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_side_lines_are_played_and_left() {
    let script = r##"
        await visit("#2-5"); see(count(".arrow.best"));
        press("ArrowRight"); see(count(".arrow.best"), text("#verdict .body").split(". ")[0]);
        click("#choices .better"); press("ArrowRight");
        see(view().location.hash, text("#verdict .score") !== "");
        press("Escape"); look();
        await visit("#3-1-v1.2-v1.1"); see(text("#verdict .comment"), count("#board use"));
        click("#choices .leave"); see(text("#verdict strong"));
        press("Escape"); see(view().location.hash, count("img"), text("h2").includes("<img"));
        see(text("#verdict .comment").endsWith("&amp;\\u{1b}"));
        await visit("#2-1");
        see(text("#bottom"), text("#top"), text(".opening"), text(".ending"), text("#verdict .comment"));
        await visit("#5-60");
        const scrolled = $("#moves").scrollTop;
        press("ArrowRight"); see(scrolled > 0, $("#moves").scrollTop === scrolled);"##;
    let expected = [
        "1",
        "0 | Nf6 allows mate in 1: Qxf7#",
        "#2-6-b2 | true",
        "#2-6 | 3... Nf6?? | Ann",
        "inner | 32",
        "1... e5",
        "#3-1 | 0 | true",
        "true",
        "Ann15005:00 | Bob10:00 | Bishop's Opening | 1-0 White won by checkmate | mine",
        "true | true",
    ];
    assert_eq!(browse(&page(&[]), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_a_mistake_is_tried_again() {
    let script = r##"
        await visit("#4-0"); click("#about .learn"); look();
        see(view().document.body.innerText.includes("b8"), count(".arrow.best"));
        tap("g2"); tap("g5"); see(count("#verdict .tag"));
        tap("h2"); tap("h3"); see(text("#verdict .tag"), text("#verdict .body").includes("of the game"));
        click(".again"); drag("g1", "f1"); see(text("#verdict .tag"), count("[data-square=f1]"));
        for (const choice of ["c4", "e4"]) {
          await visit("#4-1-try"); drag("b7", "b8"); tap(choice);
          see(text("#verdict .tag"), text("#verdict .body").slice(0, 10));
        }
        press("Escape"); look();
        click(".retry"); click(".reveal"); see(count(".arrow.best"));"##;
    let expected = [
        "#4-1-try | Mistake 1 of 1 | Ann",
        "false | 0",
        "0",
        "not yet | true",
        "not yet | 1",
        "solved | Yes: b8=Q#",
        "solved | Yes: b8=R#",
        "#4-1 | 1. h3?? | Ann",
        "1",
    ];
    assert_eq!(browse(&page(&[]), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_a_phone_shows_the_board_and_the_comment_together() {
    let script = r##"
        for (const [width, height] of [[375, 560], [560, 375], [667, 320], [1280, 720]]) {
          await visit("#2-6", width, height);
          const parts = ["#board", "#verdict strong", "#verdict .body p", "#choices .better", "#next"];
          const isWide = view().document.documentElement.scrollWidth > width;
          see(parts.filter((part) => !isInView(part)), isWide, $("#board").clientWidth >= 250);
        }"##;
    assert_eq!(browse(&page(&[]), script), [" | false | true"; 4]);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_a_players_page_opens_on_the_report_and_from_their_side() {
    let script = r##"
        await visit(""); see(isInView("#report h2"), text("#report h2"));
        click("#open-report"); look(); press("f"); look();"##;
    let expected = [
        "true | What to work on: Bob, 1 game",
        "#2-0-black | Start | Bob",
        "#2-0-white | Start | Ann",
    ];
    assert_eq!(browse(&page(&["--player", "Bob"]), script), expected);
}
