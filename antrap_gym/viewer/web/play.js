"use strict";
// Playing by hand. All that the page knows is the goal and the picture.

const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const KEYS = new Map([
  ["Escape", "navigate_back"],
  ["Home", "navigate_home"],
  ["Enter", "keyboard_enter"],
]);
const DOUBLE_CLICK_MS = 500;
/** The same action again within this time is the second half of a double click. */
const ECHO_MS = 200;
const DRAFTS = ["text", "answer"];
let state = {};
let started = null;
let [queue, lastAction] = [Promise.resolve(), {}];
/** The text that was last held back because no field was selected. */
let unplacedText = null;

function pause(message, canStart) {
  put(byId("message"), message);
  [byId("pause").hidden, byId("desk").hidden, byId("start").hidden] = [false, true, !canStart];
  if (canStart) byId("start").focus();
}

function openingWords() {
  if (state.step) return "You are in the middle of a task.";
  if (state.resumed) return "Welcome back. A task that you had not finished will begin again, now or later.";
  return "You will get a task and a phone. Do the task, and then say that it is done.";
}

function endingWords(action) {
  if (action?.action_type === "status") return "That task is over.";
  if (action && state.left === 1) return "That task has ended: its steps are used up, and saying that it is done takes one.";
  return "That task has ended, in another window or because the phone failed.";
}

async function show(next, action) {
  while (next.phase === "waiting") next = await ask("state");
  const [before, ended, roundsDone] = [state.play, endingWords(action), state.earlier?.length];
  state = next;
  if (state.phase === "over") {
    put(byId("place"));
    return pause(`${before ? ended : ""} It was the last. Thank you; you can close this page.`, false);
  }
  byId("screen").src = state.picture;
  await byId("screen").decode();
  put(byId("goal"), state.goal);
  put(
    byId("earlier"),
    state.earlier.map((goal) => h("li", { class: "text" }, `Done: ${goal}`)),
  );
  put(byId("place"), `Task ${state.place.join(" of ")} · ${count(state.step, "step")} used`);
  put(byId("left"), state.left && `${count(state.left, "step")} left, and saying that the task is done takes one.`);
  if (state.play === before && state.earlier.length > roundsDone) {
    byId("answer").value = "";
    toast("That is done. There is a further instruction.");
  }
  if (state.play === before) return;
  for (const id of DRAFTS) byId(id).value = sessionStorage.getItem(draftKey(id)) ?? "";
  byId("replace").checked = false;
  const apps = state.apps.toSorted().map((app) => h("option", { value: app }, app));
  put(byId("apps"), h("option", { value: "" }, "Choose an app…"), apps);
  // A pause, so that a tap that was meant for the last task cannot land in this one.
  pause(before ? `${ended} Ready for the next?` : openingWords(), true);
}

async function during(work) {
  main.setAttribute("aria-busy", true);
  try {
    await work();
  } catch (error) {
    toast(error.message);
  }
  main.setAttribute("aria-busy", false);
}

const roundOf = ({ play, earlier }) => `${play}.${earlier?.length}`;

const draftKey = (id) => `${roundOf(state)} ${id}`;

/** As `send`, for what a mouse can cause: the second half of a double click is dropped. */
function act(action) {
  const [now, written] = [performance.now(), JSON.stringify(action)];
  const isEcho = written === lastAction.written && now - lastAction.at < ECHO_MS;
  lastAction = { written, at: now };
  return isEcho ? Promise.resolve(false) : send(action);
}

/** Sends an action once the earlier ones are done, unless its task is over by then. Resolves to whether it was taken. */
function send(action) {
  const round = roundOf(state);
  if (byId("desk").hidden) return Promise.resolve(false);
  return (queue = queue.then(async () => {
    let taken = false;
    if (round !== roundOf(state)) return false;
    await during(async () => {
      const next = await ask("move", { turn: state.turn, action });
      if (!(taken = !next.stale)) toast("That screen was out of date, so nothing was done.");
      await show(next, taken ? action : null);
    });
    return taken;
  }));
}

