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

  /** Where the selected piece is drawn. After a wrong move, that is where it landed. */
  get held() {
    return this.selected && (this.tried?.squares.slice(2) ?? this.selected);
  }

  /** @param {boolean} flipped @returns {Scene} */
  scene(flipped) {
    const { pieces, move } = this.before;
    const { tried, held } = this;
    const targets = new Set(this.movesFrom(this.selected).map((option) => option.squares.slice(2)));
    const choice = { flipped, selected: held, targets: [...targets].filter((square) => square !== held) };
    if (tried) {
      return {
        ...choice,
        pieces: changed(pieces, tried.changes),
        moved: tried.squares,
        check: tried.check,
        arrows: !tried.good && tried.reply ? [[tried.reply, "threat"]] : [],
        badge: tried.good ? ["✓", "better"] : ["✕", "blunder"],
      };
    }
    /** @type {Scene["arrows"]} */
    const arrows = held ? [] : [[this.mistake.move.squares, "played"]];
    if (this.isRevealed) arrows.push([this.options[0].squares, "best"]);
    const promotions = this.undecided.map((option) => changed({}, option.changes)[option.squares.slice(2)]);
    return { ...choice, pieces, moved: move.squares, check: move.check, arrows, promotions };
  }

  /** What the card says. */
  words() {
    const [best, played] = this.options;
    const { tried, mistake } = this;
    const why = mistake.move.note?.why ?? "";
    const lesson = why.startsWith(`${played.san} `) ? `In the game, ${why}` : `The game went ${mistake.name} ${why}`;
    if (this.isRevealed) return `${best.san} is best. ${lesson}`;
    if (!tried) return `${mistake.name} was played. Find a better move for ${COLOURS[mistake.side]}.`;
    if (tried === best) return `Yes: ${best.san} is best. ${lesson}`;
    if (tried.good) return `Yes: ${tried.san} is about as good as the engine's ${best.san}. ${lesson}`;
    const reason = tried.reason ?? `${tried.san} is not good enough.`;
    return tried === played ? `That is the move of the game. ${reason}` : reason;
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
      moves.filter((option) => option.rook === to || option.squares.slice(2) === to),
    ].find((found) => found.length > 0);
    if (!matches || to === this.held) return false;
    if (matches.length === 1) {
      this.show(matches[0]);
    } else {
      /** @param {PuzzleMove} option */
      const order = (option) => "QNRB".indexOf(option.san.split("=")[1][0]);
      [this.tried, this.undecided] = [null, matches.sort((one, other) => order(one) - order(other))];
      this.redraw();
    }
    return true;
  }

  /** @param {PointerEvent} event @param {boolean} flipped */
  press(event, flipped) {
    if (this.isOver) return;
    const square = squareAt(event, flipped);
    if (this.undecided.length > 0) {
      // The square of the promotion may be tapped twice.
      if (square !== this.undecided[0].squares.slice(2)) this.show(this.undecided[promotionAt(event)] ?? null);
      return;
    }
    if (this.moveTo(square)) return;
    const wasSelected = square === this.held;
    // The piece of a wrong move can be taken from where it stands, and its refutation stays meanwhile.
    if (square !== this.tried?.squares.slice(2)) this.tried = null;
    this.selected = this.tried?.squares.slice(0, 2) ?? (this.movesFrom(square).length > 0 ? square : null);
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
    if (square !== this.held) return this.show(null);
    if (wasSelected) this.selected = null;
    this.redraw();
  }
}
