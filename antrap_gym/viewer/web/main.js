"use strict";
// Shows the page that the link names, and keeps up with a run in progress.

const PAGES = new Map([
  ["", reportPage],
  ["episodes", listPage],
  ["episode", episodePage],
  ["training", trainingPage],
]);
const POLL_MS = 5000;
const main = document.querySelector("main");
let current = { name: null, keys: {} };
let renders = 0;

async function render() {
  const ticket = ++renders;
  const [, name, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  main.setAttribute("aria-busy", "true");
  current.keys = {}; // The page that is being left must not write its link over the new one.
  let page;
  try {
    if (!PAGES.has(name)) throw new Error("This link is damaged.");
    page = await PAGES.get(name)(new URLSearchParams(search));
  } catch (error) {
    page = {
      trail: [],
      content: h(
        "p",
        { class: "fault" },
        error.message,
        " ",
        h("a", { class: "link", href: "#/" }, "Go to the report"),
      ),
    };
  }
  if (ticket !== renders) return;
  const [focus, top] = [document.activeElement.id, name === current.name ? scrollY : 0];
  const trail = [["Report", "#/"], ...page.trail];
  put(
    document.getElementById("trail"),
    trail.map(([text, link]) => h(link ? "a" : "span", { href: link }, text)),
  );
  document.title = `${trail.at(-1)[0]} · AnTrap`;
  put(main, page.content).setAttribute("aria-busy", "false");
  current = { name, keys: page.keys ?? {} };
  page.shown?.();
  document.getElementById(focus)?.focus();
  scrollTo(0, top);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (isTyping(event)) {
    if (event.key === "Escape") event.target.blur();
  } else if (Object.hasOwn(current.keys, event.key)) {
    event.preventDefault();
    current.keys[event.key]();
  }
}

/** Refreshes the page when the run changes, unless it is an episode's page or a filter is being set. */
async function watch() {
  const stampNow = (otherwise) =>
    ask("stamp").then(
      (answer) => answer.stamp,
      () => otherwise,
    );
  let [known, stale] = [await stampNow(null), false];
  render();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const stamp = document.hidden ? known : await stampNow(known);
    if (stamp !== known) loaded.clear();
    [known, stale] = [stamp, stale || stamp !== known];
    if (stale && current.name !== "episode" && !document.activeElement.matches("select")) {
      stale = false;
      await render();
    }
  }
}

addEventListener("hashchange", render);
addEventListener("keydown", onKey);
if (LIVE) watch();
else render();
