// Keys, clicks and touches.

/** A second tap within so many milliseconds and pixels makes a double tap. */
const DOUBLE_TAP = { time: 500, distance: 30 };

/**
 * A tap may bring something else under the finger, which the second half of a double tap must not
 * press. So that half counts only on the board and the stepping buttons, and only if the first
 * half was there too.
 */
function ignoreDoubleTaps() {
  /** @type {?PointerEvent} */
  let last = null;
  /** @type {?Element} */
  let lastControl = null;
  let isIgnored = false;
  addEventListener("pointerdown", (press) => {
    const control = /** @type {Element} */ (press.target).closest("#board, #more, nav button:not(#flip)");
    const isSecond = last !== null && press.timeStamp - last.timeStamp < DOUBLE_TAP.time &&
      Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY) < DOUBLE_TAP.distance;
    isIgnored = isSecond && (!control || control !== lastControl);
    if (isIgnored) press.stopPropagation();
    else lastControl = control;
  }, true);
  addEventListener("pointerup", (release) => isIgnored || (last = release), true);
  addEventListener("click", (click) => {
    // A click by a key has no `detail`.
    if (!isIgnored || click.detail === 0) return;
    click.stopPropagation();
    click.preventDefault();
  }, true);
}

/** @param {Page} page */
function listen(page) {
  ignoreDoubleTaps();
  /** @param {string} id */
  const stepTo = (id) => () => page.go(page.neighbours[id], "replace", Boolean(page.exercise));
  /** @type {Record<string, () => void>} */
  const actions = {
    ...Object.fromEntries(Object.keys(page.neighbours).map((id) => [id, stepTo(id)])),
    flip: () => ((page.flipped = !page.flipped), page.record("replace")),
    "open-report": () => page.showReport(!page.isReporting),
    more: () => find("#verdict .body").scrollBy(0, 0.7 * find("#verdict .body").clientHeight),
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = action;
  const { first, back, next, last, flip } = actions;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = { Home: first, ArrowLeft: back, ArrowRight: next, End: last, f: flip, F: flip, Escape: () => page.leave() };
  addEventListener("keydown", (press) => {
    const action = keys[press.key];
    if (!action || page.isReporting || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    action();
  });

  const menu = /** @type {HTMLSelectElement} */ (find("#games"));
  menu.onchange = () => {
    // In the menu, Up and Down would go on changing the game.
    menu.blur();
    if (menu.value === "report") return page.showReport(true);
    page.open(page.games[Number(menu.value)]);
    page.go(page.steps[0], "push");
    find("#card").focus({ preventScroll: true });
  };
  find("#verdict .body").onscroll = markMore;
  find("#board").onclick = (click) => page.isTrying || (pointOf(click).x < 400 ? back : next)();
  find("#board").onpointerdown = (event) => event.button === 0 && event.isPrimary && page.exercise?.press(event, page.flipped);
  addEventListener("pointermove", (event) => event.isPrimary && page.exercise?.pull(event));
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(end, (event) => event.isPrimary && page.exercise?.release(event, page.flipped));
  }
  addEventListener("hashchange", () => page.follow());
  addEventListener("resize", () => (drawGraph(page.steps, page.step.trunk.ply), markMore()));
}
