// "Learn from your mistakes": the position before a mistake, with the answer hidden.

class Exercise {
  /** @param {Step} mistake @param {() => void} redraw */
  constructor(mistake, redraw) {
    this.mistake = mistake;
    this.before = /** @type {Step} */ (mistake.previous);
    this.options = mistake.move.note?.puzzle ?? [];
    this.redraw = redraw;
    /** @type {?string} */
    this.selected = null;
    /** @type {PuzzleMove[]} The promotions between which the reader must choose. */
    this.undecided = [];
    /** @type {?PuzzleMove} */
    this.tried = null;
    this.isRevealed = false;
    /** @type {?{piece: Element, wasSelected: boolean}} */
    this.drag = null;
  }

  get isOver() {
    return this.isRevealed || Boolean(this.tried?.good);
  }

  /** @param {?string} from */
  movesFrom(from) {
    return this.options.filter((option) => option.squares.slice(0, 2) === from);
  }

  /** @param {boolean} flipped @returns {Scene} */
  scene(flipped) {
    const { pieces, move } = this.before;
    const { tried, selected } = this;
    if (tried) {
      const badge = /** @type {[string, string]} */ (tried.good ? ["✓", "better"] : ["✕", "blunder"]);
      return { pieces: changed(pieces, tried.changes), flipped, moved: tried.squares, arrows: [], badge };
    }
    /** @type {Scene["arrows"]} */
    const arrows = selected ? [] : [[this.mistake.move.squares, "played"]];
    if (this.isRevealed) arrows.push([this.options[0].squares, "best"]);
    const targets = [...new Set(this.movesFrom(selected).map((option) => option.squares.slice(2)))];
    const promotions = this.undecided.map((option) => changed({}, option.changes)[option.squares.slice(2)]);
    return { pieces, flipped, moved: move.squares, check: move.check, arrows, selected, targets, promotions };
  }

  /** What the card says. */
  words() {
    const [best, played] = this.options;
    const { tried, mistake } = this;
    if (this.isRevealed) return `${mistake.move.note?.text}`;
    if (!tried) return `${mistake.name} was played. Find a better move for ${COLOURS[mistake.side]}.`;
    if (tried === best) return `Yes: ${best.san} (${best.score}) is best.`;
    if (tried.good) return `Yes: ${tried.san} (${tried.score}) is about as good as the engine's ${best.san} (${best.score}).`;
    const answer = tried.reply ? `: ${COLOURS[1 - mistake.side]} replies ${tried.reply}` : "";
    return `${tried.san} (${tried.score}) ${tried === played ? "is the move of the game" : "is not good enough"}${answer}.`;
  }

  /** @param {?PuzzleMove} option */
  show(option) {
    [this.tried, this.selected, this.undecided] = [option, null, []];
    this.redraw();
  }

  reveal() {
    this.isRevealed = true;
    this.show(null);
  }

  /** Moves the selected piece, if it can go there. @param {?string} to */
  moveTo(to) {
    const moves = this.movesFrom(this.selected);
    // In Chess960 a king may step or castle to one square. The step is meant.
    const matches = [
      moves.filter((option) => !option.rook && option.squares.slice(2) === to),
      moves.filter((option) => option.rook === to || option.squares.slice(2) === to && to !== this.selected),
    ].find((found) => found.length > 0);
    if (!matches) return false;
    if (matches.length === 1) {
      this.show(matches[0]);
    } else {
      /** @param {PuzzleMove} option */
      const order = (option) => "QNRB".indexOf(option.san.split("=")[1][0]);
      this.undecided = matches.sort((one, other) => order(one) - order(other));
      this.redraw();
    }
    return true;
  }

  /** @param {PointerEvent} event @param {boolean} flipped */
  press(event, flipped) {
    if (this.isOver) return;
    if (this.undecided.length > 0) return this.show(this.undecided[promotionAt(event)] ?? null);
    const square = squareAt(event, flipped);
    if (this.moveTo(square)) return;
    const wasSelected = square === this.selected;
    this.tried = null;
    this.selected = this.movesFrom(square).length > 0 ? square : null;
    this.redraw();
    const piece = this.selected && find(`#board [data-square=${square}]`);
    this.drag = piece ? { piece: find("#board").appendChild(piece), wasSelected } : null;
  }

  /** @param {PointerEvent} event */
  pull(event) {
    const { x, y } = pointOf(event);
    this.drag?.piece.setAttribute("x", `${x - 50}`);
    this.drag?.piece.setAttribute("y", `${y - 55}`);
  }

  /** @param {PointerEvent} event @param {boolean} flipped */
  release(event, flipped) {
    if (!this.drag) return;
    const { wasSelected } = this.drag;
    const square = event.type === "pointerup" ? squareAt(event, flipped) : null;
    this.drag = null;
    if (this.moveTo(square)) return;
    if (wasSelected || square !== this.selected) this.selected = null;
    this.redraw();
  }
}
