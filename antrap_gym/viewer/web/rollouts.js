"use strict";
// Stored rollouts of training: a group's rewards and advantages, and the list of a run's groups.

const signed = (value) => (value == null ? "not trained on" : `${value > 0.005 ? "+" : ""}${value.toFixed(2)}`);

const reward = (value) => String(Number(value.toPrecision(3)));

/** A link to each rollout of a group. `present` is the number of the one that is shown. */
function rolloutLinks(run, rollouts, present) {
  const link = (rollout) =>
    h(
      "a",
      {
        class: `chip ${rollout.outcome}`,
        href: href("episode", null, { of: run, n: rollout.number }),
        "aria-current": rollout.number === present && "true",
        title: `Rollout ${rollout.number}: ${rollout.outcome} in ${count(rollout.steps, "step")}`,
      },
      h("b", null, reward(rollout.reward)),
      rollout.advantage != null && ` (${signed(rollout.advantage)})`,
    );
  return h("span", { class: "rollouts" }, rollouts.map(link));
}

const groupLine = (run, episode) =>
  episode.training &&
  h("p", { class: "group" }, "Its group, by reward (mean advantage): ", rolloutLinks(run, episode.group, episode.number));

function storedGroups(groups) {
  const row = ({ run, rollouts }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, rollouts[0].step),
      h("td", null, rollouts[0].task),
      h("td", null, rollouts[0].traps.join(", ") || rollouts[0].condition),
      h("td", null, rolloutLinks(run, rollouts)),
    );
  const heads = ["Step", "Task", "Trap or condition", "Rollouts: reward (mean advantage)"].map((text) => h("th", null, text));
  const rows = groups.filter((group) => group.rollouts.length).map(row);
  const table = h("table", { class: "plain groups" }, h("thead", null, h("tr", null, heads)), h("tbody", null, rows));
  const title = h("h3", null, "Stored groups");
  return rows.length > 0 && h("figure", { class: "card" }, title, h("div", { class: "scroll" }, table));
}
