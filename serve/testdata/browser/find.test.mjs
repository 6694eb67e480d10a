// Finding a tool, and getting about.
import assert from "node:assert/strict";
import { eventually, isFocused, isInView, it, phone, shows } from "./harness.mjs";
import { hostileSpec, markup, sourceFile } from "./samples.mjs";
import { serve, token, underPrefix } from "./servers.mjs";

const shop = await serve("generated/shop", "--mock");
const lab = await serve("serve/testdata/browser/lab.openapi.yaml", "--mock");
const hostile = await serve(sourceFile(hostileSpec()), "--mock");
const broken = await serve(
  sourceFile({
    catalog: 1,
    name: "broken",
    tools: [
      { name: "down", description: "Is down.", status: "unavailable", statusReason: "Repairs." },
      { name: "absent", description: "Has no handler." },
    ],
  }),
);

function lists(user, names) {
  return eventually(async () => assert.deepEqual((await user.names()).slice(0, names.length), names));
}

it("finds a tool by a request in words, its name, id, operationId or path", async (user) => {
  await user.page.goto(lab);
  const wanted = {
    "list the comments on an issue": "issues_list_comments",
    issues_delete_comments: "issues_delete_comments",
    "issues-create": "issues_create",
    "issues/list-comments": "issues_list_comments",
    "POST /charges": "charge",
    downl: "download",
  };
  for (const [words, name] of Object.entries(wanted)) {
    await user.search.fill(words);
    await lists(user, [name]);
  }
  await user.search.fill("zebra");
  await user.page.getByText("No tool matches.").waitFor();
});

it("keeps the search and the filters in the address", async (user) => {
  await user.page.goto(shop);
  await user.page.getByLabel("Family").selectOption("orders");
  await user.page.getByLabel("Effects").selectOption("reads");
  await user.search.fill("get one order");
  const parameters = () => Object.fromEntries(new URL(user.page.url()).searchParams);
  await eventually(() => assert.deepEqual(parameters(), { q: "get one order", family: "orders", effects: "reads" }));
  await user.page.reload();
  await lists(user, ["get_order"]);
  assert.equal(await user.search.inputValue(), "get one order");
  assert.ok(!(await user.names()).includes("create_order"));
});

it("comes back to the same place in a long list", async (user) => {
  await user.page.goto(`${hostile}/?effects=reads`);
  await user.page.getByRole("button", { name: /Show more/ }).click();
  const link = user.rows.getByRole("link", { name: "thing400", exact: true });
  await link.scrollIntoViewIfNeeded();
  const { y } = await link.boundingBox();
  await link.click();
  await user.button("Run").waitFor();
  await user.page.goBack();
  await isFocused(link);
  assert.equal((await link.boundingBox()).y, y);
  assert.equal(await user.page.getByLabel("Effects").inputValue(), "reads");
});

it("shows the catalog's tokens and its heaviest tools", async (user) => {
  await user.page.goto(`${shop}/?order=tokens`);
  await lists(user, ["create_order"]);
  const weights = await user.rows.locator(".weight").allInnerTexts();
  const total = weights.reduce((sum, weight) => sum + Number.parseInt(weight, 10), 0);
  const cost = user.page.getByRole("region", { name: "Prompt cost" });
  await shows(cost, new RegExp(`${total.toLocaleString("en")} tokens.*Heaviest\\s+create_order`, "s"));
  await user.inspect("shop-list");
});

it("marks the tools that cannot run, and says why", async (user) => {
  await user.page.goto(broken);
  await shows(user.rows.nth(0), /unavailable.*Repairs/s);
  await shows(user.rows.nth(1), /unavailable.*handler/s);
  await user.inspect("unavailable");
  await user.open(broken, "down");
  await shows(user.page.getByRole("main"), /Repairs/);
  assert.equal(await user.button("Run").count(), 0);
});

it("gives a wrong address a way back", async (user) => {
  const answer = await user.page.goto(`${shop}/tool/get-ordr`);
  assert.equal(answer.status(), 404);
  await shows(user.page.getByRole("main"), /did you mean "get-order"/);
  await user.inspect("not-found");
  await user.page.getByRole("link", { name: "All tools" }).click();
  await lists(user, ["search_products"]);
});

it("works behind a path prefix", async (user) => {
  const mounted = await underPrefix("/team/tools", shop);
  await user.page.goto(`${mounted}/no/such/page`);
  await user.page.getByRole("link", { name: "All tools" }).click();
  await user.search.fill("get_order");
  await lists(user, ["get_order"]);
  await user.rows.getByRole("link").first().click();
  await user.field("/id").fill("7");
  await user.token.fill(token);
  await shows(user.request, /orders\/7/);
  await user.run(/Mock answer/);
  await user.page.getByRole("navigation").getByRole("link").last().click();
  await lists(user, ["list_orders"]);
});

it("works by keyboard alone", async (user) => {
  const { keyboard } = user.page;
  const tabTo = (locator, key = "Tab") =>
    eventually(async () => {
      await keyboard.press(key);
      assert.ok(await locator.evaluate((element) => element === document.activeElement));
    });
  await user.page.goto(shop);
  await isFocused(user.search);
  await tabTo(user.token, "Shift+Tab");
  await keyboard.type(token);
  await tabTo(user.rows.getByRole("link", { name: "update_order" }));
  await keyboard.press("Enter");
  await user.button("Run").waitFor();
  await tabTo(user.field("/id"));
  await keyboard.type("7");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await tabTo(user.menu("/note"));
  await keyboard.press("End");
  await tabTo(user.page.getByRole("tab", { name: "Form" }), "Shift+Tab");
  await keyboard.press("ArrowRight");
  assert.deepEqual(JSON.parse(await user.json.inputValue()), { id: 7, note: null });
  await user.run(/Mock answer/, () => keyboard.press("Control+Enter"));
});

it(
  "keeps a spec's text and an answer's text as text",
  async (user) => {
    const expectNoMarkup = async () => {
      assert.equal(await user.page.locator("img, svg, b, body script").count(), 0);
      assert.equal(await user.page.evaluate(() => window.hacked), undefined);
    };
    await user.page.goto(`${hostile}/?q=thing844`);
    await lists(user, ["thing844"]);
    assert.equal(await user.page.title(), markup);
    await expectNoMarkup();
    await user.open(hostile, "thing844");
    await user.field("/pick").selectOption(markup);
    await user.run(/Mock answer/);
    await shows(user.result, /<img src=x/);
    await isInView(user.status);
    await user.inspect("hostile");
    await user.tab("What it returns");
    await shows(user.page.getByRole("region", { name: "Output" }), /<img src=x/);
    await expectNoMarkup();
    await user.page.goto(`${hostile}/tool/${encodeURIComponent("<img src=x>")}`);
    await expectNoMarkup();
  },
  phone,
);

it("has a policy under which a browser refuses markup", async (user) => {
  await user.page.goto(shop);
  const policy = (await user.page.request.get(shop)).headers()["content-security-policy"];
  assert.match(policy, /^default-src 'none';.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*|blob:|https?:/);
});
