"""A reader of the HTML review, who has Chromium and a mouse or a finger.

The input is the browser's own, so it scrolls, hits and misses as a person's does.
"""

import atexit
import functools
import itertools
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

Point = tuple[float, float]
Phase = Literal["down", "move", "up"]

VISITS = itertools.count()
FOLDER = tempfile.TemporaryDirectory()

# Whether an element is whole on the screen, with nothing over its corners.
IS_IN_VIEW = """(element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
  return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@functools.cache
def browser() -> Browser:
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on the PATH"
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=chromium)


@functools.cache
def review(games: str, *flags: str) -> str:
    """The address of the review of some games, by the program that $JADOUBE names."""
    path = Path(tempfile.mkdtemp(dir=FOLDER.name)) / "review.html"
    command = [os.environ["JADOUBE"], "analyse", "-", "--depth", "4", "--hash", "2"]
    command += ["-o", str(path), *flags]
    ran = subprocess.run(
        command, input=games.encode(), capture_output=True, check=False
    )
    assert path.exists(), ran.stderr
    return path.as_uri()


class Reader(unittest.TestCase):
    size = (1280, 720)
    has_touch = False

    page: Page
    input: CDPSession
    # Events carry our own time, so a double tap is one however slow the machine.
    clock = time.time() + 3600

    @classmethod
    def setUpClass(cls) -> None:
        cls.page = browser().new_page(
            viewport={"width": cls.size[0], "height": cls.size[1]},
            has_touch=cls.has_touch,
            is_mobile=cls.has_touch,
        )
        cls.addClassCleanup(cls.page.close)
        # How long a wait counts as a hang. It is long so that a loaded machine passes.
        cls.page.set_default_timeout(120_000)
        cls.input = cls.page.context.new_cdp_session(cls.page)

    def setUp(self) -> None:
        errors: list[str] = []
        self.page.on("pageerror", lambda error: errors.append(error.message))
        self.addCleanup(self.assertEqual, errors, [])

    def visit(self, address: str) -> None:
        """A new query makes the browser load the page afresh."""
        path, mark, place = address.partition("#")
        self.page.goto(f"{path}?{next(VISITS)}{mark}{place}")

    def settle(self) -> None:
        self.page.evaluate(NEXT_FRAME)

    def send(self, phase: Phase, point: Point, clicks: int = 1) -> None:
        Reader.clock += 0.03
        place = {"x": point[0], "y": point[1]}
        if self.has_touch:
            kind = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[phase]
            fingers = [] if phase == "up" else [place]
            touch = {"type": kind, "touchPoints": fingers, "timestamp": Reader.clock}
            self.input.send("Input.dispatchTouchEvent", touch)
        else:
            kind = {"down": "Pressed", "move": "Moved", "up": "Released"}[phase]
            mouse = {"type": f"mouse{kind}", "button": "left", "clickCount": clicks}
            mouse |= {**place, "timestamp": Reader.clock}
            self.input.send("Input.dispatchMouseEvent", mouse)

    def tap_at(self, point: Point, times: int = 1) -> None:
        Reader.clock += 1
        for clicks in range(1, times + 1):
            self.send("down", point, clicks)
            self.send("up", point, clicks)
            Reader.clock += 0.1
            self.settle()

    def centre(self, selector: str) -> Point:
        """Scrolls to the first match, as a reader must."""
        element = self.page.locator(selector).first
        element.evaluate("(it) => it.scrollIntoView({block: 'nearest'})")
        self.settle()
        box = element.bounding_box()
        assert box, f"{selector} is hidden"
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def tap(self, selector: str, times: int = 1) -> None:
        self.tap_at(self.centre(selector), times)

    def square(self, name: str) -> Point:
        box = self.page.locator("#board").bounding_box()
        assert box
        x, y = "abcdefgh".index(name[0]) + 0.5, 8.5 - int(name[1])
        if self.count("#bottom .black"):
            x, y = 8 - x, 8 - y
        return box["x"] + x * box["width"] / 8, box["y"] + y * box["height"] / 8

    def tap_squares(self, *names: str) -> None:
        for name in names:
            self.tap_at(self.square(name))

    def drag(self, start: str, end: str) -> None:
        (x, y), (end_x, end_y) = self.square(start), self.square(end)
        Reader.clock += 1
        self.send("down", (x, y))
        for share in (0.5, 1, 1):
            self.send("move", (x + share * (end_x - x), y + share * (end_y - y)))
        Reader.clock += 0.2
        self.send("up", (end_x, end_y))
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def back(self) -> None:
        self.page.go_back()
        self.settle()

    def count(self, selector: str) -> int:
        return self.page.locator(selector).count()

    def text(self, selector: str) -> str:
        return " ".join(self.page.locator(selector).all_text_contents())

    def drawn(self, selector: str) -> list[str | None]:
        """The squares of some arrows or circles."""
        shapes = self.page.locator(f"#board {selector}").all()
        return [shape.get_attribute("data-squares") for shape in shapes]

    def is_in_view(self, selector: str) -> bool:
        return bool(self.page.locator(selector).first.evaluate(IS_IN_VIEW))

    def assert_at(self, address: str) -> None:
        self.assertEqual(self.page.evaluate("location.hash"), address)

    def assert_says(self, words: str, selector: str = "#verdict") -> None:
        self.assertIn(words, self.text(selector))
