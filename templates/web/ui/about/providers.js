// A tool as each provider is sent it.
import { load } from "../api.js";
import { card, codeBox, copyButton, count, el, fill, note } from "../dom.js";
import { parse, pretty } from "../json.js";

const bytesPerToken = 4;

export async function providerViews(tool) {
  const views = await load(`/tools/${tool.id}/views`);
  const body = el("div.card-body.definition");
  const options = views.map((view) => el("option", {}, view.format));
  const format = el("select", { "aria-label": "Provider's format", oninput: () => draw() }, options);
  const chosen = () => views[format.selectedIndex];
  const text = () => pretty(parse(chosen().definition));
  const draw = () => {
    const { definition, warnings = [] } = chosen();
    const tokens = count(Math.ceil(new Blob([definition]).size / bytesPerToken), "token");
    const command = el("code", {}, `toolc convert --format ${format.value}`);
    const cost = el("p.muted", {}, `About ${tokens}, as `, command, " writes it.");
    const notes = warnings.map((warning) => note("warn", warning));
    fill(body, cost, notes, codeBox(text()));
  };
  draw();
  return card("Definition", el("div.actions", {}, format, copyButton("Copy", text)), body);
}
