// A JSON value that can be folded. A part is drawn when it is opened, so a huge value costs only what is looked at.
import { button, count, el } from "../dom.js";
import { Digits, stringify } from "../json.js";

/** linesAtFirst is about how many lines are open when a value is first shown. */
const linesAtFirst = 120;
const partsAtOnce = 100;
const longestText = 400;

export function treeOf(value) {
  return el(
    "div.tree",
    { tabindex: 0, role: "group", "aria-label": "Value" },
    nodeOf(value, [], { lines: linesAtFirst }, true),
  );
}

function partsOf(value) {
  if (value instanceof Map) {
    return [...value];
  }
  return Array.isArray(value) ? value.map((item) => [undefined, item]) : [];
}

/** Returns the lines of a value. label stands before it, and budget holds how many more lines may be opened. */
function nodeOf(value, label, budget, isRoot = false) {
  const parts = partsOf(value);
  if (parts.length === 0) {
    return el("div.line", {}, label, scalarOf(value));
  }
  const isList = Array.isArray(value);
  const [opening, closing] = isList ? "[]" : "{}";
  const gist = isList ? count(parts.length, "item") : gistOf(parts);
  const summary = el("summary", {}, label, opening, el("span.gist", {}, ` ${gist} ${closing}`));
  const node = el("details", {}, summary);
  const open = (allowance) => {
    if (node.children.length === 1) {
      const inside = el("div.inside");
      node.append(inside, el("div.line", {}, closing));
      appendParts(inside, parts, allowance);
    }
  };
  node.addEventListener("toggle", () => open({ lines: linesAtFirst }));
  if (isRoot || parts.length <= budget.lines) {
    node.open = true;
    open(budget);
  }
  return node;
}

function appendParts(inside, parts, budget) {
  const now = parts.slice(0, partsAtOnce);
  budget.lines -= now.length;
  for (const [key, part] of now) {
    const label = key === undefined ? [] : [el("span.key", {}, JSON.stringify(key)), ": "];
    inside.append(nodeOf(part, label, budget));
  }
  const later = parts.slice(partsAtOnce);
  if (later.length > 0) {
    const showMore = () => {
      more.remove();
      appendParts(inside, later, { lines: 0 });
    };
    const more = button(`Show more (${later.length.toLocaleString("en")} left)`, showMore, { class: "link" });
    inside.append(more);
  }
}

/** Returns the first few plain members of an object, by which a folded record can be told from the next. */
function gistOf(members) {
  const longest = 60;
  const isShort = ([, value]) => value instanceof Digits || (typeof value === "string" && value.length < longest);
  const shown = members.filter(isShort).slice(0, 2);
  if (shown.length === 0) {
    return count(members.length, "member");
  }
  return `${shown.map(([key, value]) => `${key}: ${stringify(value)}`).join(", ")}, …`;
}

function scalarOf(value) {
  const text = stringify(value);
  if (typeof value !== "string") {
    return el(value instanceof Digits ? "span.number" : "span.word", {}, text);
  }
  const shown = el("span.text", {}, text.slice(0, longestText));
  if (text.length <= longestText) {
    return shown;
  }
  const showAll = () => {
    shown.textContent = text;
    more.remove();
  };
  const more = button(`… all ${count(value.length, "character")}`, showAll, { class: "link" });
  return [shown, more];
}
