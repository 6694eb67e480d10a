// The list of tools. Its search and filters live in the address, and its place in the history's state.
import { address, load } from "./api.js";
import { button, card, count, debounced, el, fill, note, query, setQuery } from "./dom.js";
import { badgesOf, routeOf } from "./marks.js";
import { onTokenChange } from "./token.js";

const pageSize = 100;
const heaviestShown = 8;

export function showList(main) {
  const list = new ToolList();
  fill(main, list.element);
  list.reload().then(() => list.returnToPlace());
  onTokenChange(() => list.reload());
}

class ToolList {
  #tools = [];
  /** found holds the tools that the search gave, best first. */
  #found = [];
  #limit = history.state?.limit ?? pageSize;
  #searching;

  #search = el("input", { type: "search", "aria-label": "Search tools", enterkeyhint: "search", autocomplete: "off" });
  #family = el("select", { "aria-label": "Family" });
  #effects = menu("Effects", { "": "Any effect", reads: "Read-only", writes: "Side effects" });
  #order = menu("Order", { "": "Usual order", tokens: "Heaviest first" });
  #status = el("p.muted", { role: "status" });
  #trouble = el("div");
  #rows = el("ul.tools");
  #more = el("div.more");
  #cost = el("div.card-body");

  constructor() {
    this.#search.placeholder = "Say what you want to do, or type a name";
    this.#search.value = query("q");
    this.#effects.value = query("effects");
    this.#order.value = query("order");
    const filters = el("div.filters", {}, this.#family, this.#effects, this.#order, this.#status);
    const finder = el("div.finder", { role: "search" }, this.#search, filters);
    const json = el("a", { href: address("/api/v1/tools") }, "As JSON");
    const head = el("div.list-head", {}, el("h1", {}, "Tools"), json);
    const listing = el("div", {}, head, finder, this.#trouble, this.#rows, this.#more);
    this.element = el("div.catalog", {}, listing, card("Prompt cost", [], this.#cost));
    this.#listen();
  }

  async reload() {
    // A released page linked to a family in the fragment.
    const family = query("family") || new URLSearchParams(location.hash.slice(1)).get("family");
    try {
      this.#tools = await load("/tools");
    } catch (error) {
      this.#tools = [];
      this.#found = [];
      this.#draw();
      fill(this.#trouble, note("bad", `The tools could not be listed: ${error.message}.`));
      return;
    }
    fill(this.#family, familyOptions(this.#tools, family));
    fill(this.#cost, costOf(this.#tools));
    await this.#find();
  }

  /** Puts the list where it was when it was left. A browser cannot, since the rows come after the page. */
  returnToPlace() {
    const place = history.state;
    if (place?.top === undefined) {
      if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body) {
        this.#search.focus();
      }
      return;
    }
    const left = [...this.#rows.querySelectorAll("a")].find((link) => link.href === place.link);
    left?.focus({ preventScroll: true });
    scrollTo(0, place.top);
  }

  #listen() {
    const findSoon = debounced(120, () => this.#find());
    this.#search.addEventListener("input", () => {
      this.#record();
      findSoon();
    });
    for (const filter of [this.#family, this.#effects, this.#order]) {
      filter.addEventListener("input", () => {
        this.#record();
        this.#draw();
      });
    }
    const remember = (link) => history.replaceState({ limit: this.#limit, top: scrollY, link }, "");
    this.#rows.addEventListener("click", (event) => remember(event.target.closest("a")?.href));
    const rememberSoon = debounced(150, () => remember(history.state?.link));
    addEventListener("scroll", rememberSoon);
    addEventListener("keydown", (event) => {
      if (event.key === "/" && !event.target.matches("input, select")) {
        event.preventDefault();
        this.#search.focus();
      }
    });
  }

  #record() {
    this.#limit = pageSize;
    setQuery({
      q: this.#search.value,
      family: this.#family.value,
      effects: this.#effects.value,
      order: this.#order.value,
    });
  }

  async #find() {
    this.#searching?.abort();
    this.#searching = new AbortController();
    const { signal } = this.#searching;
    const words = this.#search.value.trim();
    fill(this.#trouble);
    try {
      this.#found = words ? await search(words, this.#tools, signal) : this.#tools;
    } catch (error) {
      if (signal.aborted) {
        return;
      }
      this.#found = [];
      fill(this.#trouble, note("bad", `The search failed: ${error.message}.`));
    }
    this.#draw();
  }

  #draw() {
    const family = this.#family.value;
    const effects = this.#effects.value;
    const kept = this.#found
      .filter((tool) => !family || tool.family === family)
      .filter((tool) => !effects || Boolean(tool.readOnly) === (effects === "reads"));
    if (this.#order.value === "tokens") {
      kept.sort(byWeight);
    }
    const share = kept.length === this.#tools.length ? "" : `${kept.length.toLocaleString("en")} of `;
    this.#status.textContent = `${share}${count(this.#tools.length, "tool")}, about ${count(total(kept), "token")}`;
    fill(this.#rows, kept.slice(0, this.#limit).map(rowOf));
    fill(this.#more, this.#ending(kept.length));
  }

  #ending(matches) {
    if (this.#tools.length === 0) {
      const hasField = document.getElementById("token") !== null;
      return el("p.muted", {}, `There are no tools to show. ${hasField ? "A token may give you some." : ""}`);
    }
    if (matches === 0) {
      return [el("p.muted", {}, "No tool matches."), el("a", { href: address("/") }, "Show all tools")];
    }
    const showMore = () => {
      const firstNew = this.#limit;
      this.#limit += 5 * pageSize;
      this.#draw();
      this.#rows.children[firstNew].querySelector("a").focus();
    };
    return (
      matches > this.#limit && button(`Show more (${(matches - this.#limit).toLocaleString("en")} left)`, showMore)
    );
  }
}

async function search(words, tools, signal) {
  const ids = await load(`/search?${new URLSearchParams({ q: words })}`, { signal });
  const byID = new Map(tools.map((tool) => [tool.id, tool]));
  return ids.filter((id) => byID.has(id)).map((id) => byID.get(id));
}

function menu(name, labels) {
  const options = Object.entries(labels).map(([value, label]) => el("option", { value }, label));
  return el("select", { "aria-label": name }, options);
}

function familyOptions(tools, chosen) {
  const families = new Map();
  for (const { family, familyName } of tools) {
    families.set(family, { name: familyName, size: (families.get(family)?.size ?? 0) + 1 });
  }
  const options = [...families].map(([value, { name, size }]) =>
    el("option", { value, selected: value === chosen }, `${name} (${size})`),
  );
  return [el("option", { value: "" }, "All families"), options];
}

function linkTo(tool) {
  return el("a", { href: address(`/tool/${tool.id}`) }, tool.name);
}

function rowOf(tool) {
  const head = el("div.row-head", {}, linkTo(tool), badgesOf(tool));
  const reason = tool.unavailable && el("p.reason", {}, tool.unavailable);
  const foot = el("div.row-foot", {}, routeOf(tool), el("span.weight", {}, count(tool.tokens, "token")));
  return el("li", {}, head, el("p", {}, tool.summary), reason, foot);
}

function total(tools) {
  return tools.reduce((sum, tool) => sum + tool.tokens, 0);
}

function byWeight(a, b) {
  return b.tokens - a.tokens;
}

function costOf(tools) {
  const heaviest = tools.toSorted(byWeight).slice(0, heaviestShown);
  const lines = heaviest.map((tool) => {
    const bar = el("span.share");
    bar.style.width = `${(100 * tool.tokens) / heaviest[0].tokens}%`;
    return el("li", {}, linkTo(tool), el("span.weight", {}, tool.tokens.toLocaleString("en")), bar);
  });
  return [
    el("p.total", {}, el("strong", {}, total(tools).toLocaleString("en")), " tokens"),
    el("p.muted", {}, `An estimate of what it takes to show a model ${count(tools.length, "tool")}.`),
    lines.length > 0 && [el("h3", {}, "Heaviest"), el("ol.heaviest", {}, lines)],
  ];
}
