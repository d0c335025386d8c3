// What stands around the board. `go` is called with the step that the reader has chosen.

/** @typedef {(step: Step) => void} Go */

const COLOURS = ["White", "Black"];
const JUDGEMENTS = ["inaccuracy", "mistake", "blunder"];
const TURNING_POINTS = 6;
/** A tap within so many pixels of a dot of the graph is meant for it. */
const DOT_REACH = 12;

/** @param {Game} game */
function titleOf({ sides, result }) {
  return `${sides[0].name} – ${sides[1].name}, ${result}`;
}

/** @param {Game} game @param {Step[]} steps @param {Go} go @param {() => void} learn */
function fillAbout(game, steps, go, learn) {
  /** @param {string} label @param {(side: Side) => string | number} value */
  const row = (label, value, kind = "") =>
    make("tr", make(`th.${kind}`, label), ...game.sides.map((side) => make("td", `${value(side)}`)));
  const counts = ["Inaccuracies", "Mistakes", "Blunders"].map((label, index) =>
    row(label, (side) => side.counts[index], JUDGEMENTS[index]));
  const heads = make("tr", make("td"), ...COLOURS.map((colour) => make("th", colour)));

  const graph = document.createElementNS(find("#board").namespaceURI, "svg");
  graph.id = "graph";
  graph.setAttribute("role", "img");
  graph.setAttribute("aria-label", "White's winning chances, move by move");
  graph.addEventListener("click", (click) => go(stepInGraph(steps, /** @type {MouseEvent} */ (click))));

  /** @param {Step} step */
  const loss = (step) => step.move.note?.loss ?? 0;
  const worst = steps.filter((step) => step.move.note?.judgement).sort((one, other) => loss(other) - loss(one));
  const turns = worst.slice(0, TURNING_POINTS).sort((one, other) => one.ply - other.ply).map((step) =>
    button(step.move.note?.judgement ?? "", () => go(step), step.name, make("small", ` −${loss(step)}%`)));

  find("#about").replaceChildren(make(
    "div",
    make("h2", `${game.sides[0].name} – ${game.sides[1].name}`),
    make("p.ending", make("b", game.result), ` ${game.ending}`),
    game.opening && make("p.opening", game.opening),
    game.occasion && make("p.occasion", game.occasion),
    steps.some((step) => step.move.note?.puzzle) && button("primary.learn", learn, "Learn from your mistakes"),
    make("table", heads, row("Accuracy", (side) => side.accuracy), ...counts),
    make("div.telling", graph, turns.length > 0 && make("h3", "Turning points"), make("div.turns", ...turns)),
  ));
}

/** Where each step is in the graph. The margins leave room for the dots. @param {Step[]} steps */
function graphPoints(steps) {
  const { width, height } = find("#graph").getBoundingClientRect();
  return steps.map((step) => ({
    step,
    x: ((width - 8) * step.ply) / Math.max(steps.length - 1, 1),
    y: height * (0.95 - (0.9 * (step.move.note?.chance ?? 50)) / 100),
  }));
}

/** The dot that a click is near, or else the move that it is over. @param {Step[]} steps @param {MouseEvent} click */
function stepInGraph(steps, { clientX, clientY }) {
  const { left, top } = find("#graph").getBoundingClientRect();
  const [first] = graphPoints(steps).map(({ step, x, y }) => {
    const [dx, dy] = [clientX - left - x, clientY - top - y];
    const isHit = Boolean(step.move.note?.judgement) && Math.hypot(dx, dy) <= DOT_REACH;
    return { step, distance: isHit ? Math.hypot(dx, dy) : DOT_REACH + Math.abs(dx) };
  }).sort((one, other) => one.distance - other.distance);
  return first.step;
}

