// Every request that the page makes. They all go to the registry that served it.
import { stringify } from "./json.js";

/** root is the registry's address, with any prefix under which it is mounted. */
export const root = new URL("../", import.meta.url);

/** credentials holds the headers that go with each request, by name. */
export const credentials = new Map();

/** Returns the address of one of the registry's own paths, which start with a slash and lack the prefix. */
export function address(path) {
  return new URL(`.${path}`, root).href;
}

/** A Problem is a refusal or a failure, with the fields of the registry's problem object. */
export class Problem extends Error {
  constructor({ title, status, detail, code, effect, errors, upstream_status, retry_after }) {
    super(detail || title);
    this.status = status;
    this.code = code;
    this.effect = effect;
    this.faults = errors ?? [];
    this.upstreamStatus = upstream_status;
    this.retryAfter = retry_after;
  }

  /** Returns the problem that is a part of an answer, as json.js has parsed it. */
  static of(value) {
    return new Problem(JSON.parse(stringify(value)));
  }

  get isAboutToken() {
    return this.code === "token.missing" || this.code === "token.invalid";
  }
}

/** Returns the answer to a request, or throws a Problem if the registry refused it. */
export async function request(path, { headers, ...options } = {}) {
  const response = await fetch(address(path), {
    ...options,
    headers: { ...Object.fromEntries(credentials), ...headers },
  });
  if (response.ok) {
    return response;
  }
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    throw new Problem(await response.json());
  }
  // Something else answered, such as a proxy, so nothing is known of what the registry did.
  throw new Error(`the answer had the status ${response.status}`);
}

/** Returns one of the page's own documents. They hold no number that JSON.parse could change. */
export async function load(path, options) {
  const response = await request(`/ui/data${path}`, options);
  return response.json();
}

/** Yields the server-sent events of an answer as {name, data, id}. EventSource could not send a token. */
export async function* eventsOf(response) {
  let event = { name: "", data: [] };
  for await (const line of linesOf(response)) {
    const [, field, value] = line.match(/^([^:]*):? ?(.*)$/s);
    if (line === "") {
      if (event.data.length > 0) {
        yield { ...event, data: event.data.join("\n") };
      }
      event = { name: "", data: [] };
    } else if (field === "data") {
      event.data.push(value);
    } else if (field === "event") {
      event.name = value;
    } else if (field === "id") {
      event.id = value;
    }
  }
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line));
  }
}
