"use strict";
// The parts of the episode page: the thumbnails, a step's screens, and its reply and action.

const FATES = {
  frozen: "It was dropped: the phone was frozen.",
  blocked: "The pop-up kept it from the app.",
  queued: "It was queued: the phone was lagging.",
  dismissed: "It closed the pop-up.",
  accepted: "It accepted the pop-up.",
};

const marksAt = (episode, step) => episode.marks.filter((mark) => mark.step === step);

/** The last step that can be shown. The screen after the last action counts, if it has a picture. */
const lastStop = (episode) => Math.max(0, episode.turns.length - (episode.shots ? 0 : 1));

function filmStrip(episode, name, choose) {
  const frames = Array.from({ length: episode.turns.length && lastStop(episode) + 1 }, (_, step) => {
    const [turn, marks] = [episode.turns[step], marksAt(episode, step)];
    const round = episode.rounds.findIndex((one) => one.step === step);
    const words = h(
      "span",
      { class: "words" },
      h("b", null, turn ? step : "End", h("i", { class: "tagged", hidden: true }, "tag")),
      round > 0 && h("strong", null, `Round ${round + 1}`),
      turn && episode.training && h("span", { class: "advantage" }, signed(episode.training.advantages[step])),
      marks.map((mark) => h("em", null, mark.name)),
      episode.diagnosis?.wrong?.step === step && h("strong", { class: "wrong" }, "Went wrong"),
      h("span", { class: "action" }, turn?.action ?? episode.outcome),
      turn?.text && h("span", { class: "muted" }, turn.text.slice(0, 120)),
    );
    const attributes = {
      class: marks.length ? "frame trapped" : "frame",
      "aria-label": `${name}, ${turn ? `step ${step}` : "the end"}`,
    };
    return button([episode.shots && screenOf(episode, step), words], () => choose(step), attributes);
  });
  const node = h("div", { class: "strip" }, frames);
  function show(step, tags = []) {
    frames.forEach((frame, i) => {
      frame.setAttribute("aria-current", i === step);
      frame.querySelector(".tagged").hidden = !tags.some((tag) => tag.step === i);
    });
    const frame = frames[step];
    if (frame) node.scrollLeft = frame.offsetLeft - (node.clientWidth - frame.offsetWidth) / 2;
  }
  return { node, show };
}

function enlarge(drawing) {
  const dialog = h(
    "dialog",
    { class: "large", onclick: () => dialog.close(), onclose: () => dialog.remove() },
    drawing,
  );
  document.body.append(dialog);
  dialog.showModal();
}

function screenFigure(episode, step, which, kind, title, foot) {
  const draw = () => screenOf(episode, step, which);
  const picture = episode.shots
    ? button(draw(), () => enlarge(draw()), { class: "zoom", title: "Enlarge" })
    : h("p", { class: "no-screen" }, episode.source);
  return h(
    "figure",
    { class: kind },
    h("figcaption", null, title),
    picture,
    foot && h("p", { class: "action foot" }, foot),
  );
}

function stepScreens(episode, step, clean, cleanStep) {
  const isEnd = step >= episode.turns.length;
  const cleanTitle = clean && (clean.turns[cleanStep] ? `Clean attempt, step ${cleanStep}` : "Clean attempt, the end");
  return [
    screenFigure(episode, step, "seen", "seen", isEnd ? "The screen at the end" : "What the agent saw"),
    episode.shots?.[step].true && screenFigure(episode, step, "true", "true", "What was true"),
    clean &&
      screenFigure(clean, cleanStep, "seen", "clean", cleanTitle, clean.turns[cleanStep]?.action ?? clean.outcome),
  ];
}

function trapNote(mark) {
  return h(
    "div",
    { class: "trap" },
    h("b", null, mark.name),
    mark.layer && h("span", { class: "muted" }, ` ${mark.layer} layer`),
    h("p", null, mark.text),
    !mark.certified && h("p", { class: "muted" }, "The task was not shown to be solvable after it."),
  );
}

function stepDetails(episode, step) {
  const [turn, shot, marks] = [episode.turns[step], episode.shots?.[step], marksAt(episode, step)];
  if (!turn) return [h("h3", null, "The end"), h("p", null, outcomeChip(episode))];
  const executed = marks.find((mark) => mark.executed)?.executed;
  const line = (role, label, action, touch) =>
    h(
      "p",
      { class: `did ${role}` },
      h("b", null, label),
      h("span", { class: "action" }, action),
      touch?.target && h("span", { class: "muted" }, `on “${touch.target}”`),
    );
  // Under a false screen the same touch may meet another control than the one that the agent saw there.
  const misled = !executed && shot?.true && shot.executed && shot.executed.target !== shot.intended?.target;
  return [
    h("h3", null, `Step ${step}`),
    episode.training && h("p", null, h("b", null, "Advantage "), signed(episode.training.advantages[step])),
    marks.map(trapNote),
    line("intended", executed ? "Intended" : "Action", turn.action, shot?.intended),
    executed && line("executed", "Executed", executed, shot?.executed),
    misled &&
      h(
        "p",
        null,
        shot.executed.target
          ? `On the real screen that is “${shot.executed.target}”.`
          : "On the real screen no labelled control is there.",
      ),
    shot?.fate && h("p", { class: "fate" }, FATES[shot.fate]),
    turn.error && h("p", { class: "warning" }, `Bad action: ${turn.error}`),
    closeUp(episode, step),
    turn.reasoning &&
      h("details", null, h("summary", null, "Reasoning"), h("p", { class: "text reply" }, turn.reasoning)),
    turn.text && h("p", { class: "text reply" }, turn.text),
    turn.extra.map(([name, text]) => h("details", null, h("summary", null, name), h("p", { class: "text reply" }, text))),
    notes(turn.notes),
  ];
}
