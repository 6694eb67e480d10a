// How the outcome of a run is shown: its value and notes, or its problem.
import { request } from "../api.js";
import { button, codeBox, copyButton, el, fill, note } from "../dom.js";
import { Digits, pretty } from "../json.js";
import { bytesOf, fileView, nameFor, save } from "./files.js";
import { treeOf } from "./tree.js";

const effects = {
  none: "Nothing was changed.",
  possible: "The change may have been made. Check before you run it again.",
  done: "The change was made.",
};

/** Returns the view of the contract's result, which is a Map with text, or with data and perhaps files. */
export function resultView(tool, result) {
  const files = (result.get("files") ?? []).map(storedFileView);
  const value = result.has("text") ? result.get("text") : unwrapped(tool, result.get("data"));
  const saysNothing = files.length > 0 && (value === undefined || value?.size === 0);
  return [files, !saysNothing && valueView(tool, value ?? null)];
}

/** The contract answers with {"value": …} for a result that is no object. Where that is in doubt, it stays. */
function unwrapped(tool, data) {
  const inner = data instanceof Map && data.size === 1 ? data.get("value") : undefined;
  if (inner === undefined || inner instanceof Map) {
    return data;
  }
  const isDocument = typeof inner === "string" && /^<|\n/.test(inner);
  return tool.wrapped || isDocument ? inner : data;
}

function valueView(tool, value) {
  if (typeof value === "string" && /^\s*(<[?!][^>]*>\s*)*<svg[\s>]/.test(value)) {
    const drawing = new Blob([value]);
    const file = { name: `${tool.name}.svg`, mime: "image/svg+xml", size: drawing.size, content: () => drawing };
    return [reportingFileView(file), codeBox(value)];
  }
  if (isFile(value)) {
    const mime = value.get("mime");
    const size = Number(value.get("size").text);
    return reportingFileView({
      name: nameFor(tool.name, mime),
      mime,
      size,
      content: () => bytesOf(value.get("base64")),
    });
  }
  const isText = typeof value === "string";
  const text = () => (isText ? value : `${pretty(value)}\n`);
  const saver = button("Save", () => save(`${tool.name}.${isText ? "txt" : "json"}`, text()));
  const actions = el("div.actions.value-actions", {}, copyButton("Copy", text), saver);
  return el("div.value", {}, actions, isText && value !== "" ? codeBox(value) : treeOf(value));
}

/** Reports whether a value is the object in which toolc carries a binary answer. */
function isFile(value) {
  if (!(value instanceof Map) || value.size !== 3 || !(value.get("size") instanceof Digits)) {
    return false;
  }
  return typeof value.get("mime") === "string" && typeof value.get("base64") === "string";
}

/** Returns the view of a job's file. A link could not send the token, so the page fetches it. */
function storedFileView(file) {
  const content = async () => (await request(file.get("url"))).blob();
  const size = Number(file.get("size").text);
  return reportingFileView({ name: file.get("name"), mime: file.get("mime"), size, content });
}

function reportingFileView(file) {
  const trouble = el("div", { role: "alert" });
  const report = (error) => fill(trouble, note("bad", `The file could not be read: ${error.message}.`));
  return [fileView(file, report), trouble];
}

/** Returns what an answer's headers say besides its value. */
export function notesOf(headers) {
  const warnings = JSON.parse(headers.get("Toolc-Warnings") ?? "[]");
  const upstream = Object.entries(JSON.parse(headers.get("Toolc-Upstream-Headers") ?? "{}"));
  const lines = upstream.map(([name, value]) => [el("dt", {}, name), el("dd", {}, [value].flat().join(", "))]);
  const wait = headers.get("Retry-After");
  return [
    headers.has("Idempotent-Replayed") && note("info", "This is the answer to the earlier try. Nothing ran twice."),
    warnings.map((warning) => note("warn", warning)),
    wait && note("warn", `Wait ${wait} s before the next call.`),
    lines.length > 0 && el("dl.headers", {}, lines),
  ];
}

export function problemView(tool, problem) {
  const facts = [problem.code, problem.upstreamStatus && `the API's status was ${problem.upstreamStatus}`];
  const faults = problem.faults.map(({ path, message }) => el("li", {}, path && el("code", {}, path), ` ${message}`));
  return note(
    "bad",
    el("p", {}, problem.message),
    faults.length > 0 && el("ul", {}, faults),
    !tool.readOnly && el("p", {}, el("strong", {}, effects[problem.effect] ?? effects.possible)),
    problem.retryAfter && el("p", {}, `Try again in ${problem.retryAfter} s.`),
    el("p.rules", {}, facts.filter(Boolean).join(" · ")),
  );
}
