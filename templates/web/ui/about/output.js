// The whole shape of what a tool returns. A part is drawn when it is opened, since a shape may contain itself.
import { load } from "../api.js";
import { badge, card, description, el, fill, sentence } from "../dom.js";

const mostChoicesShown = 40;

export async function outputView(tool) {
  const { result, event } = await load(`/tools/${tool.id}/output`);
  const unknown = el("p.muted", {}, "The source does not describe its shape.");
  const body = el("div.card-body", {}, el("p", {}, sentence(tool.returns)), result ? partsOf(result, 0) : unknown);
  return [
    card("Output", result && typeOf(result[0]), body),
    event && card("Each event", typeOf(event[0]), el("div.card-body", {}, partsOf(event, 0))),
  ];
}

function typeOf(shape) {
  return el("span.type", {}, shape.label);
}

/** Returns the named parts of a shape. Those of a list are its items' own, which saves a level. */
function membersOf(outline, index) {
  const shape = outline[index];
  if (shape.label === "any") {
    return [];
  }
  if (shape.kind === "union") {
    return shape.variants.map((variant) => ({ name: `as ${variant.label}`, shape: variant.shape }));
  }
  const each = outline[shape.each];
  if (shape.kind === "list" && each.kind === "object") {
    return membersOf(outline, shape.each);
  }
  if (!each || each.label === "any") {
    return shape.fields ?? [];
  }
  return [...(shape.fields ?? []), { name: shape.kind === "list" ? "each item" : "any name", shape: shape.each }];
}

function partsOf(outline, index) {
  const rows = membersOf(outline, index).map((member) => el("li", {}, memberView(outline, member)));
  return rows.length > 0 && el("ul.shape", {}, rows);
}

function memberView(outline, member) {
  const shape = outline[member.shape];
  const head = [
    el("span.name", {}, member.name),
    typeOf(shape),
    member.required && el("span.muted", {}, "always present"),
    member.deprecated && badge("plain", "deprecated"),
  ];
  const details = [member.about && description(member.about), valuesOf(shape)];
  if (membersOf(outline, member.shape).length === 0) {
    return [el("div.member", {}, head), details];
  }
  const parts = el("div");
  const ontoggle = () => parts.hasChildNodes() || fill(parts, details, partsOf(outline, member.shape));
  return el("details", { ontoggle }, el("summary.member", {}, head), parts);
}

function valuesOf(shape) {
  const choices = shape.label.startsWith("boolean") ? [] : (shape.choices ?? []);
  const others = choices.length - mostChoicesShown;
  const listed = choices.slice(0, mostChoicesShown).join(", ") + (others > 0 ? `, and ${others} more` : "");
  const facts = [listed, ...(shape.rules ?? [])].filter(Boolean);
  return facts.length > 0 && el("p.rules", {}, facts.join(" · "));
}
