"use strict";
// A step's tags, and the form that adds one.

function remembered(key, value) {
  try {
    if (value != null) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? "";
  } catch {
    return ""; // The browser may forbid storage.
  }
}

/** What is typed and not yet saved, by run, episode and step. It outlives the episode's page. */
const drafts = new Map();

/** The tag panel: its node, the episode's tags, and `show(step)`. It calls `changed` when they change. */
function tagPanel(run, episode, limits, stored, changed) {
  let step = null;
  const draftOf = (at) => `${run}/${episode.number}/${at}`;
  const list = h("ul", { class: "tags" });
  const options = limits.choices.map((name) => h("option", { value: name }, name.replaceAll("_", " ")));
  const subcategory = h(
    "select",
    { name: "subcategory", required: true, "aria-label": "Subcategory" },
    h("option", { value: "" }, "Subcategory…"),
    options,
  );
  const note = h("textarea", {
    name: "note",
    rows: 2,
    maxlength: limits.note,
    placeholder: "Note",
    "aria-label": "Note",
  });
  const author = h("input", {
    name: "author",
    maxlength: limits.author,
    placeholder: "Your name",
    "aria-label": "Your name",
    value: remembered("antrap.author"),
  });
  const save = h("button", { class: "primary" }, "Save tag");

  async function send(verb, body) {
    try {
      stored = await ask(`tags/${run}/${verb}`, body);
      changed();
      return true;
    } catch (error) {
      toast(`Not saved: ${error.message}`);
      return false;
    }
  }

  async function submit(event) {
    event.preventDefault();
    if (save.disabled) return;
    const tag = {
      number: episode.number,
      step,
      subcategory: subcategory.value,
      note: note.value,
      author: author.value.trim(),
    };
    remembered("antrap.author", tag.author);
    save.disabled = true;
    if (await send("add", tag)) {
      drafts.delete(draftOf(tag.step));
      if (step === tag.step) [subcategory.value, note.value] = ["", ""];
      document.activeElement.blur();
    }
    save.disabled = false;
  }

  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const oninput = () => drafts.set(draftOf(step), [subcategory.value, note.value]);
  const form = h("form", { class: "tagging", onsubmit: submit, onkeydown, oninput }, subcategory, author, note, save);
  const all = () => stored.tags.filter((tag) => tag.number === episode.number);

  function item(tag) {
    const remove = () => confirm("Remove this tag?") && send("remove", { id: tag.id });
    return h(
      "li",
      null,
      h("span", { class: "chip tag" }, tag.subcategory),
      h("span", { class: "muted" }, [tag.author, tag.time.slice(0, 10)].filter(Boolean).join(", ")),
      LIVE && button("Remove", remove, { class: "quiet" }),
      tag.note && h("p", { class: "text" }, tag.note),
    );
  }

  function show(next) {
    // What is typed belongs to its step, and must not be saved on another.
    if (next !== step) [subcategory.value, note.value] = drafts.get(draftOf((step = next))) ?? ["", ""];
    form.hidden = step >= episode.turns.length;
    const unread =
      stored.unread > 0 &&
      h("li", { class: "warning" }, `${count(stored.unread, "line")} of tags.jsonl could not be read.`);
    put(
      list,
      all()
        .filter((tag) => tag.step === step)
        .map(item),
      unread,
    );
  }

  return { node: h("div", null, list, LIVE && form), all, show, focus: () => subcategory.focus() };
}
