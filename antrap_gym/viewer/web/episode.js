"use strict";
// The episode page.

const KEY_HELP = [
  ["← →", "step"],
  ["Home End", "first and last"],
  ["t", "next trap"],
  ["w", "where it went wrong"],
  ["j k", "next and previous episode"],
  ["c", "clean attempt"],
  ["g", "GIF"],
  ...(LIVE
    ? [
        ["a", "tag"],
        ["Ctrl Enter", "save the tag"],
      ]
    : []),
  ["Esc", "the list"],
];

/** The goal; or each round's, with that of this step marked. */
function goalsAt(episode, step) {
  if (!episode.rounds.length) return h("p", { class: "goal text" }, episode.goal);
  const present = episode.rounds.findLast((round) => round.step <= step);
  const item = (round) =>
    h("li", { class: "text", "aria-current": round === present && "true" }, round.goal, " ", [
      h("small", null, `from step ${round.step}`),
    ]);
  return h("ol", { class: "goal rounds" }, episode.rounds.map(item));
}

function episodeHead(run, episode, goals, controls) {
  const facts = [
    run.name,
    `condition ${episode.condition}`,
    `seed ${episode.seed}, attempt ${episode.attempt}${episode.draw ? `, draw ${episode.draw}` : ""}`,
    episode.training && `reward ${reward(episode.training.reward)}`,
    episode.budget != null && `${episode.steps} of ${episode.budget} steps (T = ${episode.base_budget})`,
    episode.progress != null && `progress ${Math.round(100 * episode.progress)}%`,
    episode.side_effects && count(episode.side_effects.length, "side effect"),
    episode.has_traps && episode.outcome !== "error" && !episode.marks.length && "no trap fired",
  ];
  return [
    h(
      "div",
      { class: "heading" },
      h("h2", null, episode.task, " ", outcomeChip(episode)),
      h("div", { class: "controls" }, controls),
    ),
    goals,
    h(
      "p",
      { class: "facts" },
      facts.filter(Boolean).map((fact) => h("span", null, fact)),
    ),
    groupLine(run.id, episode),
  ];
}

function aboutEpisode(run, episode) {
  const effects = (episode.side_effects ?? [])
    .filter((effect) => !episode.diagnosis?.findings.some(([, found]) => found === effect))
    .map((effect) => h("p", { class: "note warning" }, `Side effect: ${effect}`));
  return h(
    "div",
    { class: "about" },
    effects,
    notes([...episode.notes, episode.shots && episode.source, run.caption].filter(Boolean)),
  );
}

function caseCard({ step, kind, verdict, reason, reply, reference, pictures, notes: remarks }) {
  const chip = { pass: "success", fail: "failure" }[verdict] ?? "excluded";
  const part = (label, text) => text && [h("dt", null, label), h("dd", { class: "text" }, text)];
  return h(
    "div",
    { class: "card case" },
    h("h3", null, `Judge, at step ${step} (${kind.replaceAll("_", " ")}) `, h("span", { class: `chip ${chip}` }, verdict)),
    h("dl", null, part("Reason", reason), part("Agent’s reply", reply), part("Reference", reference)),
    pictures.map((src, i) => h("img", { src, alt: i + 1 < pictures.length ? "To compare with" : "The agent’s result" })),
    notes(remarks),
  );
}

function cleanSummary(episode, clean) {
  const parting = episode.turns.findIndex((turn, step) => turn.action !== clean.turns[step]?.action);
  const same =
    episode.steps === clean.steps
      ? "The agent chose the same actions."
      : "The same actions, as far as this attempt went.";
  const how = parting < 0 ? same : `The agent’s actions first differ at step ${parting}.`;
  return h(
    "p",
    { class: "lead" },
    h("b", null, "Clean attempt "),
    outcomeChip(clean),
    ` in ${count(clean.steps, "step")}. `,
    clean.turns.length > 0 && how,
  );
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    toast(`The link to this step is copied${LIVE ? ", with this server's token" : ""}.`);
  } catch {
    toast("The address bar has the link to this step.");
  }
}

