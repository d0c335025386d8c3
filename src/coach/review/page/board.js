// Drawing the board, in an SVG of 100 units to a square.

/**
 * @typedef {object} Scene
 * @property {Pieces} pieces
 * @property {boolean} flipped
 * @property {string} moved The squares of the last move.
 * @property {string=} check
 * @property {[squares: string, kind: string][]} arrows
 * @property {string[]=} drawings The file's own arrows and circles: `Gd1h5`, `Rf7`.
 * @property {?string=} selected
 * @property {string[]=} targets
 * @property {[sign: string, kind: string]=} badge Stands by the piece that has moved.
 * @property {string[]=} promotions The pieces to choose from.
 */

const FILES = "abcdefgh";

/** @param {Element} parent @param {string} name @param {Record<string, string | number>} attributes */
function draw(parent, name, attributes) {
  const shape = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, `${value}`);
  return parent.appendChild(shape);
}

/** @param {string} square @param {boolean} flipped */
function corner(square, flipped) {
  const [x, y] = [100 * FILES.indexOf(square[0]), 100 * (8 - Number(square[1]))];
  return flipped ? { x: 700 - x, y: 700 - y } : { x, y };
}

/** Where on the board a pointer is. @param {MouseEvent} event */
function pointOf(event) {
  const { left, top, width } = find("#board").getBoundingClientRect();
  return { x: (800 * (event.clientX - left)) / width, y: (800 * (event.clientY - top)) / width };
}

/** @param {MouseEvent} event @param {boolean} flipped */
function squareAt(event, flipped) {
  const { x, y } = pointOf(event);
  const [file, row] = [x, y].map((units) => Math.floor((flipped ? 800 - units : units) / 100));
  return FILES[file] && FILES[row] ? `${FILES[file]}${8 - row}` : null;
}

/** @param {Element} parent @param {string} piece @param {Record<string, string | number>} place */
function drawPiece(parent, piece, place) {
  const kind = piece.toLowerCase();
  return draw(parent, "use", { ...place, href: `#${kind}`, class: piece === kind ? "black" : "white" });
}

/** @param {Element} board @param {Scene} scene */
function drawSquares(board, { flipped, moved, check, selected }) {
  /** @param {string} square @param {string} kind */
  const fill = (square, kind) => draw(board, "rect", { ...corner(square, flipped), width: 100, height: 100, class: kind });
  for (let index = 0; index < 64; index++) {
    const [file, rank] = [index % 8, index >> 3];
    fill(`${FILES[file]}${rank + 1}`, (file + rank) % 2 ? "light" : "dark");
  }
  for (const square of moved.match(/../g) ?? []) fill(square, "moved");
  if (check) fill(check, "check");
  if (selected) fill(selected, "selected");
  [...FILES].forEach((file, index) => {
    const { x, y } = corner(`${file}${index + 1}`, flipped);
    draw(board, "text", { x: x + 84, y: 795, class: "coordinate" }).textContent = file;
    draw(board, "text", { x: 3, y: y + 21, class: "coordinate" }).textContent = `${index + 1}`;
  });
}

/** @param {Element} board @param {string} squares @param {string} kind @param {boolean} flipped */
function drawArrow(board, squares, kind, flipped) {
  const [from, to] = (squares.match(/../g) ?? []).map((square) => corner(square, flipped));
  if (!to) return;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const [tip, neck] = [Math.hypot(dx, dy) - 8, Math.hypot(dx, dy) - 48];
  draw(board, "path", {
    d: `M22-8H${neck}V-23L${tip} 0L${neck} 23V8H22z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
    class: `arrow ${kind}`,
    "data-squares": squares,
  });
}

/** @param {Element} board @param {string} drawing @param {boolean} flipped */
function drawImported(board, drawing, flipped) {
  const [kind, from, to] = [`imported ${drawing[0]}`, drawing.slice(1, 3), drawing.slice(3)];
  const { x, y } = corner(from, flipped);
  if (to && to !== from) drawArrow(board, from + to, kind, flipped);
  else draw(board, "circle", { cx: x + 50, cy: y + 50, r: 45, class: kind, "data-squares": from });
}

/** @param {Scene} scene */
function drawBoard(scene) {
  const board = find("#board");
  const { pieces, flipped, moved, arrows, drawings = [], targets = [], badge, promotions = [] } = scene;
  board.replaceChildren();
  drawSquares(board, scene);
  for (const [square, piece] of Object.entries(pieces)) {
    if (piece !== ".") drawPiece(board, piece, { ...corner(square, flipped), "data-square": square });
  }
  for (const square of targets) {
    const { x, y } = corner(square, flipped);
    const isTaken = (pieces[square] ?? ".") !== ".";
    draw(board, "circle", { cx: x + 50, cy: y + 50, r: isTaken ? 44 : 14, class: isTaken ? "victim" : "target" });
  }
  for (const [squares, kind] of arrows) drawArrow(board, squares, kind, flipped);
  for (const drawing of drawings) drawImported(board, drawing, flipped);
  if (badge && moved) {
    const { x, y } = corner(moved.slice(2), flipped);
    const [cx, cy] = [Math.min(x + 88, 778), Math.max(y + 12, 22)];
    draw(board, "circle", { cx, cy, r: 21, class: `badge ${badge[1]}` });
    draw(board, "text", { x: cx, y: cy + 9, class: "sign" }).textContent = badge[0];
  }
  if (promotions.length > 0) draw(board, "rect", { width: 800, height: 800, class: "veil" });
  promotions.forEach((piece, index) => {
    draw(board, "circle", { cx: 250 + 100 * index, cy: 400, r: 49, class: "light" });
    drawPiece(board, piece, { x: 200 + 100 * index, y: 348 });
  });
}

/** Which of the pieces offered for a promotion a pointer is on. @param {MouseEvent} event */
function promotionAt(event) {
  const { x, y } = pointOf(event);
  return Math.abs(y - 400) < 60 ? Math.floor(x / 100) - 2 : -1;
}
