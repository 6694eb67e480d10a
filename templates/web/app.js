// Everything from a spec or a tool reaches the page through textContent, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);

function setUpList() {
  const [search, family, readOnly] = ["search", "family", "read-only"].map(byId);
  const rows = [...byId("tools").children].map((row) => ({
    row,
    text: [row.querySelector("a").textContent, row.querySelector("p").textContent, row.dataset.keywords].join(" ").toLowerCase(),
    reads: row.querySelector(".reads") !== null,
  }));
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    let count = 0, tokens = 0;
    for (const { row, text, reads } of rows) {
      const shown = words.every((word) => text.includes(word)) && [row.dataset.family, ""].includes(family.value) && (reads || !readOnly.checked);
      row.hidden = !shown;
      if (shown) {
        count++;
        tokens += Number(row.dataset.tokens);
      }
    }
    const tools = count === rows.length ? `${count}` : `${count} of ${rows.length}`;
    byId("shown").textContent = `${tools} ${rows.length === 1 ? "tool" : "tools"}, about ${tokens.toLocaleString("en")} tokens`;
    byId("none").hidden = count > 0;
  };
  const linked = new URLSearchParams(location.hash.slice(1)).get("family");
  if ([...family.options].some((option) => option.value === linked)) family.value = linked;
  for (const control of [search, family, readOnly]) control.addEventListener("input", apply);
  addEventListener("pageshow", apply);
}

// JSON is handled as text throughout, because parsing it would round large integers.
function indent(json) {
  let depth = 0;
  const line = () => "\n" + "  ".repeat(depth);
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return (depth++, token + line());
    if (token === "}" || token === "]") return (depth--, line() + token);
    return { ",": "," + line(), ":": ": " }[token] ?? token.trim();
  });
}

function mark(field, message) {
  const fault = field.querySelector(".fault");
  fault.textContent = message && fault.textContent ? `${fault.textContent}\n${message}` : message;
  field.querySelector(".value").setAttribute("aria-invalid", message !== "");
}

// readArguments returns the form as JSON text, or null after marking what is not JSON.
function readArguments(fields) {
  const members = [];
  let valid = true;
  for (const field of fields) {
    const { name, control, required } = field.dataset;
    let text = field.querySelector(".value").value;
    if (text === "" && !(control === "text" && required === "true")) continue;
    try {
      if (control === "text") text = JSON.stringify(text);
      else JSON.parse(text);
    } catch {
      if (control === "number") {
        text = JSON.stringify(text); // the server says what is wrong with it
      } else {
        mark(field, "is not valid JSON; put text in double quotes");
        valid = false;
      }
    }
    members.push(control === "rest" ? text.trim().slice(1, -1).trim() : `${JSON.stringify(name)}:${text}`);
  }
  return valid ? `{${members.filter(Boolean).join(",")}}` : null;
}

function show(outcome, status, body) {
  byId("status").className = outcome;
  byId("status").textContent = status;
  byId("result").hidden = body === "";
  byId("result").textContent = body.length > 500000 ? body.slice(0, 500000) + "…" : body;
}

function setUpForm(form) {
  const fields = [...form.querySelectorAll("[data-control]")], button = form.querySelector("button"), token = byId("token");
  if (token) token.value = sessionStorage.getItem("token") ?? "";
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    fields.forEach((field) => mark(field, ""));
    const input = readArguments(fields);
    if (input === null) return show("failed", "Not sent: fix the marked arguments.", "");
    const headers = { "Content-Type": "application/json" };
    if (token?.value) {
      sessionStorage.setItem("token", token.value);
      headers.Authorization = `Bearer ${token.value.trim()}`;
    }
    button.disabled = true;
    show("muted", "Running…", "");
    try {
      const response = await fetch(form.dataset.url, { method: "POST", headers, body: `{"input":${input}}` });
      const text = await response.text(), answer = JSON.parse(text), problem = answer.error ?? answer;
      if (answer.state === "succeeded") {
        const next = response.headers.get("Toolc-Next-Page");
        const result = text.slice(text.indexOf('"result":') + '"result":'.length, text.lastIndexOf(',"took_ms"'));
        return show("succeeded", `Succeeded in ${answer.took_ms} ms.${next ? ` Next page: ${next}` : ""}`, indent(result));
      }
      for (const { path = "", message } of problem.errors ?? []) {
        const [, step, ...deeper] = path.split("/");
        const field = fields.find((candidate) => candidate.dataset.name === step?.replaceAll("~1", "/").replaceAll("~0", "~"));
        if (field && step !== undefined) mark(field, deeper.length ? `/${deeper.join("/")} ${message}` : message);
      }
      show("failed", `${problem.title}: ${problem.detail ?? problem.code}`, indent(JSON.stringify(problem)));
    } catch (error) {
      show("failed", `The server did not answer: ${error.message}`, "");
    } finally {
      button.disabled = false;
    }
  });
}

if (byId("tools")) setUpList();
if (byId("run")) setUpForm(byId("run"));
