// The events of a stream, shown as they come.
import { eventsOf } from "../api.js";
import { button, count, el } from "../dom.js";
import { parse, stringify } from "../json.js";
import { save } from "./files.js";
import { treeOf } from "./tree.js";

/** mostShown keeps the page quick on a long stream. Every event is still saved. */
const mostShown = 500;

/** Reports whether a call with these arguments is answered with events. The page never asks in the user's place. */
export function asksForStream(tool, value) {
  let given = tool.stream?.switch && value;
  for (const name of tool.stream?.switch ?? []) {
    given = given instanceof Map ? given.get(name) : undefined;
  }
  return typeof given === "boolean" ? given : Boolean(tool.stream?.byDefault);
}

export class EventLog {
  /** lines holds each event as JSON. */
  #lines = [];
  #tally = el("p.muted");
  #list = el("ol.events", { tabindex: 0, "aria-label": "Events" });

  constructor(tool) {
    const saver = button("Save", () => save(`${tool.name}.jsonl`, `${this.#lines.join("\n")}\n`));
    this.element = el("div", {}, el("div.file-head", {}, this.#tally, saver), this.#list);
  }

  /** Shows an answer's events. It returns the run that ends them, and its notes as the headers of any other. */
  async read(response) {
    const notes = new Map();
    for await (const { name, data } of eventsOf(response)) {
      if (name === "result") {
        return { run: parse(data), headers: notes };
      }
      if (name === "event") {
        this.#add(data);
      } else if (name === "notes") {
        for (const [header, value] of parse(data)) {
          notes.set(header, stringify(value));
        }
      }
    }
    throw new Error("the stream broke off");
  }

  #add(line) {
    this.#lines.push(line);
    const event = parse(line);
    const label = [`#${this.#lines.length}`, event.get("event"), event.get("id") && `id ${event.get("id")}`];
    const list = this.#list;
    // Someone who has scrolled up to read is left there.
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    list.append(el("li", {}, el("p.rules", {}, label.filter(Boolean).join(" · ")), treeOf(event.get("data"))));
    if (list.children.length > mostShown) {
      list.firstChild.remove();
    }
    if (isAtEnd) {
      list.scrollTop = list.scrollHeight;
    }
    const isCut = this.#lines.length > mostShown;
    this.#tally.textContent = count(this.#lines.length, "event") + (isCut ? `; the last ${mostShown} are shown` : "");
  }
}