async function episodePage(query) {
  const id = query.get("of");
  const listed = new URLSearchParams(query);
  for (const key of ["of", "n", "step", "clean"]) listed.delete(key);
  if (!listed.has("run")) listed.set("run", id);
  const [overview, run, episode] = await Promise.all([
    load("overview"),
    load("run", id),
    loadEpisode(id, query.get("n")),
  ]);
  const [stored, { chosen }, clean] = await Promise.all([
    loadTags(id),
    selection(listed),
    episode.clean != null && loadEpisode(id, episode.clean).catch((error) => toast(error.message)),
  ]);
  const within = (wanted, of) => Math.max(0, Math.min(Math.trunc(wanted) || 0, lastStop(of)));
  const isListed = (tag) => query.getAll("tag").some((wanted) => ["tagged", tag.subcategory].includes(wanted));
  const tagged = stored.tags.find((tag) => tag.number === episode.number && isListed(tag));
  const wrongStep = episode.diagnosis?.wrong?.step;
  let step = within(query.get("step") ?? tagged?.step ?? episode.marks[0]?.step ?? wrongStep, episode);
  let withClean = query.get("clean") !== "off";
  let lead = query.has("clean") && withClean ? Math.trunc(query.get("clean")) || 0 : 0; // By how many steps the clean attempt is ahead.

  const [screens, details] = [h("div", { class: "screens" }), h("div", { class: "details" })];
  const goals = h("div");
  const strip = filmStrip(episode, "This attempt", go);
  const cleanStrip = clean && filmStrip(clean, "Clean attempt", (at) => ((lead = at - step), go(step)));
  const cleanPart = clean && h("div", { class: "clean-part" }, cleanSummary(episode, clean), cleanStrip.node);
  const why = diagnosisCard(episode, go);
  const tags = tagPanel(id, episode, overview.tagging, stored, () => go(step));

  function go(wanted) {
    step = within(wanted, episode);
    const cleanStep = clean && within(step + lead, clean);
    put(screens, stepScreens(episode, step, withClean && clean, cleanStep));
    put(goals, goalsAt(episode, step));
    put(details, stepDetails(episode, step));
    if (clean) cleanPart.hidden = !withClean;
    if (clean) cleanStrip.show(cleanStep);
    strip.show(step, tags.all());
    tags.show(step);
    why.show(step);
    if (screens.isConnected)
      history.replaceState(null, "", href("episode", query, { step, clean: withClean ? lead || null : "off" }));
  }

  // An episode that has just been tagged may have left the list, so its neighbours are found by order.
  const ids = listed.getAll("run");
  const order = (row) => ids.indexOf(row.run.id) - ids.indexOf(id) || row.number - episode.number;
  const [previous, next] = [chosen.findLast((row) => order(row) < 0), chosen.find((row) => order(row) > 0)];
  const place = chosen.findIndex((row) => order(row) === 0);
  const open = (row) => row && navigate(episodeLink(listed, row), true);
  const toTrap = () =>
    episode.marks.length &&
    go((episode.marks.filter((mark) => mark.step > step).sort((a, b) => a.step - b.step)[0] ?? episode.marks[0]).step);
  const toggleClean = () => ((withClean = !withClean), go(step));
  const gif = () => episode.shots && saveGif(run, episode).catch((error) => toast(`No GIF: ${error.message}`));
  const controls = [
    button("‹", () => open(previous), {
      disabled: !previous,
      "aria-label": "Previous episode",
      title: "Previous episode (k)",
    }),
    place >= 0 && h("span", { class: "muted" }, `${place + 1} of ${chosen.length}`),
    button("›", () => open(next), { disabled: !next, "aria-label": "Next episode", title: "Next episode (j)" }),
    episode.marks.length > 0 && button("Trap", toTrap, { title: "Go to the next step with a trap (t)" }),
    clean && button("Clean", toggleClean, { title: "Show or hide the clean attempt (c)" }),
    button("Copy link", copyLink),
    button("GIF", gif, { disabled: !episode.shots, title: "Save as a GIF (g)" }),
  ];
  const cases = episode.cases.map(caseCard);
  const content = h(
    "article",
    { class: "episode" },
    episodeHead(run, episode, goals, controls),
    strip.node,
    h(
      "div",
      { class: "stage" },
      screens,
      h("aside", null, why.node, h("div", { class: "card" }, details, tags.node), cases, aboutEpisode(run, episode)),
    ),
    cleanPart,
    h(
      "p",
      { class: "keys" },
      KEY_HELP.map(([key, what]) => h("span", null, h("kbd", null, key), ` ${what}`)),
    ),
  );
  const keys = {
    ArrowLeft: () => go(step - 1),
    ArrowRight: () => go(step + 1),
    Home: () => go(0),
    End: () => go(lastStop(episode)),
    Escape: () => navigate(href("episodes", listed)),
    t: toTrap,
    w: () => go(wrongStep ?? step),
    j: () => open(next),
    k: () => open(previous),
    c: toggleClean,
    g: gif,
    a: tags.focus,
  };
  const shown = () => {
    lastOpened = rowId(id, episode.number);
    go(step);
  };
  return { trail: [["Episodes", href("episodes", listed)], [episode.task]], content, keys, shown };
}
