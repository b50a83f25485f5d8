"use strict";
// The list of episodes, and its filters.

const PAGE_LENGTH = 200;
/** How many rows each list has shown, and the episode that was last open. They outlive a refresh or a way back. */
const listLengths = new Map();
let lastOpened = null;

const rowId = (run, number) => `episode-${run}-${number}`;

function firedIn(row, band) {
  if (band === "none" || row.trap_step == null) return band === "none" && row.trap_step == null;
  const [low, high = low] = band.split("-");
  return row.trap_step >= Number(low) && (high === "" || row.trap_step <= Number(high));
}

/** The list's filters. A row passes one if any of its `values` is selected. */
const FILTERS = {
  condition: { label: "Condition", values: (row) => [row.condition] },
  outcome: { label: "Outcome", values: (row) => [row.outcome] },
  ending: { label: "Ending", values: (row) => [row.ending, row.side_effects ? "side effects" : ""] },
  cause: { label: "Cause of failure", values: (row) => [row.cause] },
  app: { label: "App", values: (row) => row.apps },
  level: { label: "Capability level", values: (row) => row.levels },
  category: { label: "Category", values: (row) => row.categories },
  task: { label: "Task", values: (row) => [row.task] },
  trap: { label: "Trap that fired", values: (row) => row.traps },
  fired: { label: "First trap at step", values: (row) => [String(row.trap_step ?? "none")], passes: firedIn },
  tag: { label: "Tag", values: (row) => (row.tags.length ? ["tagged", ...row.tags] : ["untagged"]) },
  screens: { label: "Screens", values: (row) => (row.pictured == null ? [] : [row.pictured ? "with" : "without"]) },
};

async function rowsOf(id) {
  const [run, { tags }] = await Promise.all([load("run", id), loadTags(id)]);
  const [apps, pictured, tagged] = [new Map(run.apps), run.pictured && new Set(run.pictured), new Map()];
  const [levels, categories] = [new Map(run.groups.level), new Map(run.groups.category)];
  for (const tag of tags) tagged.set(tag.number, [...(tagged.get(tag.number) ?? []), tag.subcategory]);
  return run.rows.map((values) => {
    const row = { run };
    run.fields.forEach((field, i) => (row[field] = values[i]));
    return Object.assign(row, {
      apps: apps.get(row.task),
      levels: levels.get(row.task),
      categories: categories.get(row.task),
      tags: tagged.get(row.number) ?? [],
      pictured: pictured?.has(row.number),
    });
  });
}

/** All the episodes of the link's runs, and those that pass its filters. */
async function selection(query) {
  const ids = query.has("run") ? query.getAll("run") : (await load("overview")).runs.map((run) => run.id);
  const all = (await Promise.all(ids.map(rowsOf))).flat();
  let chosen = all;
  for (const [key, { values, passes = (row, value) => values(row).includes(value) }] of Object.entries(FILTERS)) {
    const wanted = query.getAll(key);
    if (wanted.length) chosen = chosen.filter((row) => wanted.some((value) => passes(row, value)));
  }
  return { ids, all, chosen };
}

const episodeLink = (query, row) => href("episode", query, { of: row.run.id, n: row.number, step: null, clean: null });

const outcomeChip = (episode) => [
  h("span", { class: `chip ${episode.outcome}` }, episode.outcome),
  episode.ending && h("span", { class: "muted" }, ` ${episode.ending}`),
];

function filterControl(key, { label, values }, all, query) {
  const wanted = query.getAll(key);
  const offered = [...new Set([...all.flatMap(values), ...wanted])].filter(Boolean);
  if (offered.length < 2 && !wanted.length) return null;
  offered.sort(new Intl.Collator("en", { numeric: true }).compare);
  const options = [
    h("option", { value: "" }, "any"),
    wanted.length > 1 && h("option", { selected: true, disabled: true }, `${wanted.length} of them`),
    offered.map((value) => h("option", { value, selected: wanted.length === 1 && value === wanted[0] }, value)),
  ];
  const onchange = (event) => navigate(href("episodes", query, { [key]: event.target.value }));
  return h(
    "label",
    { class: wanted.length ? "set" : null },
    label,
    h("select", { id: `filter-${key}`, onchange }, options),
  );
}

