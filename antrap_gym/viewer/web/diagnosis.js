"use strict";
// Why an episode failed: the solver's steps to go, the step that went wrong, and what the check found.

const TO_GO = { width: 520, height: 132, left: 52, right: 12, top: 14, bottom: 22 };

/** The steps to go before each action, and after the last. Where the task can no longer be done, it is at the top. */
function toGoChart(episode, choose) {
  const { width, height, left, right, top, bottom } = TO_GO;
  const { to_go: pairs, wrong } = episode.diagnosis;
  const values = [...pairs.map(([before]) => before), pairs.at(-1)[1]];
  const ys = ticks(0, Math.max(1, ...values), 1);
  const ceiling = ys.at(-1) + (values.includes(null) ? 1.3 * ys[1] : 0);
  const toX = (step) => left + (step / pairs.length) * (width - left - right);
  const toY = (value) => height - bottom - ((value ?? ceiling) / ceiling) * (height - top - bottom);
  const upright = (step, kind) => svg("line", { class: kind, x1: toX(step), x2: toX(step), y1: 4, y2: toY(0) });
  const here = svg("g");
  const dots = values.map((value, step) =>
    svg(
      "circle",
      { class: step === wrong?.step ? "wrong" : null, cx: toX(step), cy: toY(value), r: step === wrong?.step ? 6 : 3 },
      svg("title", null, `Step ${step}: ${value == null ? "it cannot be done" : `${count(value, "step")} to go`}`),
    ),
  );
  const onclick = (event) => choose(Math.round(((pointIn(node, event).x - left) / (width - left - right)) * pairs.length));
  const node = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "chart to-go", role: "img", "aria-label": "Steps to go", onclick },
    [...ys, ...(values.includes(null) ? [null] : [])].map((y) => [
      svg("line", { x1: left, x2: width - right, y1: toY(y), y2: toY(y) }),
      svg("text", { x: left - 9, y: toY(y) + 4, "text-anchor": "end" }, y ?? "no way"),
    ]),
    ticks(0, pairs.length, 1)
      .filter((step) => step <= pairs.length)
      .map((step) => svg("text", { x: toX(step), y: height - 5, "text-anchor": "middle" }, step)),
    episode.marks.map((mark) => upright(mark.step, "trap-step")),
    here,
    svg("g", { class: "series" }, svg("path", { d: `M${values.map((v, i) => `${toX(i)} ${toY(v)}`).join("L")}` }), dots),
  );
  return { node, show: (step) => put(here, upright(step, "here")) };
}

function wrongStepLine(episode, choose) {
  const { step, action, target } = episode.diagnosis.wrong;
  const ownTarget = episode.shots?.[step].intended?.target;
  const told = (what, on) => [h("span", { class: "action" }, what), on && ` on “${on}”`];
  return h(
    "p",
    { class: "went-wrong" },
    button(`It went wrong at step ${step}`, () => choose(step), { class: "quiet wrong" }),
    ": the agent chose ",
    told(episode.turns[step].action, ownTarget),
    ", and the solver would have chosen ",
    told(action, target),
    ".",
  );
}

function diagnosisCard(episode, choose) {
  const { cause, findings, to_go: pairs, wrong } = episode.diagnosis ?? {};
  const chart = pairs?.length > 0 && toGoChart(episode, choose);
  const rows = (findings ?? []).map((cells) => h("tr", null, cells.map((text) => h("td", { class: "text" }, text))));
  const head = h("tr", null, h("th", null, "The check wanted"), h("th", null, "It found"));
  const node =
    (cause || chart) &&
    h(
      "div",
      { class: "card diagnosis" },
      cause && h("h3", null, `Why it failed: ${cause}`),
      rows.length > 0 && h("table", { class: "findings" }, h("thead", null, head), h("tbody", null, rows)),
      wrong && wrongStepLine(episode, choose),
      chart && [chart.node, h("p", { class: "note" }, "The solver’s steps to go, by step. A dashed line is a trap.")],
    );
  return { node, show: (step) => chart && chart.show(step) };
}
