// The ways in which a value can be given. A mode has either a shape, which an editor fills, or a constant.
import { Digits, stringify } from "../json.js";
import { Attachment } from "./attachment.js";

/** rawShape holds any value as JSON. It is for what the JSON view has and the schema does not expect. */
export const rawShape = { kind: "json", label: "JSON" };

const emptyText = { label: "empty text", constant: "" };
const empties = {
  string: emptyText,
  file: emptyText,
  list: { label: "empty list", constant: [] },
  object: { label: "empty object", constant: new Map() },
};

/** Returns the modes of a shape: its editors, then its empty values, then null. */
export function modesOf(outline, shape) {
  const variants = shape.variants?.map(({ label, shape: index }) => ({ label, shape: outline[index] }));
  const editors = [];
  const emptyModes = new Set();
  for (const mode of variants ?? [{ label: shape.kind === "choice" ? "value" : shape.kind, shape }]) {
    // Stripe clears a field with "", and says so with a variant of just that value.
    if (variants && mode.shape.choices?.join() === '""') {
      emptyModes.add(emptyText);
      continue;
    }
    editors.push(mode);
    if (empties[mode.shape.kind] && !mode.shape.notEmpty) {
      emptyModes.add(empties[mode.shape.kind]);
    }
  }
  const constants = [...emptyModes].map((mode) => (emptyModes.size === 1 ? { ...mode, label: "empty" } : mode));
  if (shape.nullable) {
    constants.push({ label: "null", constant: null });
  }
  return [...editors, ...constants];
}

/** Returns the mode that suits a value best, or undefined if none could hold it unchanged. */
export function modeFor(outline, modes, value) {
  if (value === null || isEmpty(value)) {
    const text = stringify(value);
    const constant = modes.find((mode) => !mode.shape && stringify(mode.constant) === text);
    // An editor would take such a value for a blank, unless it is one of its choices.
    return constant ?? modes.find((mode) => mode.shape?.choices?.includes(text));
  }
  const scored = modes.filter((mode) => mode.shape && holds(mode.shape, value));
  return scored.toSorted((a, b) => score(outline, b.shape, value) - score(outline, a.shape, value))[0];
}

function isEmpty(value) {
  return value === "" || (Array.isArray(value) && value.length === 0) || (value instanceof Map && value.size === 0);
}

function holds(shape, value) {
  switch (shape.kind) {
    case "string":
      return typeof value === "string";
    case "file":
      return typeof value === "string" || value instanceof Attachment;
    case "integer":
    case "number":
      return value instanceof Digits;
    case "choice":
      return (shape.choices ?? []).includes(stringify(value));
    case "list":
      return Array.isArray(value);
    case "object":
      return value instanceof Map;
    default:
      return true;
  }
}

/** Says how well a value fits a shape that holds it. */
function score(outline, shape, value) {
  if (shape.kind === "list") {
    const each = outline[shape.each];
    return each.kind === "union" || holds(each, value[0]) ? 0 : -1;
  }
  const points = (shape.fields ?? []).map((field) => scoreMember(outline, field, value.get(field.name)));
  return points.reduce((sum, point) => sum + point, 0);
}

/** A wrong tag outweighs any number of known names. */
function scoreMember(outline, field, member) {
  const wrongTag = -1000;
  if (member === undefined) {
    return field.required ? -1 : 0;
  }
  const shape = outline[field.shape];
  return shape.kind === "choice" && member !== null && !holds(shape, member) ? wrongTag : 1;
}