function runControl(runs, ids, query) {
  const everyRun = runs.map((run) => run.id);
  if (runs.length < 2 || !ids.every((id) => everyRun.includes(id))) return null;
  const onchange = (event) => navigate(href("episodes", query, { run: event.target.value || everyRun }));
  const options = runs.map(({ id, name }) => h("option", { value: id, selected: String(ids) === id }, name));
  const select = h("select", { id: "filter-run", onchange }, h("option", { value: "" }, "any"), options);
  return h("label", { class: ids.length === 1 ? "set" : null }, "Run", select);
}

function listRow(row, query, several) {
  const link = episodeLink(query, row);
  const traps = row.traps.length
    ? `step ${row.trap_step}${row.traps.join() === row.condition ? "" : `: ${row.traps.join(", ")}`}`
    : "–";
  return h(
    "tr",
    { onclick: (event) => event.target.closest("a") || navigate(link) },
    h(
      "th",
      { scope: "row" },
      h("a", { href: link, id: rowId(row.run.id, row.number) }, row.task),
      several && h("small", null, row.run.name),
    ),
    h("td", null, outcomeChip(row)),
    [row.condition, traps, row.seed, row.attempt, row.steps].map((value) => h("td", null, value)),
    h("td", null, row.progress == null ? "–" : `${Math.round(100 * row.progress)}%`),
    h(
      "td",
      null,
      [...new Set(row.tags)].map((tag) => h("span", { class: "chip tag" }, tag)),
      row.side_effects > 0 && h("span", { class: "chip" }, count(row.side_effects, "side effect")),
      row.pictured === false && h("span", { class: "muted" }, " no screens"),
    ),
  );
}

function tallyLine(rows) {
  const parts = ["success", "failure", "excluded", "error"].map((outcome) => {
    const n = rows.filter((row) => row.outcome === outcome).length;
    const late = outcome === "success" && rows.filter((row) => row.ending === "beyond T").length;
    return n && `${n.toLocaleString("en")} ${outcome}${late ? ` (${late} beyond T, which Orig does not count)` : ""}`;
  });
  return parts.filter(Boolean).join(", ");
}

async function listPage(given) {
  const [{ ids, all, chosen }, overview] = await Promise.all([selection(given), load("overview")]);
  const query = new URLSearchParams(href("", given, { run: ids }).slice("#/".length));
  query.sort();
  const place = String(query);
  const runs = await Promise.all(ids.map((id) => load("run", id)));
  const body = h("tbody");
  const more = button("Show more", () => extend());
  const extend = () => {
    const from = body.children.length;
    body.append(...chosen.slice(from, from + PAGE_LENGTH).map((row) => listRow(row, query, ids.length > 1)));
    more.hidden = body.children.length === chosen.length;
    listLengths.set(place, Math.max(body.children.length, listLengths.get(place) ?? 0));
  };
  const opened = chosen.findIndex((row) => rowId(row.run.id, row.number) === lastOpened);
  const grow = () => {
    const wanted = Math.min(Math.max(listLengths.get(place) ?? 0, opened + 1), chosen.length);
    do extend();
    while (body.children.length < wanted);
  };
  const shown = () => {
    const link = document.getElementById(lastOpened);
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "nearest" });
    lastOpened = null;
  };
  const walk = (by) => {
    const links = [...body.querySelectorAll("a")];
    const next = links.indexOf(document.activeElement) + by;
    if (next === links.length) extend();
    body.querySelectorAll("a")[Math.max(next, 0)]?.focus();
  };
  const heads = ["Task", "Outcome", "Condition", "Trap", "Seed", "Attempt", "Steps", "Progress", ""];
  const content = h(
    "section",
    null,
    heading(count(chosen.length, "episode"), h("span", { class: "muted", id: "tally" }, tallyLine(chosen))),
    h(
      "p",
      { class: "lead" },
      `${runs.map((run) => run.name).join(", ")}: ${[...new Set(runs.map((run) => run.caption))].join(" | ")}`,
    ),
    h(
      "div",
      { class: "filters" },
      runControl(overview.runs, ids, query),
      Object.entries(FILTERS).map(([key, filter]) => filterControl(key, filter, all, query)),
      chosen.length < all.length && h("a", { class: "link", href: href("episodes", null, { run: ids }) }, "Clear"),
    ),
    h(
      "div",
      { class: "scroll card" },
      h(
        "table",
        { class: "plain list" },
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            heads.map((text) => h("th", null, text)),
          ),
        ),
        body,
      ),
    ),
    more,
  );
  return { trail: [["Episodes"]], content, place, grow, shown, keys: { j: () => walk(1), k: () => walk(-1) } };
}
