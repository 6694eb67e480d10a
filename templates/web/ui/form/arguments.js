// A tool's arguments, as a form and as JSON. What is sent is always what the open view shows.
import { el, fill, note } from "../dom.js";
import { parse, pretty } from "../json.js";
import { Tabs } from "../tabs.js";
import { attachmentsIn, withAttachments, withStandIns } from "./attachment.js";
import { Reading } from "./reading.js";
import { announce } from "./scalars.js";
import { Place, Slot } from "./slot.js";

export class Arguments {
  #root;
  #tabs;
  #marked = [];
  #json = el("textarea.json", { "aria-label": "Arguments as JSON", spellcheck: "false", autocapitalize: "off" });
  /** shown is the text that was last put in the JSON view. While it stands, the form has nothing to catch up on. */
  #shown = "";
  /** others shows the faults that no field does. */
  #others = el("div", { role: "alert" });

  constructor({ arguments: outline, uploads }) {
    const [shape] = outline;
    const place = new Place(outline);
    const isPlain = shape.kind === "object";
    this.#root = isPlain ? place.editor(shape) : new Slot(place, { name: "arguments", shape });
    const none = isPlain && !shape.fields && !uploads && el("p.muted", {}, "This tool lists no arguments.");
    const views = [
      { key: "form", label: "Form", panel: el("div", {}, none, this.#root.element) },
      { key: "json", label: "JSON", panel: el("div", {}, this.#json) },
    ];
    this.#tabs = new Tabs("View of the arguments", views, (key) => this.#switchTo(key));
    this.switcher = this.#tabs.list;
    this.element = el("div", { oninput: () => this.#changed() }, this.#others, this.#tabs.panels);
    this.#readForm();
  }

  /** Returns {value, faults}. Only a value without faults may be sent. */
  read() {
    if (this.#tabs.selected === "json") {
      return this.#readJSON();
    }
    const { value, reading } = this.#readForm();
    return { value, faults: reading.faults };
  }

  write(value) {
    this.#root.write(value);
    this.#showJSON(value);
    announce(this.element);
  }

  /** Shows faults at their fields, and goes to the first. An empty list clears them. */
  mark(faults) {
    for (const slot of this.#marked) {
      slot.mark("");
    }
    // The JSON view has no fields, so there every fault is listed with its path.
    const inForm = this.#tabs.selected === "form";
    const reading = inForm ? this.#readForm().reading : new Reading();
    const located = faults.map((fault) => reading.locate(fault));
    const placed = located.filter(({ slot }) => slot);
    for (const { slot, message } of placed) {
      slot.mark(message);
    }
    this.#marked = placed.map(({ slot }) => slot);

    const lines = located.filter(({ slot }) => !slot).map(({ message }) => el("p", {}, message));
    fill(this.#others, lines.length > 0 && note("bad", lines));
    this.#json.setAttribute("aria-invalid", String(!inForm && lines.length > 0));
    if (lines.length > 0) {
      this.#others.scrollIntoView({ block: "center" });
    } else {
      this.#marked.toSorted(inPageOrder)[0]?.visit();
    }
  }

  #changed() {
    fill(this.#others);
    this.#json.removeAttribute("aria-invalid");
    // A reading also brings the numbers of items and the summaries of folds up to date.
    this.#readForm();
  }

  #readForm() {
    const reading = new Reading();
    return { value: this.#root.read("", reading) ?? new Map(), reading };
  }

  #readJSON() {
    const refuse = (message) => ({ faults: [{ message }] });
    try {
      const value = withAttachments(parse(this.#json.value.trim() ? this.#json.value : "{}", { strict: true }));
      if (!(value instanceof Map)) {
        return refuse('The arguments must be a JSON object, such as {"name": "value"}.');
      }
      const unread = attachmentsIn(value).find((attachment) => attachment.failure);
      return unread ? refuse(`${unread.name} ${unread.failure}.`) : { value, faults: [] };
    } catch (error) {
      return refuse(`This is not JSON: ${error.message}.`);
    }
  }

  #showJSON(value) {
    this.#json.value = pretty(withStandIns(value));
    this.#shown = this.#json.value;
  }

  /** Carries the arguments over to the other view. JSON that cannot be read stays open, so that it is not lost. */
  #switchTo(view) {
    const { value, faults } = this.read();
    if (view === "form" && faults.length > 0) {
      this.mark(faults);
      return false;
    }
    if (view === "json") {
      this.#showJSON(value);
    } else if (this.#json.value !== this.#shown) {
      this.#root.write(value);
    }
    announce(this.element);
    return true;
  }
}

function inPageOrder(a, b) {
  return a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
