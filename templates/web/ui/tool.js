// The page of one tool.
import { outputView } from "./about/output.js";
import { providerViews } from "./about/providers.js";
import { address, load, Problem } from "./api.js";
import { Bench } from "./bench.js";
import { count, description, el, fill, note, query, setQuery } from "./dom.js";
import { badgesOf, routeOf } from "./marks.js";
import { Tabs } from "./tabs.js";
import { onTokenChange } from "./token.js";

export function showTool(main, id) {
  let isShown = false;
  const show = async () => {
    try {
      const tool = isShown || (await load(`/tools/${encodeURIComponent(id)}`));
      // Drawing it again would throw away what has been typed.
      if (!isShown) {
        isShown = true;
        document.title = `${tool.name} · ${catalogTitle()}`;
        fill(main, headOf(tool), sectionsOf(tool));
      }
    } catch (error) {
      fill(main, deadEnd(error));
    }
  };
  show();
  // A server may show a tool only to those who can run it.
  onTokenChange(show);
}

function catalogTitle() {
  return document.querySelector(".brand").lastChild.textContent;
}

function headOf(tool) {
  const family = address(`/?${new URLSearchParams({ family: tool.family })}`);
  const trail = [el("a", { href: address("/") }, "Tools"), " / ", el("a", { href: family }, tool.familyName)];
  return el(
    "div.tool-head",
    {},
    el("nav.muted", { "aria-label": "Breadcrumb" }, trail),
    el("div.row-head", {}, el("h1", {}, tool.name), badgesOf(tool)),
    description(tool.description.split(/\n+/)),
    el("div.row-foot", {}, routeOf(tool), el("span.muted", {}, `About ${count(tool.tokens, "token")} in a prompt`)),
  );
}

function sectionsOf(tool) {
  const trial = tool.unavailable ? note("bad", tool.unavailable) : new Bench(tool).element;
  const sections = [
    { key: "", label: "Try it", panel: el("div", {}, trial) },
    { key: "output", label: "What it returns", panel: el("div"), draw: outputView },
    { key: "model", label: "What a model sees", panel: el("div"), draw: providerViews },
  ];
  const tabs = new Tabs("Sections", sections, (key) => {
    setQuery({ tab: key });
    const { panel, draw } = sections.find((section) => section.key === key);
    if (draw && !panel.querySelector(".card")) {
      fill(panel, el("p.muted", {}, "Loading…"));
      draw(tool).then(
        (view) => fill(panel, view),
        (error) => fill(panel, note("bad", `This could not be loaded: ${error.message}.`)),
      );
    }
  });
  tabs.select(query("tab"));
  return el("div.sections", {}, tabs.list, tabs.panels);
}

function deadEnd(error) {
  const isHidden = error instanceof Problem && (error.code === "tools.tool.not_found" || error.isAboutToken);
  const advice = isHidden ? "There is no such tool, or it takes a token to see it." : `${error.message}.`;
  return el(
    "div.dead-end",
    {},
    el("h1", {}, isHidden ? "Tool not found" : "The tool could not be loaded"),
    el("p", {}, advice),
    el("p", {}, el("a.button.primary", { href: address("/") }, "All tools")),
  );
}
