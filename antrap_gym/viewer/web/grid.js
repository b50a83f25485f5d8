"use strict";
// Heat maps and plain tables.

const METRICS = {
  pass_at_k: ["pass@k", "Instances solved in at least one of k attempts (%)"],
  mean: ["Mean", "Mean success over attempts (%)"],
  all_pass: ["All k", "Instances solved in every attempt (%)"],
  drop: ["Drop", "Points of pass@k lost from Clean, paired on the same instances"],
};
const FULL_DROP = 0.5;

/** A share in percent, with ties to even as in Python, so that a page and a printed table never differ. */
function percent(share) {
  const value = 100 * share;
  const tie = Number.isInteger(4 * value) && Math.abs(4 * value) % 2 === 1;
  return (tie ? (2 * Math.round(5 * value)) / 10 : value).toFixed(1).replace(/^-(0\.0)$/, "$1");
}

/** A cell's colour, for a value from -1 (bad) to 1 (good). */
function heat(goodness) {
  const strength = `${Math.round(100 * Math.min(1, Math.abs(goodness)))}%`;
  return { "--end": goodness < 0 ? "var(--heat-bad)" : "var(--heat-good)", "--strength": strength };
}

function heatCell(cell, metric, link, about) {
  const estimate = cell?.values && (cell.values.only ?? cell.values[metric]);
  if (!estimate && !cell?.of) {
    return h("td", { class: "empty" }, "–");
  }
  const wrap = (title, style, ...content) =>
    h("td", { style }, h(link ? "a" : "span", { href: link, title: `${about}: ${title}` }, content));
  if (cell.of) {
    const title = `${cell.passed} of ${count(cell.of, "attempt")} succeeded`;
    return wrap(title, heat((2 * cell.passed) / cell.of - 1), h("b", null, cell.passed), `/${cell.of}`);
  }
  const [value, low, high] = estimate;
  const isDrop = metric === "drop" && !cell.values.only;
  const range = low != null && `${percent(low)}${low < 0 ? " to " : "–"}${percent(high)}`;
  const instances = cell.instances && !isDrop ? `, ${count(cell.instances, "instance")}` : "";
  return wrap(
    percent(value) + (range ? `, 95% interval ${range}` : "") + instances,
    heat(isDrop ? -value / FULL_DROP : 2 * value - 1),
    h("b", null, (cell.mark ?? "") + percent(value)),
    range && h("small", null, range),
  );
}

function groupHeads(columns) {
  const groups = [];
  for (const { group } of columns) {
    if (groups.at(-1)?.group === group) groups.at(-1).span += 1;
    else groups.push({ group, span: 1 });
  }
  return groups.map(({ group, span }) => h("th", { colspan: span, class: group && `layer ${group}` }, group));
}

function heatMap(grid, metric) {
  const rows = grid.rows.map((row) => {
    // A link that names no run would list those of the whole report.
    const link = (filter) => row.filter?.run.length > 0 && href("episodes", null, row.filter, filter);
    const name = h(link({}) ? "a" : "span", { href: link({}) }, row.label);
    const cells = grid.columns.map((column, i) =>
      heatCell(row.cells[i], metric, link(column.filter), `${row.label}, ${column.title}`),
    );
    return h("tr", null, h("th", { scope: "row" }, name, row.note && h("small", null, row.note)), cells);
  });
  const heads = grid.columns.map((column) => h("th", { scope: "col", title: column.title }, column.label));
  const head = h("thead", null, h("tr", null, h("th"), groupHeads(grid.columns)), h("tr", null, h("th"), heads));
  return h(
    "figure",
    null,
    h("figcaption", null, grid.caption),
    h(
      "div",
      { class: "scroll" },
      h("table", { class: "heat", style: { "--columns": grid.columns.length } }, head, h("tbody", null, rows)),
    ),
    notes(grid.notes),
  );
}

const notes = (lines) =>
  lines.map((line) => h("p", { class: /^Warning|incomplete/.test(line) ? "note warning" : "note" }, line));

/** A table. `link` returns where a row leads, given its first cell. */
function plainTable(table, link = () => null) {
  const head = table.rows.slice(0, table.heads).map((row) =>
    h(
      "tr",
      null,
      row.map((cell) => h("th", null, cell)),
    ),
  );
  const body = table.rows.slice(table.heads).map(([first, ...rest]) => {
    const cell = (text) => (link(first) ? h("a", { href: link(first) }, text) : text);
    return h(
      "tr",
      null,
      h("th", { scope: "row" }, cell(first)),
      rest.map((text) => h("td", null, cell(text))),
    );
  });
  const cut = table.title.lastIndexOf(": suite ");
  const [title, where] = cut < 0 ? [table.title] : [table.title.slice(0, cut), table.title.slice(cut + 2)];
  return h(
    "figure",
    { class: "card" },
    h("h3", null, title),
    where && h("figcaption", null, where),
    h("div", { class: "scroll" }, h("table", { class: "plain" }, h("thead", null, head), h("tbody", null, body))),
    notes(table.notes),
  );
}
