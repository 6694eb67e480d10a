// How a tool is marked, in the list and on its own page.
import { badge, el } from "./dom.js";

export function badgesOf(tool) {
  return [
    tool.readOnly ? badge("good", "read-only") : badge("warn", "side effects"),
    tool.job && badge("info", "job"),
    (tool.status === "beta" || tool.status === "preview") && badge("info", tool.status),
    tool.deprecated && badge("plain", "deprecated"),
    tool.unavailable && badge("bad", "unavailable"),
  ];
}

export function routeOf(tool) {
  return tool.method && el("span.route", {}, methodOf(tool.method), " ", tool.path);
}

export function methodOf(method) {
  return el("span.method", { "data-method": method }, method);
}
