// Small parts that every view is built from.

/**
 * Returns an element. The tag may carry classes, as in "p.note.warn". An attribute that starts with "on" is a
 * listener, and one that is false or undefined is left out. A child that is a string becomes text.
 */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) {
      element.addEventListener(key.slice(2), value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(key, value === true ? "" : value);
    }
  }
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. Lists are spread, and false, undefined and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Number.POSITIVE_INFINITY)) {
    if (child) {
      element.append(child);
    }
  }
}

let lastID = 0;

export function uniqueID() {
  lastID++;
  return `part-${lastID}`;
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** Returns a button for something that must not happen twice for one double click. */
export function onceButton(label, act) {
  return button(label, (event) => event.detail <= 1 && act());
}

/** Returns a button that copies what text() gives, and says for a moment how that went. */
export function copyButton(label, text) {
  const control = button(label, async () => {
    control.textContent = (await copy(text())) ? "Copied" : "Could not copy";
    setTimeout(() => fill(control, label), 1500);
  });
  return control;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that came over plain HTTP from another machine has no navigator.clipboard.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}

/** Returns a card with a heading. What follows the title stands beside it. */
export function card(title, beside, ...body) {
  const id = uniqueID();
  const head = el("div.card-head", {}, el("h2", { id }, title), beside);
  return el("section.card", { "aria-labelledby": id }, head, body);
}

/** Returns a note in one of the tones info, warn and bad. */
export function note(tone, ...children) {
  return el("div.note", { "data-tone": tone }, children);
}

export function badge(tone, text) {
  return el("span.badge", { "data-tone": tone }, text);
}

/** Returns a box of code that a keyboard can scroll. It shows only the start of a very long text. */
export function codeBox(text) {
  const longest = 100_000;
  const isCut = text.length > longest;
  const rest = isCut && el("span.muted", {}, `\n… and ${count(text.length - longest, "more character")}`);
  return el("pre", { tabindex: 0 }, text.slice(0, longest), rest);
}

/** Returns the parts of a sentence, with what stands between backticks as code. */
export function sentence(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? el("code", {}, part) : part));
}

/** Returns a description. A long one is folded to its first lines. */
export function description(paragraphs, id) {
  const shortEnough = 170;
  const lines = paragraphs.map((text) => el("p", {}, sentence(text)));
  const text = el("div", { id }, lines);
  if (paragraphs.length <= 2 && paragraphs.join("").length <= shortEnough) {
    return el("div.about", {}, text);
  }
  const fold = (folded) => {
    text.classList.toggle("folded", folded);
    toggle.textContent = folded ? "More" : "Less";
    toggle.setAttribute("aria-expanded", String(!folded));
  };
  const toggle = button("", () => fold(!text.classList.contains("folded")), { class: "link" });
  fold(true);
  return el("div.about", {}, text, toggle);
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function byteSize(bytes) {
  if (bytes < 1024) {
    return count(bytes, "byte");
  }
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

/** Returns a function that calls act once it has not been called for a while. */
export function debounced(milliseconds, act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
}

/** Sets parameters of the page's address, without a new step in its history. An empty value removes one. */
export function setQuery(parameters) {
  const address = new URL(location.href);
  address.hash = "";
  for (const [name, value] of Object.entries(parameters)) {
    if (value) {
      address.searchParams.set(name, value);
    } else {
      address.searchParams.delete(name);
    }
  }
  history.replaceState(history.state, "", address);
}

export function query(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}
