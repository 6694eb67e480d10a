// A server that hides tools, and takes each caller's own key.
import assert from "node:assert/strict";
import { eventually, it, shows } from "./harness.mjs";
import { API, serve, token } from "./servers.mjs";

const api = new API();
await api.start();
const flags = ["--base-url", api.url, "--hide-forbidden", "--caller-credential", "key=X-My-Key"];
const lab = await serve("serve/testdata/browser/lab.openapi.yaml", ...flags);

it("shows the tools only while it has a token for them", async (user) => {
  await user.page.goto(lab);
  await shows(user.page.getByRole("main"), /A token may give you some/);
  await user.token.fill(token);
  await eventually(async () => assert.ok((await user.names()).includes("tree")));
  await user.token.clear();
  await eventually(async () => assert.deepEqual(await user.names(), []));
});

it("opens a hidden tool once it has the token, and sends the caller's own key", async (user) => {
  await user.page.goto(`${lab}/tool/tree`);
  await shows(user.page.getByRole("main"), /it takes a token to see it/);
  await user.token.fill(token);
  await shows(user.request, /needs your own credential.*X-My-Key/);
  await user.page.getByLabel("X-My-Key").fill(" my-own-key ");
  await shows(user.request, /X-Key\s+\*\*\*/);
  await user.run();
  assert.equal(api.last.headers["x-key"], "my-own-key");
  await user.inspect("team");
});
