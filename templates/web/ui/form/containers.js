// The editors of lists and objects. scalars.js says what an editor has.
// place.slot(options) makes the slot for a part, one level further in.
import { button, count, el, fill } from "../dom.js";
import { pointer } from "../json.js";
import { rawShape } from "./modes.js";
import { announce, TextEditor } from "./scalars.js";

/** Rows holds the parts that a user adds and removes. make(remove) returns one, with an element and focus(). */
class Rows {
  items = [];
  #make;
  #list = el("div.rows");

  constructor(addLabel, make) {
    this.#make = make;
    const add = () => {
      const row = this.add();
      announce(this.element);
      row.focus();
    };
    this.adder = button(addLabel, add, { class: "add" });
    this.element = el("div", {}, this.#list, this.adder);
  }

  add() {
    const row = this.#make(() => this.#remove(row));
    this.items.push(row);
    this.#list.append(row.element);
    return row;
  }

  clear() {
    this.items = [];
    fill(this.#list);
  }

  #remove(row) {
    this.items = this.items.filter((other) => other !== row);
    row.element.remove();
    this.adder.focus();
    announce(this.element);
  }
}

export class ListEditor {
  #rows;

  constructor(shape, place) {
    const each = place.outline[shape.each];
    const make = (remove) => place.slot({ name: `#${this.#rows.items.length + 1}`, shape: each, remove });
    this.#rows = new Rows("Add item", make);
    this.element = this.#rows.element;
  }

  isBlank() {
    return this.#rows.items.length === 0;
  }

  read(path, reading) {
    const items = this.#rows.items.map((slot, i) => {
      slot.rename(`#${i + 1}`);
      return slot.read(pointer(path, i), reading);
    });
    const given = items.filter((item) => item !== undefined);
    return given.length > 0 ? given : undefined;
  }

  write(items = []) {
    this.#rows.clear();
    for (const item of items) {
      this.#rows.add().write(item);
    }
  }
}

/** An Entry is a member whose name the user gives. */
class Entry {
  #key = new TextEditor();
  /** mayBeUnnamed is set if the JSON view gave the name "". */
  #mayBeUnnamed = false;
  #slot;

  constructor(shape, place, remove) {
    this.#key.control.setAttribute("aria-label", "Name");
    this.#key.control.placeholder = "name";
    this.#slot = place.slot({ name: "value", shape, remove, lead: this.#key.element });
    this.element = this.#slot.element;
  }

  focus() {
    this.#key.control.focus();
  }

  readInto(members, taken, path, reading) {
    const name = this.#key.text;
    if (name === "" && !this.#mayBeUnnamed) {
      reading.faultAt(this.#slot, "needs a name");
    } else if (taken.has(name)) {
      reading.faultAt(this.#slot, `the name ${JSON.stringify(name)} is already in use`);
    } else {
      taken.add(name);
      members.set(name, this.#slot.read(pointer(path, name), reading));
    }
  }

  write(name, value) {
    this.#key.write(name);
    this.#mayBeUnnamed = name === "";
    this.#slot.write(value);
  }
}

export class ObjectEditor {
  /** slots holds the slot of each listed member, by name. */
  #slots = new Map();
  #optional;
  #entries;
  #fold;
  #tally = el("span.tally");

  constructor(shape, place) {
    const fields = shape.fields ?? [];
    for (const field of fields) {
      const options = { ...field, shape: place.outline[field.shape], required: Boolean(field.required) };
      this.#slots.set(field.name, place.slot(options));
    }
    for (const field of fields.filter(({ namedBy }) => this.#slots.has(namedBy))) {
      nameAfterFile(this.#slots.get(field.name), this.#slots.get(field.namedBy));
    }
    const each = place.outline[shape.each];
    const further = place.depth === 0 ? "Add a further argument" : "Add another member";
    const make = (remove) => new Entry(each ?? rawShape, place, remove);
    this.#entries = new Rows(fields.length > 0 || place.depth === 0 ? further : "Add entry", make);
    this.#entries.adder.hidden = !each;
    this.#entries.adder.classList.toggle("quiet", fields.length > 0);

    const slots = [...this.#slots.values()];
    const required = slots.filter((slot) => slot.required).map((slot) => slot.element);
    this.#optional = slots.filter((slot) => !slot.required);
    this.element = el("div.members", {}, required, this.#rest(required.length > 0));
  }

  #rest(isFolded) {
    const filterFrom = 12;
    const rest = [
      this.#optional.length >= filterFrom && filterFor(this.#optional),
      this.#optional.map((slot) => slot.element),
      this.#entries.element,
    ];
    if (!isFolded || this.#optional.length === 0) {
      return rest;
    }
    const summary = el("summary", {}, count(this.#optional.length, "optional field"), this.#tally);
    this.#fold = el("details.optional", {}, summary, el("div.members", {}, rest));
    return this.#fold;
  }

  isBlank() {
    return this.#entries.items.length === 0 && [...this.#slots.values()].every((slot) => slot.isBlank());
  }

  read(path, reading) {
    const members = new Map();
    for (const [name, slot] of this.#slots) {
      members.set(name, slot.read(pointer(path, name), reading));
    }
    const taken = new Set(this.#slots.keys());
    for (const entry of this.#entries.items) {
      entry.readInto(members, taken, path, reading);
    }
    const given = new Map([...members].filter(([, value]) => value !== undefined));

    // What is folded away is still sent, so the fold names it.
    const folded = [...given.keys()].filter((name) => !this.#slots.get(name)?.required);
    this.#tally.textContent = folded.length > 0 ? `set: ${folded.join(", ")}` : "";
    return given.size > 0 ? given : undefined;
  }

  write(members = new Map()) {
    for (const [name, slot] of this.#slots) {
      slot.write(members.get(name));
    }
    this.#entries.clear();
    for (const [name, value] of members) {
      if (!this.#slots.has(name)) {
        this.#entries.add().write(name, value);
      }
    }
    if (this.#fold && [...members.keys()].some((name) => !this.#slots.get(name)?.required)) {
      this.#fold.open = true;
    }
  }
}

/** Keeps a field at the name of the file that is picked in another, unless the user has typed a name. */
function nameAfterFile(fileSlot, nameSlot) {
  let supplied;
  fileSlot.element.addEventListener("input", () => {
    if (nameSlot.peek() === undefined || nameSlot.peek() === supplied) {
      supplied = fileSlot.peek()?.name;
      nameSlot.write(supplied);
    }
  });
}

/** Returns a box that hides the fields whose names do not match. One that is filled in always stays. */
function filterFor(slots) {
  const oninput = (event) => {
    // It is no change to the arguments.
    event.stopPropagation();
    const words = event.target.value.toLowerCase().split(/\s+/);
    for (const slot of slots) {
      const matches = words.every((word) => slot.name.toLowerCase().includes(word));
      slot.element.hidden = !matches && slot.isBlank();
    }
  };
  const onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  const box = el("input", { type: "search", oninput, onkeydown });
  return el("label.filter", {}, `Find among ${slots.length} fields`, box);
}
