// GitHub's and Stripe's specs, served as mocks. These tests run only after "make corpus-files" has fetched them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { desktop, eventually, isInView, it, phone, shows } from "./harness.mjs";
import { serve } from "./servers.mjs";

const skip = !existsSync(process.env.APIS ?? "") && "the real specs have not been fetched";
const github = skip || (await serve(join(process.env.APIS, "github.com/api.github.com.json"), "--mock"));
const stripe = skip || (await serve(join(process.env.APIS, "stripe.com.json"), "--mock"));

async function tryGitHub(user) {
  await user.page.goto(github);
  await user.search.fill("list the comments on an issue");
  await eventually(async () => assert.equal((await user.names())[0], "issues_list_comments"));
  await user.inspect("github-search");

  await user.open(github, "issues-create");
  await user.field("/owner").fill("octocat");
  await user.field("/repo").fill("hello-world");
  await user.field("/title").fill("The kettle leaks");
  await shows(user.request, /repos\/octocat\/hello-world\/issues.*"title": "The kettle leaks"/s);
  await user.inspect("github-form");
  await user.run(/Mock answer/);
  await isInView(user.status);
  await user.inspect("github-result");
}

async function tryStripe(user) {
  await user.page.goto(`${stripe}/?order=tokens`);
  await user.rows.first().waitFor();
  await user.inspect("stripe-list");

  await user.open(stripe, "post-payment-intents");
  await user.field("/amount").fill("1999");
  await user.field("/currency").fill("eur");
  await user.unfold();
  await user.page.getByRole("searchbox", { name: /Find among/ }).fill("method_options");
  await user.press("/payment_method_options", "Fill in");
  await user.slot("/payment_method_options").getByRole("searchbox").fill("card");
  await user.press("/payment_method_options/card", "Fill in");
  await user.field("/payment_method_options/card/capture_method").selectOption("manual");
  await shows(user.request, /capture_method%5D=manual/);
  await user.inspect("stripe-form");
  await user.run(/Mock answer/);
  await isInView(user.status);
  await user.inspect("stripe-result");

  await user.tab("What it returns");
  await user.page.locator("summary", { hasText: /^amount_details/ }).click();
  await user.inspect("stripe-output");
}

for (const [name, device] of Object.entries({ desktop, phone })) {
  it(`finds and runs a tool of GitHub's, on a ${name}`, tryGitHub, { ...device, skip });
  it(`fills in one of Stripe's largest tools, on a ${name}`, tryStripe, { ...device, skip });
}
