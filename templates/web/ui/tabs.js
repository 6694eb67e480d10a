import { button, el, uniqueID } from "./dom.js";

/**
 * Tabs shows one of several panels. Each tab is {key, label, panel}.
 * Before a switch it calls onSelect(key), which can return false to prevent it.
 */
export class Tabs {
  #tabs;
  #onSelect;

  constructor(name, tabs, onSelect = () => true) {
    this.#onSelect = onSelect;
    this.#tabs = tabs.map((tab) => ({ ...tab, control: this.#controlFor(tab) }));
    const controls = this.#tabs.map((tab) => tab.control);
    const onkeydown = (event) => this.#move(event);
    this.list = el("div.tabs", { role: "tablist", "aria-label": name, onkeydown }, controls);
    this.panels = tabs.map((tab) => tab.panel);
    this.#show(tabs[0].key);
  }

  select(key) {
    const isKnown = this.#tabs.some((tab) => tab.key === key);
    if (isKnown && key !== this.selected && this.#onSelect(key) !== false) {
      this.#show(key);
    }
  }

  #controlFor({ key, label, panel }) {
    const id = uniqueID();
    panel.id = uniqueID();
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", id);
    return button(label, () => this.select(key), { id, role: "tab", "aria-controls": panel.id });
  }

  #show(key) {
    this.selected = key;
    for (const tab of this.#tabs) {
      const isSelected = tab.key === key;
      tab.control.setAttribute("aria-selected", String(isSelected));
      tab.control.tabIndex = isSelected ? 0 : -1;
      tab.panel.hidden = !isSelected;
    }
  }

  #move(event) {
    const at = this.#tabs.findIndex((tab) => tab.key === this.selected);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) {
      return;
    }
    event.preventDefault();
    const tab = this.#tabs.at(to % this.#tabs.length);
    this.select(tab.key);
    if (this.selected === tab.key) {
      tab.control.focus();
    }
  }
}
