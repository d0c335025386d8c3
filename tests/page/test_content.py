"""What the page says, its addresses and its keys, which are the same on any screen."""

from games import MARKUP, page
from reader import Reader, review


class Content(Reader):
    def test_the_address_follows_and_leads_back(self) -> None:
        self.visit(page(""))
        self.press("End", "ArrowLeft")
        self.assert_at("#2-6")
        self.tap("#choices .refutation")
        self.press("f")
        self.assert_at("#2-6-r1-black")
        self.page.reload()
        self.assert_says("4. Qxf7#")
        self.assert_says("Bob", "#bottom")
        self.press("Escape")
        self.assert_at("#2-6-black")
        self.back()
        self.assert_says("4. Qxf7#")
        self.page.select_option("#games", index=1)
        self.assert_at("#3-0")
        self.page.goto(self.page.url.replace("#3-0", "#2-6-r1-black"))
        self.settle()
        self.assert_says("4. Qxf7#")
        self.assertEqual(self.count(".notice"), 0)

    def test_an_address_that_leads_nowhere_says_so(self) -> None:
        self.visit(page("#99-5"))
        self.assert_says("This page has no game 99. Here is game 2.")
        self.visit(page("#2-99-b7-x"))
        self.assert_says("Game 2 has nothing at #2-99-b7-x.")
        self.assert_says("4. Qxf7#")
        self.press("ArrowLeft")
        self.assertEqual(self.count(".notice"), 0)

    def test_the_games_tags_and_clocks_are_shown(self) -> None:
        self.visit(page("#2-1"))
        shown = [self.text(it) for it in ["#bottom", "#top", ".opening", ".ending"]]
        expected = ["Ann15005:00", "Bob10:00", "Bishop's Opening"]
        self.assertEqual(shown, [*expected, "1-0 White won by checkmate"])

    def test_users_text_stays_text(self) -> None:
        self.visit(page("#3-1-v1.2-v1.1"))
        self.assertEqual(self.text("#verdict .comment"), "inner")
        self.assertEqual(self.count("#board use"), 32)
        self.tap("#choices .leave")
        self.assert_says("1... e5")
        self.press("Escape")
        self.assert_at("#3-1")
        shown = MARKUP.replace("\x1b", r"\u{1b}")
        self.assertEqual(self.text("#verdict .comment"), shown)
        self.assertEqual(self.text("#bottom b"), shown)
        self.assertEqual(self.count("img"), 0)

    def test_a_refutation_outranks_the_hint_at_the_next_mistake(self) -> None:
        self.visit(page("#4-0"))
        self.assertEqual(self.drawn(".arrow.best"), ["b7b8"])
        self.press("ArrowRight")
        self.assertEqual(self.drawn(".arrow"), ["a2a1"])
        self.assertEqual(self.drawn(".arrow.threat"), ["a2a1"])

    def test_a_mate_comes_nearer_along_a_line_whose_end_is_marked(self) -> None:
        self.visit(page("#7-1"))
        scores = [self.text("#verdict .score")]
        for control in ["#choices .refutation", "#next", "#next"]:
            self.assertNotIn("ends here", self.text("#verdict"))
            self.tap(control)
            scores.append(self.text("#verdict .score"))
        self.assertEqual(scores, ["#-2", "#-1", "#-1", "checkmate"])
        self.assert_says("the line ends here")

    def test_the_files_own_notes_are_told_from_ours(self) -> None:
        self.visit(page("#8-1"))
        self.assert_says("Rb8#", "#verdict .body > p")
        self.assertEqual(self.text("#verdict .quote"), "From the file: Blunder.")
        self.assertEqual(self.count(".aside .variation"), 0)
        self.assert_says("1. h3 h6", ".quote .variation")
        self.press("ArrowRight")
        self.assert_says("From the file: Mistake. h6 was best.", "#verdict .quote")
        self.press("ArrowRight")
        self.assertEqual(self.drawn(".imported"), ["b7b8", "a2a1", "g8"])
        paragraphs = self.page.locator("#verdict .quote p").all_text_contents()
        self.assertEqual(paragraphs[:2], ["From the file: First.", "Second."])

    def test_the_focus_stays_on_skip(self) -> None:
        self.visit(page("#4-1-try"))
        self.page.focus(".onward")
        self.press("Enter", "Enter")
        self.assert_at("#4-2-try-black")

    def test_the_list_scrolls_only_to_a_move_that_is_out_of_view(self) -> None:
        self.visit(page("#6-60"))
        scrolled = "document.querySelector('#moves').scrollTop"
        before = self.page.evaluate(scrolled)
        self.press("ArrowRight")
        self.assertGreater(before, 0)
        self.assertEqual(self.page.evaluate(scrolled), before)

    def test_a_slip_in_a_variation_is_shown(self) -> None:
        self.visit(review("1. e4 e5 (1... Ke3 Nf3) (1... c5 2. Nf4) 2. Nf3 *") + "#1-2")
        self.assert_says("Ke3 Nf3", "#moves .quote")
        self.assert_says("Could not be read: 2. Nf4", "#moves .quote")
        self.tap("#choices .variation")
        self.assert_at("#1-2-v2.1")

    def test_variations_past_the_limit_are_counted(self) -> None:
        self.visit(review(f"1. e4 {'(1. d4 d5) ' * 30_000} *"))
        self.assert_says("no room for 5000 of the file's variations", ".result")
