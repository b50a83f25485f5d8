"use strict";
// The report: scores, breakdowns, sweeps and training runs.

const BREAKDOWNS = {
  app: "By app",
  level: "By capability",
  category: "By category",
  novelty: "By novelty",
  task: "By task",
  step: "By the trap’s step",
};

function tabs(label, key, choices, chosen, query) {
  const links = choices.map(([value, text]) =>
    h("a", { href: href("", query, { [key]: value }), "aria-current": value === chosen && "true" }, text),
  );
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

const heading = (title, ...controls) => h("div", { class: "heading" }, h("h2", null, title), controls);

const cards = (tables, link) =>
  h(
    "div",
    { class: "cards" },
    tables.map((table) => plainTable(table, link)),
  );

const choice = (query, key, choices) =>
  Object.hasOwn(choices, query.get(key)) ? query.get(key) : Object.keys(choices)[0];

function scoresSection(grids, query) {
  const metric = choice(query, "metric", METRICS);
  const names = Object.entries(METRICS).map(([key, [name]]) => [key, name]);
  return h(
    "section",
    { id: "scores" },
    heading("Success under traps", tabs("Metric", "metric", names, metric, query)),
    h("p", { class: "lead" }, `${METRICS[metric][1]}, with 95% intervals. Choose a cell to see its episodes.`),
    grids.map((grid) => heatMap(grid, metric)),
  );
}

function runSections(run, others, query) {
  const offered = Object.entries(BREAKDOWNS).filter(([key]) => key in run.breakdowns);
  const [metric, by] = [choice(query, "metric", METRICS), choice(query, "by", Object.fromEntries(offered))];
  const link = (label) => {
    const condition = label === "none, within T" ? "none" : label;
    return run.conditions.includes(condition) && href("episodes", null, { run: run.id, condition });
  };
  return [
    h(
      "section",
      { id: "breakdown" },
      heading(
        `Breakdown of ${run.name}`,
        others.length > 1 &&
          tabs(
            "Run",
            "run",
            others.map(({ id, name }) => [id, name]),
            run.id,
            query,
          ),
        tabs("Breakdown", "by", offered, by, query),
      ),
      by !== "task" && by !== "step" && h("p", { class: "lead" }, `${METRICS[metric][1]}, with 95% intervals.`),
      heatMap(run.breakdowns[by], metric),
    ),
    h("section", null, heading(`Figures of ${run.name}`), cards(run.tables, link)),
  ];
}

function trainingSection(training) {
  return h(
    "section",
    { class: "training" },
    heading(`Training: ${training.name}`),
    h("p", { class: "lead" }, training.caption),
    training.charts.length
      ? h("div", { class: "charts" }, training.charts.map(lineChart))
      : h("p", null, "Nothing is logged yet."),
    storedGroups(training.groups),
    notes(training.notes),
  );
}

function sweepSection(sweep) {
  const cells = sweep.cells.map((cell) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, cell.name),
      h("td", null, cell.done ? "done" : "not finished"),
      h(
        "td",
        null,
        cell.training && h("a", { class: "link", href: href("training", null, { id: cell.training }) }, "curves"),
      ),
      h("td", null, cell.run && h("a", { class: "link", href: href("", null, { run: cell.run }) }, "test")),
    ),
  );
  const unfinished = sweep.cells.filter((cell) => !cell.done).length;
  return h(
    "section",
    { class: "sweep" },
    heading(`Sweep: ${sweep.name}`),
    unfinished > 0 &&
      notes([`Warning: ${unfinished} of ${sweep.cells.length} cells are not finished, and are left out.`]),
    sweep.scores && heatMap(sweep.scores),
    h(
      "div",
      { class: "pictures" },
      sweep.pictures.map(({ url, title }) => h("img", { src: url, alt: title })),
    ),
    h(
      "div",
      { class: "cards" },
      sweep.tables.map((table) => plainTable(table)),
      h(
        "figure",
        { class: "card" },
        h("h3", null, "Cells"),
        h("div", { class: "scroll" }, h("table", { class: "plain" }, h("tbody", null, cells))),
      ),
    ),
  );
}

async function reportPage(query) {
  const overview = await load("overview");
  const id = query.get("run") ?? overview.runs[0]?.id;
  const run = id && (await load("run", id));
  if (run && !overview.runs.some((other) => other.id === id)) {
    const content = [scoresSection([run.scores], query), runSections(run, [], query)];
    return { trail: [[run.name]], place: id, content };
  }
  const sections = (kind, ids, make) =>
    Promise.all(ids.map((key) => load(kind, key).then(make, (error) => h("p", { class: "fault" }, error.message))));
  const content = [
    run && [scoresSection(overview.scores, query), runSections(run, overview.runs, query)],
    overview.tables.length > 0 && h("section", null, heading("Differences"), cards(overview.tables)),
    await sections("sweep", overview.sweeps, sweepSection),
    await sections("training", overview.trainings, trainingSection),
  ];
  return { trail: [], content };
}

async function trainingPage(query) {
  const training = await load("training", query.get("id"));
  return { trail: [[training.name]], place: query.get("id"), content: trainingSection(training) };
}
