// What one player should work on.

/** @param {Example} example */
function linkTo({ game, ply, text }) {
  const link = make("a", text);
  link.setAttribute("href", `#${game}-${ply}`);
  return link;
}

/** A row that opens on its examples. @param {Cause} cause */
function causeElement({ heading, count, examples }) {
  const rest = count > examples.length && make("span.occasion", `and ${count - examples.length} more`);
  return make("details", make("summary", make("b", `${count}`), heading), make("div.examples", ...examples.map(linkTo), rest));
}

/** @param {Findings} report */
function fillReport({ title, findings, tables, causes, conversion, escapes }) {
  /** @param {string[]} cells @param {number} index */
  const row = (cells, index) => make("tr", ...cells.map((cell, column) => make(index && column ? "td" : "th", cell)));
  const serious = causes.reduce((sum, cause) => sum + cause.count, 0);
  find("#report").replaceChildren(
    make("h2", title),
    make("ul", ...findings.map((finding) => make("li", finding))),
    ...(serious > 0 ? [make("h2", `Mistakes and blunders by cause: ${serious}`), make("div.causes", ...causes.map(causeElement))] : []),
    make("div.tables", ...tables.map((rows) => make("table", ...rows.map(row)))),
    make("p.occasion", "?! inaccuracies, ? mistakes, ?? blunders"),
    make("h2", conversion),
    make("ul", ...escapes.map((escape) => make("li", linkTo(escape)))),
  );
}
