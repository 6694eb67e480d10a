// The servers that the tests start. Each is on loopback, and ends with its test file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";

export const token = "page-token";

const running = [];

export function stopServers() {
  for (const stop of running.splice(0)) {
    stop();
  }
}

/** Starts a program, and returns its URL once its log matches the pattern, whose group is its address. */
export function start(program, args, pattern, environment = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...environment } });
  running.push(() => child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    let log = "";
    const listen = (chunk) => {
      log += chunk;
      const address = log.match(pattern)?.[1];
      if (address) {
        child.stderr.off("data", listen).resume();
        resolve(`http://${address}`);
      }
    };
    child.stderr.on("data", listen);
    child.on("error", reject);
    child.on("exit", () => reject(new Error(log)));
  });
}

/** Runs toolc serve, and returns its URL. */
export function serve(...args) {
  const environment = { TOOLC_TOKEN: token, API_KEY: "the-upstream-secret" };
  return start(process.env.TOOLC, ["serve", ...args, "--addr", "127.0.0.1:0"], /at http:\/\/(\S+)\n/, environment);
}

async function listen(handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  running.push(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** An API records each request, and answers as the test says. */
export class API {
  requests = [];

  async start() {
    this.reset();
    this.url = await listen(async (request, response) => {
      const bytes = Buffer.concat(await request.toArray());
      const { method, url, headers } = request;
      this.requests.push({ method, url, headers, bytes, body: bytes.toString() });
      this.handle(response, url);
    });
  }

  reset() {
    this.requests = [];
    this.answer("{}");
  }

  answer(body, headers = {}, status = 200) {
    this.handle = (response) =>
      response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(body);
  }

  get last() {
    return this.requests.at(-1);
  }
}

/** Serves a registry under a prefix, as a proxy would, and nothing outside it. It returns the new URL. */
export async function underPrefix(prefix, registry) {
  const proxy = await listen((request, response) => {
    if (!request.url.startsWith(`${prefix}/`)) {
      response.writeHead(502).end();
      return;
    }
    const options = { method: request.method, headers: request.headers };
    const passed = http.request(registry + request.url.slice(prefix.length), options, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(passed.on("error", () => response.destroy()));
  });
  return proxy + prefix;
}
