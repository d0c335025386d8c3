// Each game is a <template> whose moves are buttons that carry the board after them.
"use strict";

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const games = findAll("template");

let steps = []; // the start position, then the button of each move played
let current; // one of `steps`, or a button in a better line
let flipped = false;

function draw(parent, name, attributes) {
  const shape = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  return parent.appendChild(shape);
}

function corner(file, rank) {
  return flipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

// The corners of the squares in a text such as "e2e4".
function corners(squares = "") {
  const names = squares.match(/[a-h][1-8]/g) ?? [];
  return names.map(([file, rank]) => corner("abcdefgh".indexOf(file), rank - 1));
}

function drawSquares(board, played) {
  const size = { width: 100, height: 100 };
  for (let square = 0; square < 64; square++) {
    const [file, rank] = [square % 8, square >> 3];
    draw(board, "rect", { ...corner(file, rank), ...size, class: (file + rank) % 2 ? "light" : "dark" });
  }
  for (const at of corners(played)) draw(board, "rect", { ...at, ...size, class: "moved" });
  for (let line = 0; line < 8; line++) {
    const { x, y } = corner(line, line);
    draw(board, "text", { x: x + 85, y: 795, class: "coordinate" }).textContent = "abcdefgh"[line];
    draw(board, "text", { x: 3, y: y + 19, class: "coordinate" }).textContent = line + 1;
  }
}

function drawPieces(board, placement) {
  const squares = placement.replace(/\d/g, (count) => " ".repeat(count)).replaceAll("/", "");
  [...squares].forEach((piece, index) => {
    if (piece === " ") return;
    const kind = piece.toLowerCase();
    const at = corner(index % 8, 7 - (index >> 3));
    draw(board, "use", { ...at, href: `#${kind}`, class: piece === kind ? "black" : "white" });
  });
}

function drawArrow(board, [from, to]) {
  if (!to) return;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const shaft = 1 - 33 / Math.hypot(dx, dy); // the head takes the rest
  const [x1, y1] = [from.x + 50, from.y + 50];
  draw(board, "line", { x1, y1, x2: x1 + dx * shaft, y2: y1 + dy * shaft, class: "arrow" });
}

function drawGraph() {
  const graph = find(".graph");
  const { width, height } = graph.getBoundingClientRect();
  const x = (ply) => (width * ply) / Math.max(steps.length - 1, 1);
  const y = (step) => height * (0.96 - (0.92 * step.dataset.chance) / 100); // room for the dots
  const curve = steps.map((step, ply) => `${x(ply)},${y(step)}`);
  const cursor = x(ply());
  graph.replaceChildren();
  draw(graph, "polygon", { points: `0,${height} ${curve.join(" ")} ${width},${y(steps.at(-1))} ${width},${height}` });
  draw(graph, "line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 });
  draw(graph, "line", { x1: cursor, x2: cursor, y1: 0, y2: height, class: "cursor" });
  steps.forEach((step, ply) => {
    if (step.classList.length > 1) draw(graph, "circle", { cx: x(ply), cy: y(step), r: 4, class: step.className });
  });
}

const betterLine = () => current.closest(".better");

// Within a better line, this is the ply of the move that it replaces.
const ply = () => steps.indexOf(betterLine()?.previousElementSibling ?? current);

function describe() {
  const { name = "Start", score, verdict = "" } = steps[ply()].dataset;
  const title = document.createElement("strong");
  title.textContent = betterLine() ? current.textContent : name;
  title.className = current.className;
  find("#verdict").replaceChildren(title, betterLine() ? ` in the line better than ${name}` : ` (${score}) ${verdict}`);
}

function show(step) {
  if (!step) return;
  current?.removeAttribute("aria-current");
  current = step;
  current.setAttribute("aria-current", "true");
  const board = find("#board");
  board.replaceChildren();
  drawSquares(board, step.dataset.played);
  drawPieces(board, step.dataset.board);
  drawArrow(board, corners(step.dataset.better));
  drawGraph();
  describe();
  // Only the list scrolls: on a phone, scrolling the page would take the board away.
  const list = find(".moves");
  list.scrollTop = step.offsetTop - list.clientHeight / 2;
}

function openGame(index) {
  find("#game").replaceChildren(games[index].content.cloneNode(true));
  find("#games").selectedIndex = index;
  document.title = games[index].dataset.title;
  steps = [games[index], ...findAll(".moves .played")];
  show(steps[0]);
}

const actions = {
  first: () => show(steps[0]),
  last: () => show(steps.at(-1)),
  back: () => show((betterLine() && current.previousElementSibling) || steps[ply() - 1]),
  next: () => show(betterLine() ? current.nextElementSibling : steps[ply() + 1]),
  flip: () => {
    flipped = !flipped;
    show(current);
  },
};
const keys = { Home: "first", End: "last", ArrowLeft: "back", ArrowRight: "next", f: "flip", F: "flip" };

// How far across an element a click fell, from 0 to 1.
function across(element, click) {
  const { left, width } = element.getBoundingClientRect();
  return (click.clientX - left) / width;
}

function onGameClick(click) {
  const [button, graph] = [click.target.closest("button"), click.target.closest(".graph")];
  if (graph) show(steps[Math.round(across(graph, click) * (steps.length - 1))]);
  if (button) show(steps[button.dataset.ply] ?? button);
  if (button) find("#board").scrollIntoView({ block: "nearest" });
}

function onKey(press) {
  if (!keys[press.key] || press.altKey || press.ctrlKey || press.metaKey) return;
  press.preventDefault();
  actions[keys[press.key]]();
}

if (games.length > 0) {
  for (const game of games) find("#games").add(new Option(game.dataset.title));
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = action;
  find("#games").onchange = (change) => openGame(change.target.selectedIndex);
  find("#board").onclick = (click) => actions[across(find("#board"), click) < 0.5 ? "back" : "next"]();
  find("#game").onclick = onGameClick;
  addEventListener("keydown", onKey);
  addEventListener("resize", drawGraph);
  // A link may name a game and a ply: review.html#2-31.
  const [game, start] = location.hash.slice(1).split("-").map(Number);
  openGame(games[game - 1] ? game - 1 : 0);
  show(steps[start]);
}
