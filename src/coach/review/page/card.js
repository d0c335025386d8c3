// The card by the board: what is said of the position, over four buttons that never move.

/**
 * @typedef {object} Choice
 * @property {string} kind Its classes.
 * @property {string} label
 * @property {string=} detail A second line.
 * @property {(() => void) | false} action Without one, the button is dimmed.
 * @property {boolean=} isCurrent Whether what it leads to is shown.
 * @property {number=} places How many of the four places it takes.
 */
/** @typedef {Node | string | false | null | undefined} Part */

/**
 * The buttons are kept and relabelled, so that one that has the focus keeps it.
 * @param {Part[]} heading @param {Part[]} body @param {(Choice | false | undefined)[]} choices
 */
function fillCard(heading, body, choices) {
  find("#verdict .heading").replaceChildren(...make("p", ...heading).childNodes);
  find("#verdict .body").replaceChildren(...make("div", ...body).childNodes);
  find("#verdict .body").scrollTop = 0;
  markMore();
  find("#choices").querySelectorAll("button").forEach((slot, index) => {
    const choice = choices[index];
    slot.hidden = !choice;
    slot.className = choice ? choice.kind : "";
    if (!choice) return;
    slot.replaceChildren(choice.label, ...(choice.detail ? [" ", make("small", choice.detail)] : []));
    slot.onclick = choice.action || null;
    slot.style.gridColumn = `${index + 1} / span ${choice.places ?? 1}`;
    slot.setAttribute("aria-disabled", `${!choice.action}`);
    if (choice.isCurrent) slot.setAttribute("aria-pressed", "true");
    else slot.removeAttribute("aria-pressed");
  });
}

/** Phones show no scroll bar, so a text that goes on says so. */
function markMore() {
  const { scrollTop, clientHeight, scrollHeight } = find("#verdict .body");
  find("#more").hidden = scrollTop + clientHeight >= scrollHeight - 2;
}

/** @param {Page} page */
function describeMove(page) {
  const { step, game, steps } = page;
  const { branch, move: { note, comment = [], drawings } } = step;
  const kind = note?.judgement;
  const remarks = [(step.ply === 1 && branch?.line.intro) || [], comment, (!step.next && branch?.line.afterword) || []].flat();
  if (drawings) remarks.push("(The dashed marks on the board.)");
  const better = page.hint?.move.san;
  const ahead = better && `Next came ${step.next?.name} The green arrow shows ${better}, which was better.`;
  const text = branch ? lineWords(step, branch) : step.previous ? note?.text : game.opening;
  const paragraph = (/** @type {string} */ tag, /** @type {Part} */ words) => words && make(tag, words);
  /** @type {Choice | false} */
  const invitation = !step.previous && steps.some((step) => step.move.note?.puzzle) &&
    { kind: "primary learn", label: "Learn from your mistakes", action: () => page.learn(), places: 4 };
  fillCard(
    [make(`strong.${kind ?? ""}`, step.name), kind && make(`span.tag.${kind}`, kind), make("span.score", scoreOf(step))],
    [
      paragraph("p.notice", page.notice),
      paragraph("p", text),
      paragraph("p.ahead", !step.next && !branch && `${game.ending}.`),
      quote(game, remarks),
      paragraph("p.ahead", ahead),
    ],
    invitation ? [invitation] : moveChoices(page),
  );
}

/** A side line was searched only at its start, so later moves have no score but a mate's. @param {Step} step */
function scoreOf({ move, branch, ply }) {
  return move.note?.score ?? move.score ?? (ply === 1 && branch?.line.score);
}

/** @param {Step} step @param {Branch} branch */
function lineWords(step, { kind, owner, steps }) {
  const what = { better: "The better line, instead of", refutation: "The refutation of" }[kind] ?? "The file's variation, instead of";
  return `${what} ${owner.name} – ${step.next ? `step ${step.ply} of ${steps.length}` : "the line ends here"}.`;
}

/** A move's side lines keep their buttons while one of them is played. @param {Page} page */
function moveChoices(page) {
  const { step } = page;
  const { branch } = step;
  const owner = branch?.owner ?? step;
  /** @param {Branch=} line @returns {Choice | undefined} */
  const enter = (line) => line && {
    kind: line.kind,
    label: line.title,
    detail: line.steps[0].move.san,
    action: () => page.go(line.steps[0], "push"),
    isCurrent: line === branch,
  };
  const siblings = owner.variations;
  const variation = step.variations[0] ?? siblings[(siblings.findIndex((line) => line === branch) + 1) % siblings.length];
  const exit = branch
    ? { kind: "leave", label: "Leave", detail: "the line", action: () => page.leave() }
    : step.move.note?.puzzle && { kind: "retry", label: "Retry", action: () => page.attempt(step, step.side) };
  return [enter(owner.branchAt("b")), enter(owner.branchAt("r")), enter(variation), exit];
}

/** @param {Page} page @param {Exercise} exercise */
function describeExercise(page, exercise) {
  const { mistake, tried, isOver } = exercise;
  const { step } = page;
  const all = page.mistakesOf(mistake.side);
  const place = all.indexOf(mistake) + 1;
  const mark = tried && (tried.good ? make("span.tag.better", "solved") : make("span.tag.blunder", "not yet"));
  const isLast = isOver && place === all.length;
  const heading = make("strong", `Mistake ${place} of ${all.length}`);
  const toBestLine = () => page.go(mistake.branchAt("b")?.steps[0], "push", true);
  /** @type {Choice[]} */
  const choices = [
    isOver
      ? { kind: "better", label: "Best line", action: toBestLine, isCurrent: Boolean(step.branch) }
      : { kind: `again ${tried ? "primary" : ""}`, label: "Try again", action: Boolean(tried) && (() => exercise.show(null)) },
    { kind: "reveal", label: "Solution", action: !isOver && (() => exercise.reveal()) },
    { kind: `onward ${isOver ? "primary" : ""}`, ...page.onward(mistake, isOver ? "Next" : "Skip") },
    { kind: "leave", label: "Close", action: () => page.leave() },
  ];
  if (step.branch) {
    fillCard([heading, step.name, make("span.score", scoreOf(step))], [make("p", lineWords(step, step.branch))], choices);
  } else {
    const farewell = isLast && make("p.ahead", `That was ${COLOURS[mistake.side]}'s last one in this game.`);
    fillCard([heading, mark], [make("p", exercise.words()), farewell], choices);
  }
}
