// What stands around the board. `go` is called with the step that the reader has chosen.

/** @typedef {(step: Step) => void} Go */

const COLOURS = ["White", "Black"];
const JUDGEMENTS = ["inaccuracy", "mistake", "blunder"];
const TURNING_POINTS = 6;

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
  graph.addEventListener("click", (click) => {
    const { left, width } = graph.getBoundingClientRect();
    go(steps[Math.round(((/** @type {MouseEvent} */ (click).clientX - left) / width) * (steps.length - 1))]);
  });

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

/** @param {Step[]} steps @param {number} ply */
function drawGraph(steps, ply) {
  const graph = find("#graph");
  const { width, height } = graph.getBoundingClientRect();
  /** @param {number} ply */
  const x = (ply) => (width * ply) / Math.max(steps.length - 1, 1);
  /** The margin leaves room for the dots. @param {Step} step */
  const y = (step) => height * (0.95 - (0.9 * (step.move.note?.chance ?? 50)) / 100);
  const curve = steps.map((step) => `${x(step.ply)},${y(step)}`).join(" ");
  graph.replaceChildren();
  draw(graph, "polygon", { points: `0,${height} ${curve} ${width},${y(steps[steps.length - 1])} ${width},${height}` });
  draw(graph, "line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 });
  draw(graph, "line", { x1: x(ply), x2: x(ply), y1: 0, y2: height, class: "cursor" });
  for (const step of steps) {
    const kind = step.move.note?.judgement;
    if (kind) draw(graph, "circle", { cx: x(step.ply), cy: y(step), r: 3.5, class: kind });
  }
}

/** @param {Branch} branch @param {Go} go @returns {HTMLElement} */
function branchElement({ line, kind, title, steps }, go) {
  const element = make(`div.line.${kind}`, line.score && make("span.label", `${title} (${line.score})`));
  /** @param {string=} text */
  const comment = (text) => text && element.append(make("span.comment", text), " ");
  comment(line.intro);
  steps.forEach((step, index) => {
    const last = steps[index - 1];
    const isNumbered = step.side === 0 || !last || last.move.comment || last.branches.length > 0;
    step.button = button("move", () => go(step), isNumbered ? step.name : step.move.san);
    element.append(step.button, " ");
    comment(step.move.comment);
    for (const inner of step.branches) element.append(branchElement(inner, go));
  });
  comment(line.afterword);
  return element;
}

/** Two moves to a row, broken wherever something is said. @param {Game} game @param {Step[]} steps @param {Go} go */
function fillMoves(game, steps, go) {
  const list = make("div", game.start.comment && make("div.aside", make("p.comment", game.start.comment)));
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
    if (!note?.judgement && !comment && step.branches.length === 0) continue;
    row = null;
    const aside = list.appendChild(make(`div.aside.after-${note?.judgement ?? "move"}`, note?.judgement && make("p", note.text)));
    if (comment) aside.append(make("p.comment", comment));
    for (const branch of step.branches) aside.append(branchElement(branch, go));
  }
  const unread = game.unread && make("p.comment", `The rest could not be read: ${game.unread}`);
  list.append(make("div.result", make("b", game.result), ` ${game.ending}`, unread));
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

/** @param {(Node | string | false | null | undefined)[]} heading @param {(Node | false | "" | undefined)[]} body @param {HTMLElement[]} choices */
function fillCard(heading, body, choices) {
  find("#verdict").replaceChildren(make("p.heading", ...heading), make("div.body", ...body));
  find("#choices").replaceChildren(...choices);
}

/** @param {Findings} report */
function fillReport({ title, findings, tables, conversion, escapes }) {
  /** @param {string[]} cells @param {number} index */
  const row = (cells, index) => make("tr", ...cells.map((cell, column) => make(index && column ? "td" : "th", cell)));
  const links = escapes.map(({ game, ply, text }) => {
    const link = make("a", text);
    link.setAttribute("href", `#${game}-${ply}`);
    return make("li", link);
  });
  find("#report").replaceChildren(
    make("h2", title),
    make("ul", ...findings.map((finding) => make("li", finding))),
    make("div.tables", ...tables.map((rows) => make("table", ...rows.map(row)))),
    make("p.occasion", "?! inaccuracies, ? mistakes, ?? blunders"),
    make("h2", conversion),
    make("ul", ...links),
  );
}
