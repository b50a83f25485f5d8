"use strict";
// Builds elements. Strings only ever become text nodes, so nothing that a model or a person wrote can be markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, part] of Object.entries(value)) node.style.setProperty(key, part);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function put(node, ...children) {
  node.replaceChildren();
  return fill(node, null, children);
}

const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox])");

let toastTimer;

function toast(message) {
  const node = put(document.getElementById("toast"), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(node), 5000);
}

/** A GET request to the server; with a body, a POST. */
async function ask(path, body) {
  const token = new URLSearchParams(location.search).get("token");
  const headers = { Authorization: `token ${token}`, "Content-Type": "application/json" };
  const request = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(`data/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is the command still running?");
  });
  const value = await response.json();
  if (!response.ok) throw new Error(value.fault);
  return value;
}
