// The page's state, which is all in its address: `#2-31-b3-black` is game 2, after 31 plies, at
// the third move of the better line, seen from Black's side. `#2-31-try` is that move's exercise,
// and `#2-31-b3-try` its best line.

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
    /** How far down the report was read. */
    this.reportScroll = 0;
    /** @type {?Exercise} It lasts while its best line is played. */
    this.exercise = null;
    /** The side whose exercises came first in this game. */
    this.firstSide = 0;
    /** What was wrong with the address. */
    this.notice = "";
    this.open(this.game);
  }

  /** @param {Game} game */
  open(game) {
    [this.game, this.steps, this.flipped] = [game, mainLine(game), game.bottom === 1];
    this.step = this.steps[0];
    /** @type {Go} */
    const go = (step) => this.go(step, "push");
    fillAbout(game, this.steps, go, () => this.learn());
    fillMoves(game, this.steps, go);
  }

  get address() {
    if (this.isReporting) return "#report";
    const side = this.flipped ? "-black" : this.game.bottom === 1 ? "-white" : "";
    return `#${this.game.number}-${this.step.address}${this.exercise ? "-try" : ""}${side}`;
  }

  /** Whether the board shows an exercise's own position. */
  get isTrying() {
    return this.exercise !== null && !this.step.branch;
  }

  /** Where each stepping button leads, if anywhere. An exercise keeps its answer until it is over. */
  get neighbours() {
    const { step, steps, exercise } = this;
    let places = [steps[0], step.previous, step.next, (step.branch?.steps ?? steps).at(-1)];
    if (exercise) {
      const line = [exercise.mistake, ...((exercise.isOver && exercise.mistake.branchAt("b")?.steps) || [])];
      places = [line[0], line[line.indexOf(step) - 1], line[line.indexOf(step) + 1], line.at(-1)];
    }
    const [first, back, next, last] = places.map((place) => (place === step ? null : place));
    return /** @type {Record<string, Step | null | undefined>} */ ({ first, back, next, last });
  }

  /** The move that was better than the next one. A refutation of this one comes before it. */
  get hint() {
    return this.step.branchAt("r") ? undefined : this.step.next?.branchAt("b")?.steps[0];
  }

  /** Goes as far as the address makes sense, and says so if that is not all the way. */
  follow() {
    const [number, ply = "0", ...parts] = location.hash.slice(1).split("-");
    const named = this.games.find((game) => `${game.number}` === number);
    const isReport = Boolean(this.report) && ["", "report"].includes(number);
    const game = named ?? (isReport ? this.game : this.games[0]);
    if (game !== this.game) this.open(game);
    if (isReport) return this.showReport(true, "replace");
    this.isReporting = false;
    this.flipped = parts.includes("black") || (game.bottom === 1 && !parts.includes("white"));
    this.step = (named && this.steps[Math.min(Number(ply), this.steps.length - 1)]) || this.steps[0];
    for (const part of parts) {
      const [, key = "", ply] = part.match(/^([br]|v\d+(?=\.))\.?(\d+)$/) ?? [];
      this.step = this.step.branchAt(key)?.steps[Number(ply) - 1] ?? this.step;
    }
    this.setExercise(parts.includes("try"));
    this.firstSide = history.state?.firstSide ?? this.step.trunk.side;
    const reached = this.address.split("-").slice(1);
    const isWhole = [ply, ...parts].every((part) => [...reached, "white", "black"].includes(part));
    if (!named) this.notice = number && `This page has no game ${number}. Here is game ${game.number}.`;
    else this.notice = isWhole ? "" : `Game ${number} has nothing at ${location.hash}. Here is the nearest position.`;
    this.show();
  }

  /** @param {boolean} isWanted */
  setExercise(isWanted) {
    const { trunk, branch } = this.step;
    if (!isWanted || !trunk.move.note?.puzzle || (branch && branch.kind !== "better")) return (this.exercise = null);
    if (this.exercise?.mistake !== trunk) this.exercise = new Exercise(trunk, () => this.draw());
    if (branch && !this.exercise.isOver) this.exercise.reveal();
  }

  /**
   * A jump is pushed, for Back to undo. Stepping through the moves is not.
   * @param {Step | null | undefined} step @param {"push" | "replace"} how
   */
  go(step, how, isExercise = false) {
    if (!step) return;
    [this.step, this.isReporting, this.notice] = [step, false, ""];
    this.setExercise(isExercise);
    this.record(how);
  }

  /** @param {boolean} isWanted @param {"push" | "replace"} how */
  showReport(isWanted, how = "push") {
    this.isReporting = isWanted;
    this.record(how);
  }

  /** @param {"push" | "replace"} how */
  record(how) {
    this.show();
    // Safari throws when a held key changes the address too often.
    if (this.address !== location.hash) history[`${how}State`]({ firstSide: this.firstSide }, "", this.address);
  }

  /** @param {number} side */
  mistakesOf(side) {
    return this.steps.filter((step) => step.move.note?.puzzle && step.side === side);
  }

  /** Begins with the side at the bottom, if it made a mistake. */
  learn() {
    const bottom = Number(this.flipped);
    const first = this.mistakesOf(bottom)[0] ?? this.mistakesOf(1 - bottom)[0];
    this.attempt(first, first.side);
  }

  /** @param {Step} mistake */
  attempt(mistake, firstSide = this.firstSide) {
    [this.flipped, this.firstSide] = [mistake.side === 1, firstSide];
    this.go(mistake, "push", true);
  }

  /**
   * What follows an exercise: that side's others, the other side's, the later games', and the end.
   * @param {Step} mistake @param {string} label
   */
  onward(mistake, label) {
    const run = [...this.mistakesOf(this.firstSide), ...this.mistakesOf(1 - this.firstSide)];
    const next = run[run.indexOf(mistake) + 1];
    if (next) return { label, detail: next.side === mistake.side ? "" : `to ${COLOURS[next.side]}`, action: () => this.attempt(next) };
    const games = this.games.slice(this.games.indexOf(this.game) + 1);
    const game = games.find((game) => game.moves.some((move) => move.note?.puzzle));
    if (game) return { label: "Next", detail: "game", action: () => (this.open(game), this.learn()) };
    return { label: "Finish", action: () => this.leave() };
  }

  /** Leaves the exercise or the side line. */
  leave() {
    this.go(this.exercise?.mistake ?? this.step.branch?.owner, "push");
  }

  /** Draws a new place, and brings it into view: on a phone, what led here may be far below it. */
  show() {
    const wasReporting = document.body.classList.contains("reporting");
    if (wasReporting) this.reportScroll = scrollY;
    const focused = document.activeElement;
    this.draw();
    const isAbove = (/** @type {string} */ part) => find(part).getBoundingClientRect().top < 0;
    if (this.isReporting) return scrollTo(0, this.reportScroll);
    if (wasReporting || isAbove("#board") || (this.exercise && isAbove("#card"))) scrollTo(0, 0);
    if (focused?.getClientRects().length === 0) find("#card").focus({ preventScroll: true });
  }

  draw() {
    const { game, step, flipped, exercise, isReporting, isTrying } = this;
    document.title = isReporting ? `${this.report?.title}` : titleOf(game);
    document.body.className = isReporting ? "reporting" : exercise ? `learning ${exercise.isOver ? "" : "moving"}` : "";
    /** @type {HTMLSelectElement} */ (find("#games")).value = isReporting ? "report" : `${this.games.indexOf(game)}`;
    find("#open-report").textContent = isReporting ? "Games" : "Report";
    for (const [id, place] of Object.entries(this.neighbours)) find(`#${id}`).setAttribute("aria-disabled", `${!place}`);
    const shown = exercise && isTrying ? exercise.before : step;
    drawBoard(exercise && isTrying ? exercise.scene(flipped) : this.scene());
    fillPlayers(game, shown, flipped);
    const judged = step.branch?.kind === "better" ? step.trunk.previous : shown.trunk;
    find("#gauge div").style.height = `${judged?.move.note?.chance}%`;
    find("#gauge").className = `${flipped ? "flipped" : ""} ${step.branch?.kind === "variation" ? "unknown" : ""}`;
    if (exercise) return describeExercise(this, exercise);
    describeMove(this);
    drawGraph(this.steps, step.trunk.ply);
    markInList(step);
  }

  /** The better move is drawn where it could be played: before the mistake. @returns {Scene} */
  scene() {
    const { pieces, move } = this.step;
    const [best, threat] = [this.hint, this.step.branchAt("r")?.steps[0]].map((step) => step?.move.squares);
    /** @type {Scene["arrows"]} */
    const arrows = threat ? [[threat, "threat"]] : best ? [[best, "best"]] : [];
    const kind = move.note?.judgement;
    /** @type {Scene["badge"]} */
    const badge = kind ? [["?!", "?", "??"][JUDGEMENTS.indexOf(kind)], kind] : undefined;
    return { pieces, flipped: this.flipped, moved: move.squares, check: move.check, arrows, drawings: move.drawings, badge };
  }
}

addEventListener("DOMContentLoaded", () => {
  /** @param {string} kind */
  const read = (kind) => [...document.querySelectorAll(`.${kind}-data`)].map((block) => JSON.parse(`${block.textContent}`));
  /** @type {[Game[], Findings[]]} */
  const [games, [report]] = [read("game"), read("report")];
  if (report) find("#games").append(new Option(report.title, "report"));
  games.forEach((game, index) => {
    find("#games").append(new Option(`${game.number}. ${titleOf(game)}${game.occasion && ` (${game.occasion})`}`, `${index}`));
  });
  if (report) fillReport(report);
  find("#open-report").hidden = !report;
  history.scrollRestoration = "manual";
  const page = new Page(games, report);
  listen(page);
  page.follow();
});
