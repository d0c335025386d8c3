"""Learning from one's mistakes, with a mouse and under a thumb."""

from games import page, report
from reader import Reader


class WithAMouse(Reader):
    def test_a_run_takes_each_side_once_and_then_the_next_game(self) -> None:
        self.visit(page("#4-0"))
        self.tap("#choices .learn")
        for address in ["#4-1-try", "#4-3-try", "#4-2-try-black"]:
            self.assert_at(address)
            self.tap(".onward")
        self.assert_at("#4-4-try-black")
        self.page.reload()
        self.assert_says("Next game", ".onward")
        self.tap(".onward")
        self.assert_at("#5-1-try")
        self.back()
        self.assert_at("#4-4-try-black")
        self.assert_says("Mistake 2 of 2")

    def test_the_last_run_ends(self) -> None:
        self.visit(page("#8-4-try-black"))
        for _ in range(2):
            self.tap(".onward")
        self.assert_says("Finish", ".onward")
        self.tap(".onward")
        self.assert_at("#8-3")

    def test_a_student_gets_only_their_own_mistakes(self) -> None:
        self.visit(report("#4-4-try"))
        self.tap(".onward")
        self.assert_at("#5-1-try")

    def test_the_answer_is_hidden(self) -> None:
        self.visit(page("#4-1-try"))
        self.press("ArrowRight", "End")
        self.tap_squares("g2", "g5")
        self.assert_at("#4-1-try")
        self.assertNotIn("Rb8", self.page.inner_text("main"))
        self.assertEqual(self.count(".arrow.best, #verdict .tag"), 0)
        self.drag("d2", "d3")
        self.assert_says("That is the move of the game.")
        self.assertNotIn("Rb8", self.page.inner_text("main"))

    def test_a_refusal_and_a_success_say_why(self) -> None:
        self.visit(page("#4-1-try"))
        self.drag("b7", "d7")
        self.assert_says("not yet")
        self.assert_says("Ra1#")
        self.assertEqual(self.drawn(".threat"), ["a2a1"])
        # The rook stands on d7, and the move is Rb8.
        self.drag("d7", "b8")
        self.assert_says("Yes: Rb8# is best. In the game, d3 ")
        self.assertEqual(self.drawn(".threat"), [])

    def test_moves_are_made_by_taps_too(self) -> None:
        self.visit(page("#4-2-try-black"))
        self.tap_squares("a2", "b2")
        self.assertEqual(self.drawn(".threat"), ["b7b8"])
        self.tap_squares("d7", "d5")
        self.assert_says("not yet")
        self.assertEqual(self.count("[data-square=a2], [data-square=d5]"), 2)
        self.tap_squares("a2", "a1")
        self.assert_says("solved")

    def test_a_promotion_is_chosen(self) -> None:
        for choice, move in [("c4", "b8=Q#"), ("e4", "b8=R#")]:
            self.visit(page("#5-1-try"))
            self.drag("b7", "b8")
            self.tap_squares(choice)
            self.assert_says(f"Yes: {move}")

    def test_a_double_tap_counts_once(self) -> None:
        self.visit(page("#4-1"))
        self.tap("#choices .better", times=2)
        self.assert_at("#4-1-b1")
        self.tap("#choices .leave", times=2)
        self.assert_at("#4-1")
        self.tap(".retry", times=2)
        self.drag("b7", "d7")
        self.tap(".again", times=2)
        self.assert_says("Find a better move")
        self.tap(".reveal", times=2)
        self.assert_at("#4-1-try")
        self.assertEqual(self.drawn(".best"), ["b7b8"])
        self.tap(".onward", times=2)
        self.assert_at("#4-3-try")
        self.assert_says("Find a better move")

    def test_the_buttons_stay_where_they_are(self) -> None:
        self.visit(page("#4-1-try"))
        buttons = [".reveal", ".onward", ".leave", "#next"]
        places = [self.centre(button) for button in buttons]
        for start, end in [("b7", "d7"), ("d7", "b8")]:
            self.drag(start, end)
            self.assertEqual([self.centre(button) for button in buttons], places)

    def test_the_run_goes_on_from_the_best_line(self) -> None:
        self.visit(page("#4-1-try"))
        self.tap(".reveal")
        self.tap("#choices .better")
        self.assert_at("#4-1-b1-try")
        self.tap(".onward")
        self.assert_says("Mistake 2 of 2")
        self.back()
        self.assert_says("the line ends here")
        self.tap(".leave")
        self.assert_at("#4-1")


class OnASmallPhone(WithAMouse):
    size, has_touch = (320, 568), True


class OnAPhone(WithAMouse):
    size, has_touch = (390, 664), True