/** @param {Step[]} steps @param {number} ply */
function drawGraph(steps, ply) {
  const graph = find("#graph");
  const { width, height } = graph.getBoundingClientRect();
  const points = graphPoints(steps);
  const curve = points.map(({ x, y }) => `${x},${y}`).join(" ");
  graph.replaceChildren();
  draw(graph, "polygon", { points: `0,${height} ${curve} ${width},${points.at(-1)?.y} ${width},${height}` });
  draw(graph, "line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 });
  draw(graph, "line", { x1: points[ply].x, x2: points[ply].x, y1: 0, y2: height, class: "cursor" });
  for (const { step, x, y } of points) {
    const kind = step.move.note?.judgement;
    if (kind) draw(graph, "circle", { cx: x, cy: y, r: 3.5, class: kind, "data-ply": step.ply });
  }
}

/**
 * What the file itself says, in a box that names its source.
 * @param {Game} game @param {string[]} paragraphs @param {HTMLElement[]} lines
 */
function quote(game, paragraphs, lines = []) {
  if (paragraphs.length + lines.length === 0) return null;
  const source = make("span.source", `From ${game.annotator ?? "the file"}: `);
  const [first, ...rest] = paragraphs.map((text) => make("span.comment", text));
  const box = make("div.quote", make("p", source, first));
  // There may be more of them than a call can take.
  for (const part of [...rest.map((text) => make("p", text)), ...lines]) box.append(part);
  return box;
}

/** @param {Branch} branch @param {Go} go @returns {HTMLElement} */
function branchElement({ line, kind, title, steps }, go) {
  const element = make(`div.line.${kind}`, line.score && make("span.label", `${title} (${line.score})`));
  /** @param {string[]} paragraphs */
  const comment = (paragraphs = []) => paragraphs.length > 0 && element.append(make("span.comment", paragraphs.join("\n")), " ");
  comment(line.intro);
  steps.forEach((step, index) => {
    const last = steps[index - 1];
    const isNumbered = step.side === 0 || !last || last.move.comment || last.branches.length > 0;
    step.button = button("move", () => go(step), isNumbered ? step.name : step.move.san);
    element.append(step.button, " ");
    comment(step.move.comment);
    for (const inner of step.branches) element.append(branchElement(inner, go));
  });
  if (line.unread) comment([`Could not be read: ${line.unread}`]);
  comment(line.afterword);
  return element;
}

/** Two moves to a row, broken wherever something is said. @param {Game} game @param {Step[]} steps @param {Go} go */
function fillMoves(game, steps, go) {
  const list = make("div", quote(game, game.start.comment ?? []));
  /** @type {?HTMLElement} */
  let row = null;
  for (const step of steps.slice(1)) {
    const { number, san, note, comment } = step.move;
    if (!row || step.side === 0) {
      row = list.appendChild(make("div.row", make("span.number", number.replace(/\.+$/, ""))));
      if (step.side === 1) row.append(make("span.gap", "…"));
    }
    step.button = button(`move.${note?.judgement ?? ""}`, () => go(step), san, make("small", note?.score.replace("checkmate", "")));
    row.append(step.button);
    const [ours, theirs] = [false, true].map((isTheirs) =>
      step.branches.filter(({ kind }) => (kind === "variation") === isTheirs).map((branch) => branchElement(branch, go)));
    const verdict = note?.judgement && make(`div.aside.after-${note.judgement}`, make("p", note.text), ...ours);
    for (const said of [verdict, quote(game, comment ?? [], theirs)]) {
      if (!said) continue;
      list.append(said);
      row = null;
    }
  }
  const unread = game.unread && make("p.comment", `The rest could not be read: ${game.unread}`);
  const omitted = game.omitted > 0 && make("p.comment", `The page has no room for ${game.omitted} of the file's variations.`);
  list.append(make("div.result", make("b", game.result), ` ${game.ending}`, unread, omitted));
  find("#moves").replaceChildren(list);
  find("#moves").scrollTop = 0;
}

/** Only the list scrolls, and only when the move is out of view. @param {Step} step */
function markInList(step) {
  const list = find("#moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  step.button?.setAttribute("aria-current", "true");
  const top = step.button?.offsetTop ?? 0;
  const bottom = top + (step.button?.offsetHeight ?? 0);
  if (top < list.scrollTop || bottom > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 3;
}

/** The names, ratings and clocks. @param {Game} game @param {Step} step @param {boolean} flipped */
function fillPlayers(game, step, flipped) {
  game.sides.forEach(({ name, rating }, side) => {
    /** @type {?Step} */
    let timed = step.trunk;
    while (timed && !(timed.move.note?.clock && (timed.side === side || !timed.previous))) timed = timed.previous;
    const clock = timed?.move.note?.clock;
    const isToMove = step.previous ? step.side !== side : step.next?.side === side;
    find(side === Number(flipped) ? "#bottom" : "#top").replaceChildren(
      make(`span.disc.${COLOURS[side].toLowerCase()}`),
      make("b", name),
      make("span.rating", rating),
      make(`span.clock.${clock && isToMove ? "running" : ""}`, clock),
    );
  });
}
