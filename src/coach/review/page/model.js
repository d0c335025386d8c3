// The data that `model.rs` writes, and the tree of positions made from it.

/**
 * @typedef {{name: string, rating: ?string, accuracy: string, counts: number[]}} Side
 * @typedef {{san: string, squares: string, rook?: string, changes: string, check?: string,
 *   good: boolean, reply: ?string, reason: ?string}} PuzzleMove
 * @typedef {{score: string, chance: number, clock: ?string, text: string, why?: string,
 *   judgement?: string, loss: number, puzzle?: PuzzleMove[]}} Note
 * @typedef {{key: string, score: ?string, intro: string[], moves: Move[], unread: ?string,
 *   afterword: string[]}} Line
 * @typedef {{number: string, san: string, squares: string, changes: string, check?: string,
 *   score?: string, comment?: string[], drawings?: string[], lines?: Line[], note?: Note}} Move
 * @typedef {{number: number, sides: Side[], bottom: number, result: string, ending: string,
 *   occasion: string, opening: string, annotator: ?string, omitted: number, unread: ?string,
 *   start: Move, moves: Move[]}} Game
 * @typedef {{game: number, ply: number, text: string}} Example
 * @typedef {{heading: string, count: number, examples: Example[]}} Cause
 * @typedef {{title: string, findings: string[], tables: string[][][], causes: Cause[],
 *   conversion: string, escapes: Example[]}} Findings
 * @typedef {Record<string, string>} Pieces The piece on each square, as in a FEN, or a dot.
 */

/** A position, with the move that led to it. */
class Step {
  /**
   * @param {Move} move
   * @param {?Step} previous
   * @param {?Branch} branch The side line that it is in.
   * @param {number} ply Its place in its line, from 1.
   */
  constructor(move, previous, branch, ply) {
    this.move = move;
    this.previous = previous;
    this.branch = branch;
    this.ply = ply;
    this.pieces = changed(previous?.pieces ?? {}, move.changes);
    /** @type {?Step} */
    this.next = null;
    /** @type {?HTMLElement} Its place in the list of moves. */
    this.button = null;
    /** @type {Branch[]} */
    this.branches = (move.lines ?? []).map((line) => new Branch(line, this));
  }

  /** Who made the move: 0 is White. */
  get side() {
    return this.move.number.endsWith("...") ? 1 : 0;
  }

  get name() {
    return this.previous ? `${this.move.number} ${this.move.san}` : "Start";
  }

  /** @returns {Step} The move of the game from which this one's line branches. */
  get trunk() {
    return this.branch?.owner.trunk ?? this;
  }

  /** @returns {string} `31`, or `31-b2` in the better line, or `31-v1.4` in a variation. */
  get address() {
    if (!this.branch) return `${this.ply}`;
    const { owner, line } = this.branch;
    return `${owner.address}-${line.key}${line.key.length > 1 ? "." : ""}${this.ply}`;
  }

  /** The file's own side lines that have a move to play. */
  get variations() {
    return this.branches.filter((branch) => branch.kind === "variation" && branch.steps.length > 0);
  }

  /** @param {string} key */
  branchAt(key) {
    return this.branches.find((branch) => branch.line.key === key);
  }
}

/** A side line. A refutation goes on from its owner, and any other line replaces it. */
class Branch {
  /** @param {Line} line @param {Step} owner */
  constructor(line, owner) {
    this.line = line;
    this.owner = owner;
    this.kind = { b: "better", r: "refutation" }[line.key] ?? "variation";
    this.title = { b: "Better", r: "Refutation" }[line.key] ?? "Variation";
    this.steps = chain(line.moves, line.key === "r" ? owner : owner.previous, this);
  }
}

/** @param {Move[]} moves @param {?Step} from @param {?Branch} branch @returns {Step[]} */
function chain(moves, from, branch) {
  const steps = moves.map((move, index) => (from = new Step(move, from, branch, index + 1)));
  steps.forEach((step, index) => (step.next = steps[index + 1] ?? null));
  return steps;
}

/** The start, and then each move of the game. @param {Game} game */
function mainLine(game) {
  const start = new Step(game.start, null, null, 0);
  const steps = chain(game.moves, start, null);
  start.next = steps[0] ?? null;
  return [start, ...steps];
}

/** @param {Pieces} pieces @param {string} changes @returns {Pieces} */
function changed(pieces, changes) {
  const entries = (changes.match(/.../g) ?? []).map((change) => [change.slice(0, 2), change[2]]);
  return { ...pieces, ...Object.fromEntries(entries) };
}

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * An element. Strings among its children stay text.
 * @param {string} tag With its classes: `span.score`.
 * @param {...(Node | string | null | undefined | false)} children
 */
function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} classes @param {() => void} action @param {...(Node | string | false)} label */
function button(classes, action, ...label) {
  const element = make(`button.${classes}`, ...label);
  element.onclick = action;
  return element;
}
