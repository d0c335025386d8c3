//! The HTML review.

use std::fs;
use std::process::Command;

use crate::review::{SCHOLAR, analyse};

const MARKUP: &str = "</template><img src=x onerror='document.title=1'>&amp;";

fn page() -> String {
    let second = format!(
        "[White \"{MARKUP}\"]\n[Event \"\\\" onclick=\\\"x\"]\n{{{MARKUP}}} 1. d4 {{{MARKUP}}} (1. c4 {{{MARKUP}}}) *"
    );
    analyse(&["--format", "html"], format!("{SCHOLAR}{second}")).stdout
}

#[test]
fn the_page_needs_nothing_else_and_users_text_stays_text() {
    let page = page();
    assert_eq!(page.matches("</template>").count(), 2);
    for foreign in ["<img", "\" onclick=", "http:", "https:", "<link", "@import"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

/// Uses the page as a reader would, and notes what it shows after each step.
const READER: &str = r##"<script>
const seen = [];
const look = () => seen.push(`${find("#verdict strong").textContent} ${findAll("#board use").length}`);
const press = (key) => { dispatchEvent(new KeyboardEvent("keydown", { key })); look(); };
look();
["ArrowRight", "End", "ArrowLeft", "Home"].forEach(press);
findAll(".turns button").at(-1).click(); look();
seen.push(`${findAll(".arrow").length} arrow`);
findAll(".better").at(-1).firstElementChild.click();
press("ArrowLeft");
find("#games").selectedIndex = 1;
find("#games").dispatchEvent(new Event("change"));
find("#next").click(); look();
seen.push(find("h2").textContent.includes("<img") && findAll("img").length === 0);
document.body.textContent = seen.join("|");
</script>"##;

#[test]
#[ignore = "needs chromium"]
fn the_page_works_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("review.html");
    fs::write(&path, page() + READER).unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(&path)
        .output()
        .expect("chromium is installed");
    let shown = String::from_utf8(output.stdout).unwrap().replace(['?', '!'], "");
    let expected = "Start 32|1. e4 32|4. Qxf7# 31|3... Nf6 32|Start 32|3... Nf6 32|1 arrow|\
        3. Qh5 32|1. d4 32|true";
    assert!(shown.contains(expected), "{}", shown.rsplit("<body>").next().unwrap());
}
