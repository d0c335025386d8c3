"""Reading a review and a report, with a mouse and under a thumb."""

import re

from games import page, report
from reader import Reader

# The controls that are too low for a thumb, or whose label is cut.
CRAMPED = """(least) => [...document.querySelectorAll("button, select, summary, a")]
  .filter((it) => it.checkVisibility())
  .filter((it) => it.offsetHeight < least ||
    (it.tagName === "BUTTON" && it.scrollWidth > it.clientWidth))
  .map((it) => it.outerHTML)"""


class WithAMouse(Reader):
    def test_everything_fits(self) -> None:
        for address in ["#2-0", "#3-1", "#8-1", "#8-1-r1", "#4-3-try", "#8-4-try"]:
            self.visit(page(address))
            self.assert_fits()
            for part in ["#board", "#verdict", "#choices", "#next"]:
                self.assertTrue(self.is_in_view(part), f"{part} at {address}")
        self.visit(report())
        self.tap("summary")
        self.assert_fits()

    def assert_fits(self) -> None:
        width = self.page.evaluate("document.documentElement.scrollWidth")
        self.assertEqual(width, self.size[0], self.page.url)
        self.assertEqual(self.page.evaluate(CRAMPED, 44 * self.has_touch), [])

    def test_a_jump_and_back_bring_the_board_into_view(self) -> None:
        self.visit(page("#6-1"))
        self.tap("#moves .row .move >> nth=58")
        self.assert_at("#6-59")
        self.assertTrue(self.is_in_view("#board"))
        self.centre("#moves .result")
        self.back()
        self.assert_at("#6-1")
        self.assertTrue(self.is_in_view("#board"))

    def test_the_causes_add_up_and_lead_to_their_examples(self) -> None:
        self.visit(report())
        totals = re.search(r"(\d+) mistakes? and (\d+) blunder", self.text("#report"))
        assert totals
        serious = sum(map(int, totals.groups()))
        self.assertEqual(sum(map(int, self.text("summary b").split())), serious)
        self.assertEqual(self.count(".examples a"), serious)
        self.tap("details:has-text('3... Nf6') summary")
        self.tap("a:has-text('3... Nf6')")
        self.assert_says("3... Nf6??")
        self.back()
        self.assertTrue(self.is_in_view("a:has-text('3... Nf6')"))

    def test_an_example_at_the_foot_of_the_report_shows_its_board(self) -> None:
        self.visit(report())
        self.tap("#report li a", times=2)
        self.assert_says("2... d5??")
        self.assertTrue(self.is_in_view("#board"))

    def test_the_menu_leads_from_the_report_to_the_first_game(self) -> None:
        self.visit(report())
        self.assertTrue(self.is_in_view("#report h2"))
        self.page.focus("#games")
        self.press("ArrowDown", "ArrowDown")
        self.assert_at("#2-0-black")
        self.assertTrue(self.is_in_view("#board"))
        self.assert_says("Bob", "#bottom")
        self.tap("#flip", times=2)
        self.assert_at("#2-0-white")
        self.tap("#open-report", times=2)
        self.assert_at("#report")

    def test_quick_taps_step_on(self) -> None:
        self.visit(page("#2-0"))
        self.tap("#next", times=3)
        self.tap_at(self.square("g4"), times=2)
        self.tap_squares("b4")
        self.assert_at("#2-4")
        tint = "getComputedStyle(document.querySelector('#board'))"
        tint += ".webkitTapHighlightColor"
        self.assertEqual(self.page.evaluate(tint), "rgba(0, 0, 0, 0)")

    def test_a_tap_near_a_dot_of_the_graph_is_meant_for_it(self) -> None:
        for dx, dy in [(3, 0), (-3, 0), (2, -2)]:
            self.visit(page("#6-0"))
            self.centre("#graph")
            x, y = self.centre("#graph [data-ply='84']")
            self.tap_at((x + dx, y + dy))
            self.assert_at("#6-84")
            self.assertTrue(self.is_in_view("#board"))

    def test_a_long_comment_says_that_it_goes_on(self) -> None:
        self.visit(page("#8-4"))
        taps = 0
        while self.page.is_visible("#more") and taps < 40:
            self.tap("#more")
            taps += 1
        self.assertIn(taps, range(1, 40))
        self.assert_at("#8-4")


class OnASmallPhone(WithAMouse):
    size, has_touch = (320, 568), True


class OnAPhone(WithAMouse):
    size, has_touch = (390, 664), True


class OnItsSide(Reader):
    has_touch = True

    def test_the_board_and_the_verdict_show_together(self) -> None:
        for width, height in [(560, 375), (667, 320), (1024, 768)]:
            self.page.set_viewport_size({"width": width, "height": height})
            self.visit(page("#2-6"))
            for part in ["#board", "#verdict", "#choices", "#next"]:
                self.assertTrue(self.is_in_view(part), f"{part} at {width}")
            board = self.page.locator("#board").bounding_box()
            self.assertTrue(board and board["width"] >= 250)
