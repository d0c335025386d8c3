// The page's state, which is all in its address: `#2-31-b3-black` is game 2, after 31 plies, at
// the third move of the better line, seen from Black's side. `#2-31-try` is that move's exercise.

class Page {
  /** @param {Game[]} games @param {Findings=} report */
  constructor(games, report) {
    this.games = games;
    this.report = report;
    this.game = games[0];
    this.steps = mainLine(this.game);
    this.step = this.steps[0];
    this.flipped = false;
    this.isReporting = false;
    /** @type {?Exercise} */
    this.exercise = null;
    this.open(this.game);
  }

  /** @param {Game} game */
  open(game) {
    [this.game, this.steps, this.flipped] = [game, mainLine(game), game.bottom === 1];
    this.step = this.steps[0];
    /** On a phone the list is below the board, which must come back into view. @type {Go} */
    const go = (step) => {
      this.go(step, "push");
      find("#table").scrollIntoView({ block: "nearest" });
    };
    fillAbout(game, this.steps, go, () => this.learn());
    fillMoves(game, this.steps, go);
  }

  get address() {
    if (this.isReporting) return "#report";
    const side = this.flipped ? "-black" : this.game.bottom === 1 ? "-white" : "";
    return `#${this.game.number}-${this.step.address}${this.exercise ? "-try" : ""}${side}`;
  }

  /** Goes as far as the address makes sense. */
  follow() {
    const [number, ply, ...parts] = location.hash.slice(1).split("-");
    const game = this.games.find((game) => game.number === Number(number)) ?? this.games[0];
    if (game !== this.game) this.open(game);
    this.isReporting = Boolean(this.report) && ["", "report"].includes(number);
    this.flipped = parts.includes("black") || (game.bottom === 1 && !parts.includes("white"));
    this.step = this.steps[Math.min(Number(ply), this.steps.length - 1)] ?? this.steps[0];
    for (const part of parts) {
      const [, key = "", ply] = part.match(/^([br]|v\d+(?=\.))\.?(\d+)$/) ?? [];
      this.step = this.step.branchAt(key)?.steps[Number(ply) - 1] ?? this.step;
    }
    this.setExercise(parts.includes("try"));
    this.draw();
  }

  /** @param {boolean} isWanted */
  setExercise(isWanted) {
    this.exercise = isWanted && this.step.move.note?.puzzle ? new Exercise(this.step, () => this.draw()) : null;
  }

  /**
   * A jump is pushed, for Back to undo. Stepping through the moves is not.
   * @param {Step | null | undefined} step @param {"push" | "replace"} how
   */
  go(step, how, isExercise = false) {
    if (!step) return;
    [this.step, this.isReporting] = [step, false];
    this.setExercise(isExercise);
    this.record(how);
  }

  /** @param {"push" | "replace"} how */
  record(how) {
    this.draw();
    // Safari throws when a held key changes the address too often.
    if (this.address !== location.hash) history[`${how}State`](null, "", this.address);
  }

  /** @param {number} side */
  mistakesOf(side) {
    return this.steps.filter((step) => step.move.note?.puzzle && step.side === side);
  }

  /** Begins with the side at the bottom, if it made a mistake. */
  learn() {
    const bottom = Number(this.flipped);
    this.attempt(this.mistakesOf(bottom)[0] ?? this.mistakesOf(1 - bottom)[0]);
  }

  /** @param {Step} mistake */
  attempt(mistake) {
    this.flipped = mistake.side === 1;
    this.go(mistake, "push", true);
    scrollTo(0, 0);
  }

  /** Leaves the exercise or the side line. */
  leave() {
    this.go(this.exercise ? this.step : this.step.branch?.owner, "push");
  }

