// The fields for the token, and for any key of the caller's own that the server passes on to an API.
// What they hold is kept for as long as the browser's tab, and only for this registry.
import { credentials, Problem, request, root } from "./api.js";
import { debounced, fill, sentence } from "./dom.js";

const token = document.getElementById("token");
const state = document.getElementById("token-state");
const fault = document.getElementById("token-fault");
const fields = [...document.querySelectorAll(".token input")];

const whereToFind = {
  server: "It is the server's `TOOLC_TOKEN`. If that was not set, `toolc serve` printed one when it started.",
  issuer: "Use an access token from your sign-in provider, or ask whoever runs this server.",
};

const listeners = [];

/** Calls listener whenever the page may have become another caller. */
export function onTokenChange(listener) {
  listeners.push(listener);
}

export function setUpToken() {
  const announce = debounced(300, () => {
    verify();
    for (const listener of listeners) {
      listener();
    }
  });
  for (const field of fields) {
    restore(field);
    field.addEventListener("input", () => {
      adopt(field);
      announce();
    });
  }
  // A page that Back brings out of the browser's cache must not keep a token that has been cleared since.
  addEventListener("pageshow", () => {
    for (const field of fields.filter((other) => stored(other) !== typed(other))) {
      restore(field);
      announce();
    }
  });
  verify();
}

/** Marks the field for a refusal that is about the token, and takes the user there. */
export function askForToken(problem) {
  if (token) {
    mark(typed(token) ? reasonOf(problem) : "This tool needs a token.");
    token.focus();
    token.scrollIntoView({ block: "center" });
  }
}

function reasonOf(problem) {
  const detail = problem.code === "token.invalid" ? problem.message : "the bearer token is not valid";
  return `${detail[0].toUpperCase()}${detail.slice(1)}.`;
}

/** Returns a secret without what often comes with a pasted one: quotes, space and, for the token, "Bearer". */
function typed(field) {
  const unquoted = (text) => text.trim().replace(/^(["'])(.*)\1$/, "$2");
  const text = unquoted(field.value);
  return field === token ? unquoted(text.replace(/^(authorization:\s*)?bearer(\s+|$)/i, "")) : text;
}

function restore(field) {
  field.value = stored(field);
  adopt(field);
}

function adopt(field) {
  const secret = typed(field);
  const header = field.dataset.header ?? "Authorization";
  store(field, secret);
  // A browser refuses to put other characters in a header.
  const isUnsendable = /[^ -~]/.test(secret);
  if (secret === "" || isUnsendable) {
    credentials.delete(header);
  } else {
    credentials.set(header, field === token ? `Bearer ${secret}` : secret);
  }
  field.setAttribute("aria-invalid", String(isUnsendable));
  if (field === token) {
    mark(isUnsendable ? "This has a character that no token has." : "");
  }
}

async function verify() {
  const sent = credentials.get("Authorization");
  if (!sent) {
    return;
  }
  const isCurrent = () => sent === credentials.get("Authorization");
  try {
    await request("/ui/data/caller");
    state.textContent = isCurrent() ? "Accepted" : "";
  } catch (error) {
    // Any other failure says nothing of the token, and a run will report it.
    if (isCurrent() && error instanceof Problem && error.isAboutToken) {
      mark(reasonOf(error));
    }
  }
}

function mark(message) {
  state.textContent = "";
  token.setAttribute("aria-invalid", String(message !== ""));
  fill(fault, message && sentence(`${message} ${whereToFind[token.dataset.source]}`));
}

function storageKey(field) {
  return `toolc ${root.pathname} ${field.dataset.header ?? "token"}`;
}

function stored(field) {
  try {
    return sessionStorage.getItem(storageKey(field)) ?? "";
  } catch {
    return typed(field);
  }
}

function store(field, secret) {
  try {
    if (secret) {
      sessionStorage.setItem(storageKey(field), secret);
    } else {
      sessionStorage.removeItem(storageKey(field));
    }
  } catch {
    // A browser may forbid storage. The secret then lasts as long as the page.
  }
}
