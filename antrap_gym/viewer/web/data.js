"use strict";
// Data, from the server or from the static site's scripts; and links, which hold all of a page's state.

const LIVE = document.documentElement.dataset.source === "server";
const MOST_KEPT = LIVE ? 80 : 2000;
const loaded = new Map();
const delivered = new Map();

/** Each of the static site's data files calls this. */
function deliver(path, value) {
  delivered.set(path, value);
}

function fromScript(path) {
  return new Promise((resolve, reject) => {
    const done = () => {
      script.remove();
      if (delivered.has(path)) resolve(delivered.get(path));
      else reject(new Error("This site has no such page."));
      delivered.delete(path);
    };
    const script = h("script", { src: `data/${path}.js`, onload: done, onerror: done });
    document.head.append(script);
  });
}

async function load(...parts) {
  if (!parts.every((part) => /^\w+$/.test(part ?? ""))) throw new Error("This link is damaged.");
  const path = parts.join("/");
  const promise = loaded.get(path) ?? (LIVE ? ask(path) : fromScript(path));
  loaded.delete(path);
  loaded.set(path, promise);
  if (loaded.size > MOST_KEPT) loaded.delete(loaded.keys().next().value);
  const value = await promise.catch((error) => {
    loaded.delete(path);
    throw error;
  });
  if (value.fault) throw new Error(value.fault);
  return value;
}

/** A run's tags. They are never cached from a server, since other people may be tagging. */
const loadTags = (run) => (LIVE ? ask(`tags/${encodeURIComponent(run)}`) : load("tags", run));

/** An episode, with its pictures by name. */
async function loadEpisode(run, number) {
  const episode = await load("episode", run, number);
  if (episode.pictures) return episode;
  const names = new Set((episode.shots ?? []).flatMap((shot) => [shot.seen, shot.true]).filter(Boolean));
  const pictures = await Promise.all([...names].map(async (name) => [name, await load("picture", name)]));
  return { ...episode, pictures: Object.fromEntries(pictures) };
}

/** A link to a page. Each change gives a key one value, several, or none; later ones win. */
function href(page, query, ...changes) {
  const next = new URLSearchParams(query ?? "");
  for (const [key, values] of changes.flatMap((change) => Object.entries(change))) {
    next.delete(key);
    for (const value of [values].flat()) if (value != null && value !== "") next.append(key, value);
  }
  return `#/${page}${String(next) && "?"}${next}`;
}
