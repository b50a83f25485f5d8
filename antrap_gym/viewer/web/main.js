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
const MOST_WAITING_KEYS = 20;
/** Where the reader was on each page: its scroll, and that of its wide tables. */
const places = new Map();
let current = { name: null, keys: {} };
let [renders, loading, waitingKeys, choosing] = [0, false, [], false];

const scrollers = () => [...main.querySelectorAll(".scroll")];

const notify = (message) => put(document.getElementById("notice"), message);

/** Goes to a link. Keys that are pressed from now on wait for its page. */
function navigate(link, replacing) {
  if (link === location.hash) return;
  loading = true;
  if (replacing) location.replace(link);
  else location.hash = link;
}

function faultPage(error) {
  const back = h("a", { class: "link", href: "#/" }, "Go to the report");
  return { trail: [], content: h("p", { class: "fault" }, error.message, " ", back) };
}

/** Shows the link's page. A refresh that fails throws, and leaves the page as it is. */
async function render(isRefresh) {
  const ticket = ++renders;
  const [, name, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  if (!isRefresh) main.setAttribute("aria-busy", (loading = true));
  let page;
  try {
    if (!PAGES.has(name)) throw new Error("This link is damaged.");
    page = await PAGES.get(name)(new URLSearchParams(search));
  } catch (error) {
    if (isRefresh) throw error;
    page = faultPage(error);
  }
  if (ticket !== renders) return;
  const [focus, place] = [document.activeElement.id, `${name} ${page.place ?? ""}`];
  places.set(current.place, { top: scrollY, lefts: scrollers().map((node) => node.scrollLeft) });
  const trail = [["Report", "#/"], ...page.trail];
  put(
    document.getElementById("trail"),
    trail.map(([text, link]) => h(link ? "a" : "span", { href: link }, text)),
  );
  document.title = `${trail.at(-1)[0]} · AnTrap`;
  put(main, page.content).setAttribute("aria-busy", (loading = choosing = false));
  const { top, lefts } = ((name !== "episode" || name === current.name) && places.get(place)) || { top: 0, lefts: [] };
  current = { name, place, keys: page.keys ?? {} };
  page.grow?.();
  document.getElementById(focus)?.focus({ preventScroll: true });
  scrollers().forEach((node, i) => (node.scrollLeft = lefts[i] ?? 0));
  scrollTo(0, top);
  page.shown?.();
  while (waitingKeys.length && !loading) current.keys[waitingKeys.shift()]?.();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (isTyping(event)) {
    if (event.key === "Escape") event.target.blur();
  } else if (loading && /^(.|Arrow(Left|Right)|Home|End|Escape)$/.test(event.key)) {
    if (!event.repeat && waitingKeys.length < MOST_WAITING_KEYS) waitingKeys.push(event.key);
  } else if (Object.hasOwn(current.keys, event.key)) {
    event.preventDefault();
    current.keys[event.key]();
  }
}

/** Refreshes the page when a run changes, unless it is an episode's page or a filter's menu is open. */
async function watch() {
  let [known, stale] = [(await ask("stamp").catch(() => ({}))).stamp, false];
  render();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    try {
      const { stamp, notice } = await ask("stamp");
      if (stamp !== known) loaded.clear();
      [known, stale] = [stamp, stale || stamp !== known];
      if (stale && current.name !== "episode" && !choosing && !loading) {
        await render(true);
        stale = false;
      }
      notify(notice);
    } catch (error) {
      notify(`This page is no longer updated. ${error.message}`);
    }
  }
}

addEventListener("hashchange", () => render());
addEventListener("keydown", onKey);
addEventListener("pointerdown", (event) => (choosing = event.target.matches?.("select")));
addEventListener("focusout", (event) => (choosing &&= !event.target.matches("select")));
history.scrollRestoration = "manual";
if (LIVE) watch();
else render();
