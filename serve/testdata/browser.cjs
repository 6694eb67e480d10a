// Drives the web page in headless Chromium: node browser.cjs TOOLC SCREENSHOT_FOLDER. Run it with "make browser".
const assert = require("node:assert/strict");
const { execSync, spawn } = require("node:child_process");
const fs = require("node:fs"), path = require("node:path");
const { chromium } = require("playwright-core");

const [toolc, folder] = process.argv.slice(2);
const servers = [];

function serve(...args) {
  const server = spawn(toolc, ["serve", ...args, "--addr", "127.0.0.1:0"], { env: { ...process.env, TOOLC_TOKEN: "page-token" } });
  servers.push(server);
  return new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      const url = (log += chunk).match(/at (http:\S+)\n/);
      if (url) resolve(url[1]);
    });
    server.on("exit", () => reject(new Error(log)));
  });
}

// A catalog of GitHub's size, whose every text tries to be markup.
function hostileSpec() {
  const markup = `</textarea></script><img src=x onerror="window.hacked=1">{{.}}`, paths = {};
  for (let i = 0; i < 845; i++) {
    paths[`/things${i}`] = { get: { operationId: `thing${i}`, summary: `Thing ${i} <svg onload="window.hacked=1">`, tags: [`"><b>tag${i % 30}`],
      parameters: [{ name: "pick", in: "query", description: markup, schema: { enum: [markup] } }],
      responses: { 200: { content: { "application/json": { example: { markup } } } } } } };
  }
  const file = path.join(folder, "hostile.json");
  fs.writeFileSync(file, JSON.stringify({ openapi: "3.1.0", info: { title: markup }, paths }));
  return file;
}

async function main() {
  fs.mkdirSync(folder, { recursive: true });
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM || execSync("command -v chromium || command -v chromium-browser").toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(http:\/\/127\.0\.0\.1:|data:)/.test(request.url()) || faults.push(request.url()));
    const shot = (name) => page.screenshot({ path: path.join(folder, `${name}.png`) });
    const shown = () => page.locator("#tools li:not([hidden]) a").allTextContents();
    const field = (name, part = ".value") => page.locator(`[data-name="${name}"] ${part}`);
    const run = async (outcome) => {
      await page.click("button");
      await page.waitForSelector(`#status.${outcome}`);
      return page.textContent("#result");
    };

    await page.goto(await serve("generated/shop", "--mock"));
    assert.equal((await shown()).length, 9);
    await shot("list");
    await page.selectOption("#family", "orders");
    await page.check("#read-only");
    assert.deepEqual(await shown(), ["list_orders", "get_order"]);
    await page.fill("#search", "GET AN");
    assert.deepEqual(await shown(), ["get_order"]);
    assert.match(await page.textContent("#shown"), /^1 of \d+ tools, about \d+ tokens$/);

    await page.click("text=get_order");
    await field("id").fill("seven");
    assert.match(await run("failed"), /token\.missing/);
    await page.fill("#token", "page-token");
    await run("failed");
    assert.match(await field("id", ".fault").textContent(), /must be an integer/);
    await shot("fault");
    await field("id").fill("7");
    assert.match(await run("succeeded"), /"state": "paid"/);
    assert.equal(await field("id", ".fault").textContent(), "");
    await shot("tool");

    await page.goto(new URL("create-order", page.url()).href);
    await field("lines").fill('[{"sku": "KTL-1", "quantity": 0}]');
    await run("failed");
    assert.match(await field("lines", ".fault").textContent(), /^\/0\/quantity must be at least 1/);
    assert.match(await field("customer", ".fault").textContent(), /is required/);

    await page.goto(`${await serve("agent-tools")}/tool/concat`);
    assert.match(await run("succeeded"), /"value": "sunflower"/);

    await page.goto(await serve(hostileSpec(), "--mock"));
    assert.equal((await shown()).length, 845);
    await page.fill("#search", "thing844");
    await page.click("#tools li:not([hidden]) a");
    await page.fill("#token", "page-token");
    await field("pick").selectOption({ index: 1 });
    assert.match(await run("succeeded"), /<img src=x/);
    assert.equal(await page.locator("img, svg, b").count(), 0);
    assert.equal(await page.evaluate("window.hacked"), undefined);
    assert.deepEqual(faults, []);
    console.log(`the page works; screenshots are in ${folder}`);
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
}).finally(() => servers.forEach((server) => server.kill()));
