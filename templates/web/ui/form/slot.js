// A slot is the place for one value: a field, an item or an entry.
//
// One rule holds at every depth: a blank is not sent. An empty value and null are chosen from the slot's menu.
import { badge, button, description, el, fill, uniqueID } from "../dom.js";
import { stringify } from "../json.js";
import { ListEditor, ObjectEditor } from "./containers.js";
import { modeFor, modesOf, rawShape } from "./modes.js";
import { Reading } from "./reading.js";
import { announce, ChoiceEditor, FileEditor, JSONEditor, NumberEditor, TextEditor } from "./scalars.js";

const editors = {
  string: TextEditor,
  integer: NumberEditor,
  number: NumberEditor,
  choice: ChoiceEditor,
  file: FileEditor,
  json: JSONEditor,
  list: ListEditor,
  object: ObjectEditor,
};

/** A Place is where in a form an editor stands. around lists the shapes of the editors that it is inside. */
export class Place {
  constructor(outline, around = [], required = true) {
    this.outline = outline;
    this.around = around;
    this.required = required;
    this.depth = around.length;
  }

  editor(shape) {
    const inside = new Place(this.outline, [...this.around, shape]);
    const slot = (options) => new Slot(inside, options);
    return new editors[shape.kind](shape, { outline: this.outline, depth: this.depth, required: this.required, slot });
  }
}

/** Someone who tabs on and types, expecting the next field, must not choose "empty" or "null" by their letters. */
function ignoreLetters(event) {
  if (/^\S$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
  }
}

export class Slot {
  #place;
  #options;
  #modes;
  #mode;
  /** unset is the mode in which nothing has been given. */
  #unset;
  /** usual is the mode whose editor is shown while the slot is unset. Without one, the slot offers its modes. */
  #usual;
  /** made keeps the editor of each mode, so that a look at another mode loses nothing. */
  #made = new Map();
  #editor;