  draw() {
    const { game, step, flipped, exercise } = this;
    document.title = this.isReporting ? `${this.report?.title}` : titleOf(game);
    document.body.className = this.isReporting ? "reporting" : exercise ? "learning" : "";
    /** @type {HTMLSelectElement} */ (find("#games")).selectedIndex = this.games.indexOf(game);
    find("#open-report").textContent = this.isReporting ? "Games" : "Report";
    const shown = exercise?.before ?? step;
    drawBoard(exercise?.scene(flipped) ?? this.scene());
    fillPlayers(game, shown, flipped);
    const judged = step.branch?.kind === "better" ? step.trunk.previous : shown.trunk;
    find("#gauge div").style.height = `${judged?.move.note?.chance}%`;
    find("#gauge").className = `${flipped ? "flipped" : ""} ${step.branch?.kind === "variation" ? "unknown" : ""}`;
    if (exercise) return this.describeExercise(exercise);
    this.describe();
    drawGraph(this.steps, step.trunk.ply);
    markInList(step);
  }

  /** The better move is drawn where it could be played: before the mistake. @returns {Scene} */
  scene() {
    const { pieces, move, next } = this.step;
    const [better, refutation] = [next?.branchAt("b"), this.step.branchAt("r")];
    const [best, threat] = [better, refutation].map((branch) => branch?.steps[0].move.squares);
    /** @type {Scene["arrows"]} */
    const arrows = [];
    if (best) arrows.push([best, "best"]);
    else if (threat) arrows.push([threat, "threat"]);
    const kind = move.note?.judgement;
    /** @type {Scene["badge"]} */
    const badge = kind ? [["?!", "?", "??"][JUDGEMENTS.indexOf(kind)], kind] : undefined;
    return { pieces, flipped: this.flipped, moved: move.squares, check: move.check, arrows, badge };
  }

  describe() {
    const { step, game } = this;
    const { note, comment } = step.move;
    const kind = note?.judgement;
    const choices = step.branches.map(({ kind, title, steps: [first] }) =>
      button(kind, () => this.go(first, "push"), kind === "variation" ? `(${first.move.san})` : title, kind === "better" && `: ${first.move.san}`));
    if (note?.puzzle) choices.splice(step.branchAt("r") ? 2 : 1, 0, button("retry", () => this.attempt(step), "Retry"));
    if (!step.previous && this.steps.some((step) => step.move.note?.puzzle)) {
      choices.push(button("primary.learn", () => this.learn(), "Learn from your mistakes"));
    }
    let text = step.previous ? note?.text : game.opening;
    if (step.branch) {
      const { kind, owner } = step.branch;
      text = `${{ better: "The better line, instead of", refutation: "The refutation of" }[kind] ?? "A variation, instead of"} ${owner.name}`;
      choices.unshift(button("leave", () => this.leave(), owner.branch ? "Leave this line" : "Back to the game"));
    }
    const remarks = [step.ply === 1 && step.branch?.line.intro, comment, !step.next && step.branch?.line.afterword];
    const better = step.next?.branchAt("b")?.steps[0].move.san;
    const ahead = better ? `Next came ${step.next?.name} The arrow shows ${better}, which was better.` : "";
    const ending = step.next || step.branch ? "" : `${game.ending}.`;
    fillCard(
      [make(`strong.${kind ?? ""}`, step.name), kind && make(`span.tag.${kind}`, kind), make("span.score", note?.score ?? step.branch?.line.score)],
      [make("p", text), make("p.comment", remarks.filter(Boolean).join(" ")), make("p.ahead", ahead + ending)],
      choices,
    );
  }

