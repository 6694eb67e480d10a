// What the browser tests share. Run them with "make browser", which installs the packages and builds the programs.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { stopServers, token } from "./servers.mjs";

// Unlike import, require looks in NODE_PATH.
const require = createRequire(import.meta.url);
const { chromium } = require("playwright-core");
const axe = require("axe-core");

export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

const patience = 20_000;

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM || execSync("command -v chromium || command -v chromium-browser").toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

after(async () => {
  stopServers();
  await browser.close();
});

/** Declares a test that gets a User. It also fails if the page throws, breaks its policy or asks another host. */
export function it(name, body, { skip, ...device } = {}) {
  test(name, { skip }, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ ...desktop, permissions, ...device });
    context.setDefaultTimeout(patience);
    const page = await context.newPage();
    const offences = [];
    page.on("pageerror", (error) => offences.push(error.stack));
    page.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && offences.push(line.text()));
    page.on("request", (sent) => /^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(sent.url()) || offences.push(sent.url()));
    try {
      await body(new User(page));
    } finally {
      await context.close();
      assert.deepEqual(offences, []);
    }
  });
}

/** Repeats a check until it passes, since the page answers a keystroke a little later. */
export async function eventually(check) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

export function shows(locator, pattern) {
  return eventually(async () => assert.match(await locator.innerText(), pattern));
}

/** Checks that a part of the page is in the window, with nothing over it. */
export function isInView(locator) {
  const isOnTop = (element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 4, top + Math.min(height / 2, 10)));
  };
  return eventually(async () => assert.ok(await locator.evaluate(isOnTop), "it is out of view"));
}

export function isFocused(locator) {
  return eventually(async () => assert.ok(await locator.evaluate((element) => element === document.activeElement)));
}

/** A User does what a person does on the page. A field is named by its JSON pointer. */
class User {
  constructor(page) {
    this.page = page;
    this.token = page.locator("#token");
    this.request = page.getByRole("region", { name: "Request" });
    this.result = page.getByRole("region", { name: "Result" });
    this.status = this.result.getByRole("status");
    this.json = page.getByLabel("Arguments as JSON");
    this.search = page.getByRole("searchbox", { name: "Search tools" });
    this.rows = page.locator(".tools > li");
  }

  /** Opens a tool's page, and gives the token if the page has a field for it. */
  async open(registry, id, secret = token) {
    await this.page.goto(`${registry}/tool/${id}`);
    if (secret && (await this.token.count()) > 0) {
      await this.token.fill(secret);
    }
    await this.page.getByRole("tab", { name: "Try it" }).waitFor();
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  slot(path) {
    return this.page.locator(`[data-path="${path}"]`);
  }

  field(path) {
    return this.slot(path).locator("> .slot-body").locator("input, textarea, select").first();
  }

  menu(path) {
    return this.slot(path).locator("> .slot-head > .mode");
  }

  fault(path) {
    return this.slot(path).locator("> .fault");
  }

  /** Presses one of a slot's own buttons, such as "Add item". */
  press(path, name) {
    return this.button(name, this.slot(path)).last().click();
  }

  unfold(path) {
    const within = path ? this.slot(path) : this.page;
    return within.locator("details.optional:not([open]) > summary").last().click();
  }

  /** Does what starts a run, and waits until that has the outcome. */
  async run(outcome = /Succeeded/, start = () => this.button("Run").click()) {
    await this.status.evaluate((element) => element.replaceChildren());
    await start();
    await shows(this.status, outcome);
  }

  async names() {
    return await this.rows.getByRole("link").allInnerTexts();
  }

  /** Presses Copy in one of the request's tabs, once that shows the pattern. */
  async copy(tab, pattern) {
    await this.tab(tab);
    await shows(this.request, pattern);
    await this.request.getByRole("button", { name: "Copy" }).click();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Presses Save, and returns the file's name and bytes. */
  async save() {
    const started = this.page.waitForEvent("download");
    await this.result.getByRole("button", { name: /^Save/ }).first().click();
    const download = await started;
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** Checks the page with axe-core and for sideways scrolling, and keeps a screenshot, in light and in dark. */
  async inspect(name) {
    await this.page.evaluate(axe.source);
    await eventually(async () => assert.equal(await this.page.locator('[aria-busy="true"]').count(), 0));
    const { width } = this.page.viewportSize();
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${width}-${colorScheme}.png`) });
      // To preload style sheets, axe-core would add inline ones, which the page's policy forbids.
      const options = { preload: false, resultTypes: ["violations"] };
      const { violations } = await this.page.evaluate((given) => window.axe.run(given), options);
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      assert.deepEqual(found, [], `axe-core on ${name} in ${colorScheme}`);
    }
    const reached = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(reached <= width, `${name} is ${reached} pixels wide`);
  }
}