  #name = el("span.name", { id: uniqueID() });
  #menu = el("select.mode", {
    onkeydown: ignoreLetters,
    oninput: () => this.#enter(this.#modes[this.#menu.selectedIndex]),
  });
  #body = el("div.slot-body", { oninput: () => this.#followEditor() });
  #fault = el("p.fault", { id: uniqueID() });
  #aboutID = uniqueID();
  #remover;

  /** options are those of a field in the outline. An item or an entry has remove, and an entry has lead. */
  constructor(place, options) {
    this.required = options.required ?? true;
    this.#place = new Place(place.outline, place.around, this.required);
    this.#options = options;
    const modes = modesOf(place.outline, options.shape);
    this.#usual = this.#usualAmong(modes.filter((mode) => mode.shape));
    this.#unset = this.required ? (this.#usual ?? { label: "choose…" }) : { label: "absent" };
    this.#modes = [...new Set([this.#unset, ...modes])];
    this.#remover = options.remove && button("Remove", options.remove, { class: "link" });
    this.element = this.#draw();
    this.rename(options.name);
    this.#drawMenu();
    this.#enter(this.#unset);
  }

  /** An object's fields are drawn only once they are wanted: there may be thousands, and it may contain itself. */
  #usualAmong(editable) {
    const hasFields = (mode) => mode.shape.fields !== undefined;
    if (!editable.some(hasFields)) {
      return editable.find((mode) => mode.shape.kind === "string") ?? editable[0];
    }
    if (editable.length === 1) {
      const isInsideItself = this.#place.around.includes(editable[0].shape) && !this.#options.remove;
      return this.required && !isInsideItself ? editable[0] : undefined;
    }
    return hasFields(editable[0]) ? undefined : editable[0];
  }

  #draw() {
    const { shape, about, deprecated, remove, lead } = this.#options;
    const facts = [shape.label, ...(shape.rules ?? [])];
    if (this.#options.default !== undefined) {
      facts.push(`default ${this.#options.default}`);
    }
    this.#name.hidden = Boolean(lead);
    const label = el(
      "div.slot-label",
      { onclick: (event) => event.target === this.#name && this.focus() },
      lead,
      this.#name,
      !lead && el("span.type", {}, facts.join(" · ")),
      this.required && !remove && el("span.required", {}, "required"),
      deprecated && badge("plain", "deprecated"),
    );
    return el(
      "div.slot",
      { oninput: () => this.mark("") },
      el("div.slot-head", {}, label, this.#menu, this.#remover),
      about && description(about, this.#aboutID),
      this.#body,
      this.#fault,
    );
  }

  #drawMenu() {
    const options = this.#modes.map((mode) => el("option", {}, mode.label));
    fill(this.#menu, options);
    const others = this.#modes.filter((mode) => mode !== this.#unset && mode !== this.#usual);
    this.#menu.hidden = others.length === 0;
    const onlyOffersEmpty = this.#unset === this.#usual && others.every((mode) => mode.label === "empty");
    this.#menu.classList.toggle("rare", onlyOffersEmpty);
  }

  rename(name) {
    if (name !== this.name) {
      this.name = name;
      this.#name.textContent = name;
      this.#menu.setAttribute("aria-label", `Send ${name} as`);
      this.#remover?.setAttribute("aria-label", `Remove ${name}`);
    }
  }

  #setMode(mode) {
    this.#mode = mode;
    this.#menu.selectedIndex = this.#modes.indexOf(mode);
    this.#menu.classList.toggle("set", mode !== this.#unset);
  }

  #enter(mode) {
    this.#setMode(mode);
    if (mode === this.#unset && !mode.shape) {
      this.#made.clear();
    }
    const edited = mode === this.#unset ? this.#usual : mode;
    this.#editor = edited?.shape && this.#editorFor(edited);
    this.#body.classList.toggle("nested", edited?.shape?.fields !== undefined);
    if (this.#editor) {
      fill(this.#body, this.#editor.element);
    } else if (edited) {
      fill(this.#body, el("p.constant", {}, "Sends ", el("code", {}, stringify(mode.constant))));
    } else {
      fill(this.#body, this.#offers());
    }
  }

  #editorFor(mode) {
    if (!this.#made.has(mode)) {
      const editor = this.#place.editor(mode.shape);
      const labelled = editor.control ?? editor.element;
      if (!editor.control) {
        labelled.setAttribute("role", "group");
      }
      labelled.setAttribute("aria-labelledby", this.#name.id);
      labelled.setAttribute("aria-describedby", `${this.#fault.id} ${this.#options.about ? this.#aboutID : ""}`);
      if (this.required && editor.control?.type !== "file") {
        editor.control?.setAttribute("aria-required", "true");
      }
      this.#made.set(mode, editor);
    }
    return this.#made.get(mode);
  }

  /** Returns a button for each editor that the slot could open. The menu has them all, however many. */
  #offers() {
    const mostOffers = 8;
    const editable = this.#modes.filter((mode) => mode.shape && mode.shape !== rawShape);
    const offers = editable.slice(0, mostOffers).map((mode) => {
      const open = () => {
        this.#enter(mode);
        announce(this.element);
        this.focus();
      };
      const label = editable.length === 1 ? "Fill in" : mode.label;
      return button(label, open, { class: "add", "aria-describedby": this.#name.id });
    });
    const others = editable.length - offers.length;
    return el("div.actions", {}, offers, others > 0 && el("span.muted", {}, `and ${others} more in the menu`));
  }

  /** Keeps the menu true as the usual editor is filled and cleared. */
  #followEditor() {
    if (this.#usual && (this.#mode === this.#unset || this.#mode === this.#usual)) {
      this.#setMode(this.#editor.isBlank() ? this.#unset : this.#usual);
    }
  }

  isBlank() {
    return this.#editor?.isBlank() ?? this.#mode === this.#unset;
  }

  read(path, reading) {
    this.element.dataset.path = path;
    reading.slots.set(path, this);
    const faultsBefore = reading.faults.length;
    const value = this.#editor ? this.#editor.read(path, reading) : this.#mode.constant;
    if (value === undefined && this.required && reading.faults.length === faultsBefore) {
      reading.fault(path, this.#options.remove ? "is blank; fill it in or remove it" : this.#requirement());
    }
    return value;
  }

  #requirement() {
    const mayBeEmpty = this.#modes.some((mode) => mode.label.startsWith("empty"));
    return mayBeEmpty ? "is required; to send it empty, choose that in its menu" : "is required";
  }

  /** Returns the value, whatever its faults. */
  peek() {
    return this.read(this.element.dataset.path ?? "", new Reading());
  }

  write(value) {
    this.mark("");
    this.#enter(value === undefined ? this.#unset : this.#modeFor(value));
    this.#editor?.write(value);
    this.element.hidden &&= value === undefined;
  }

  #modeFor(value) {
    const isRaw = (mode) => mode.shape === rawShape;
    const expected = this.#modes.filter((mode) => !isRaw(mode) && (mode.shape || mode !== this.#unset));
    const suited = modeFor(this.#place.outline, expected, value);
    if (!(suited || this.#modes.some(isRaw))) {
      this.#modes.push({ label: "JSON", shape: rawShape });
      this.#drawMenu();
    }
    return suited ?? this.#modes.find(isRaw);
  }

  /** Adds a fault to those that the slot shows. "" clears them. */
  mark(message) {
    const shown = this.#fault.textContent;
    this.#fault.textContent = message && shown ? `${shown}\n${message}` : message;
    this.#editor?.control?.setAttribute("aria-invalid", String(message !== ""));
    if (message) {
      this.#reveal();
    }
  }

  #reveal() {
    for (let part = this.element; part; part = part.parentElement.closest(".slot, details")) {
      part.hidden = false;
      if (part instanceof HTMLDetailsElement) {
        part.open = true;
      }
    }
  }

  focus() {
    const inputs = [...this.#body.querySelectorAll("input, textarea, select:not(.mode), button.add")];
    const first = inputs.find((input) => input.checkVisibility()) ?? this.#menu;
    first.focus();
  }

  /** Brings the slot's fault into view, with the focus where it can be mended. */
  visit() {
    if (this.#options.lead?.value === "") {
      this.#options.lead.focus();
    } else {
      this.focus();
    }
    this.#fault.scrollIntoView({ block: "center" });
  }
}