  /** @param {Exercise} exercise */
  describeExercise(exercise) {
    const { mistake, tried, isOver } = exercise;
    const all = this.mistakesOf(mistake.side);
    const place = all.indexOf(mistake) + 1;
    const choices = [button("leave", () => this.leave(), "Close")];
    if (isOver) {
      choices.unshift(button("better", () => this.go(mistake.branchAt("b")?.steps[0], "push"), "Best line"));
    } else {
      choices.unshift(button("reveal", () => exercise.reveal(), "Solution"));
    }
    const onward = this.onward(mistake, isOver);
    if (onward) choices.splice(isOver ? 0 : 1, 0, button(`onward.${isOver ? "primary" : ""}`, onward.action, onward.label));
    if (tried && !isOver) choices.unshift(button("again.primary", () => exercise.show(null), "Try again"));
    const mark = tried && (tried.good ? make("span.tag.better", "solved") : make("span.tag.blunder", "not yet"));
    const isLast = isOver && place === all.length;
    fillCard(
      [make("strong", `Mistake ${place} of ${all.length}`), mark],
      [make("p", exercise.words()), isLast && make("p.comment", `That was ${COLOURS[mistake.side]}'s last one in this game.`)],
      choices,
    );
  }

  /** The exercise after this one. @param {Step} mistake @param {boolean} isOver */
  onward(mistake, isOver) {
    const later = this.mistakesOf(mistake.side).find((step) => step.ply > mistake.ply);
    if (later) return { label: isOver ? "Next" : "Skip", action: () => this.attempt(later) };
    const [theirs] = this.mistakesOf(1 - mistake.side);
    if (theirs) return { label: `${COLOURS[theirs.side]}'s`, action: () => this.attempt(theirs) };
    const games = this.games.slice(this.games.indexOf(this.game) + 1);
    const game = games.find((game) => game.moves.some((move) => move.note?.puzzle));
    return game && { label: "Next game", action: () => (this.open(game), this.learn()) };
  }

  listen() {
    /** Stepping out of an exercise would give its answer away. @param {() => Step | null} target */
    const stepTo = (target) => () => this.exercise || this.go(target(), "replace");
    /** @type {Record<string, () => void>} */
    const actions = {
      first: stepTo(() => this.steps[0]),
      back: stepTo(() => this.step.previous),
      next: stepTo(() => this.step.next),
      last: stepTo(() => (this.step.branch?.steps ?? this.steps).at(-1) ?? null),
      flip: () => ((this.flipped = !this.flipped), this.record("replace")),
      "open-report": () => ((this.isReporting = !this.isReporting), this.record("push")),
    };
    for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = action;
    const { first, back, next, last, flip } = actions;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = { Home: first, ArrowLeft: back, ArrowRight: next, End: last, f: flip, F: flip, Escape: () => this.leave() };
    addEventListener("keydown", (press) => {
      const action = keys[press.key];
      if (!action || this.isReporting || press.altKey || press.ctrlKey || press.metaKey) return;
      press.preventDefault();
      action();
    });

    const menu = /** @type {HTMLSelectElement} */ (find("#games"));
    menu.onchange = () => {
      this.open(this.games[menu.selectedIndex]);
      this.go(this.steps[0], "push");
    };
    find("#board").onclick = (click) => (pointOf(click).x < 400 ? back : next)();
    find("#board").onpointerdown = (event) => event.button === 0 && this.exercise?.press(event, this.flipped);
    addEventListener("pointermove", (event) => this.exercise?.pull(event));
    addEventListener("pointerup", (event) => this.exercise?.release(event, this.flipped));
    addEventListener("pointercancel", (event) => this.exercise?.release(event, this.flipped));
    addEventListener("hashchange", () => this.follow());
    addEventListener("resize", () => drawGraph(this.steps, this.step.trunk.ply));
  }
}

addEventListener("DOMContentLoaded", () => {
  /** @param {string} kind */
  const read = (kind) => [...document.querySelectorAll(`.${kind}-data`)].map((block) => JSON.parse(`${block.textContent}`));
  /** @type {[Game[], Findings[]]} */
  const [games, [report]] = [read("game"), read("report")];
  for (const game of games) {
    find("#games").append(make("option", `${game.number}. ${titleOf(game)}`, game.occasion && ` (${game.occasion})`));
  }
  if (report) fillReport(report);
  find("#open-report").hidden = !report;
  const page = new Page(games, report);
  page.listen();
  page.follow();
});