async function sendText() {
  const [text, clear_text, round] = [byId("text").value, byId("replace").checked, roundOf(state)];
  [byId("text").value, byId("replace").checked, unplacedText] = ["", false, null];
  document.activeElement.blur();
  if (!(await act({ action_type: "input_text", text, clear_text })) && round === roundOf(state)) {
    byId("text").value = text + byId("text").value;
  }
}

/** Text that was typed while a field was selected goes to that field, before a gesture leaves it. */
function gesture(action) {
  if (byId("text").value && state.typing) sendText();
  act(action);
}

function finish(status) {
  if (byId("text").value && !byId("answer").value.trim()) {
    [byId("answer").value, byId("text").value] = [byId("text").value, ""];
    byId("answer").focus();
    return toast("What you typed was not sent to the phone, and is now your answer. Check it, and press again.");
  }
  act({ action_type: "status", goal_status: status, text: byId("answer").value.trim() || null });
}

function onKey(event) {
  if (byId("desk").hidden || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const onButton = event.target.matches("button");
  // Text that waits to be typed is what Enter is for, even after a click on the phone or on "Replace".
  const inText = event.target === byId("text") || (byId("text").value && !onButton && !isTyping(event));
  if (event.key === "Enter" && event.repeat) {
    event.preventDefault();
  } else if (event.key === "Enter" && inText && !event.shiftKey) {
    event.preventDefault();
    byId("typing").requestSubmit();
  } else if (event.key === "Enter" && event.target === byId("answer")) {
    if (byId("answer").value.trim()) finish("complete");
  } else if (isTyping(event)) {
    if (event.key === "Escape") event.target.blur();
  } else if (KEYS.has(event.key) && !(event.key === "Enter" && onButton)) {
    event.preventDefault();
    if (!event.repeat) send({ action_type: KEYS.get(event.key) });
  } else if (event.key === "Backspace" && !byId("text").value) {
    if (state.typing !== false && !event.repeat) send({ action_type: "key", keycode: "KEYCODE_DEL" });
  } else if (event.key === "Backspace" || (event.key.length === 1 && event.key !== " ")) {
    byId("text").focus();
  }
}

function onSubmit(id, handler) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handler();
  });
}

onSubmit("typing", async () => {
  await queue; // A tap on a field may still be on its way.
  const text = byId("text").value;
  if (state.typing === false && text !== unplacedText) {
    unplacedText = text;
    toast("No field is selected. Tap one first, or send it again to type it anyway.");
  } else if (text || byId("replace").checked) sendText();
});
onSubmit("opening", () => act({ action_type: "open_app", app_name: byId("apps").value }));
byId("desk").addEventListener("click", ({ target, detail }) => {
  const { action, key, status } = target.dataset;
  if (detail && target.matches("button")) target.blur(); // Or the next Enter would press it again.
  if (action) act({ action_type: action });
  else if (key) act({ action_type: "key", keycode: key });
  else if (status) finish(status);
  else if (target.id === "zoom") target.setAttribute("aria-pressed", byId("desk").classList.toggle("zoomed"));
});
addEventListener("paste", (event) => {
  if (!byId("desk").hidden && !isTyping(event)) byId("text").value += event.clipboardData.getData("text");
});
addEventListener("pagehide", () => DRAFTS.forEach((id) => sessionStorage.setItem(draftKey(id), byId(id).value)));
byId("start").addEventListener("click", (event) => {
  [byId("pause").hidden, byId("desk").hidden, started] = [true, false, event];
});
// The second half of a double click on Start must not land on whatever has taken its place.
for (const kind of ["pointerdown", "click"]) {
  const ignoreEcho = (event) => {
    if (!started?.detail || event.timeStamp - started.timeStamp > DOUBLE_CLICK_MS || apart(event, started)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  byId("desk").addEventListener(kind, ignoreEcho, { capture: true });
}
addEventListener("keydown", onKey);
watchGestures(byId("screen"), () => state, gesture);
during(async () => show(await ask("state")));
