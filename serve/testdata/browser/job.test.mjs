// Jobs and uploads, on the image server of the examples.
import assert from "node:assert/strict";
import { desktop, eventually, isInView, it, phone, shows } from "./harness.mjs";
import { gradient, scratchFolder } from "./samples.mjs";
import { start, underPrefix } from "./servers.mjs";

const flags = ["--addr", "127.0.0.1:0", "--data", scratchFolder()];
const images = await underPrefix("/images", await start(process.env.IMAGESERVER, flags, /address=(\S+)\n/));

const photo = { name: "photo.bmp", mimeType: "image/bmp", buffer: gradient(320, 200) };

function upload(user, file) {
  return user.page.getByLabel("File", { exact: true }).setInputFiles(file);
}

for (const [name, device] of Object.entries({ desktop, phone })) {
  it(
    `converts an upload, shows the image and saves it, on a ${name}`,
    async (user) => {
      await user.page.goto(`${images}/`);
      await user.rows.first().waitFor();
      await user.inspect("images-list");
      await user.open(images, "png");
      await upload(user, photo);
      await user.run();
      const image = user.result.getByRole("img");
      await eventually(async () => assert.equal(await image.evaluate((shown) => shown.naturalWidth), 320));
      await isInView(image);
      await user.inspect("images-result");
      const saved = await user.save();
      assert.equal(saved.name, "photo.png");
      assert.equal(saved.bytes.toString("latin1", 1, 4), "PNG");
    },
    device,
  );
}

it("needs a file, and one of a type that the tool takes", async (user) => {
  await user.open(images, "png");
  await user.run(/Not sent/);
  await shows(user.page.locator("form"), /is required/);
  await upload(user, { ...photo, buffer: Buffer.from("no image") });
  await user.run(/Refused/);
  await shows(user.result, /tools\.file\.unsupported_type/);
});

it("says why a job failed", async (user) => {
  await user.open(images, "png");
  await upload(user, { ...photo, buffer: photo.buffer.subarray(0, 600) });
  await user.run(/Failed/);
  await shows(user.result, /tools\.[a-z_.]+\s+job_/);
});

it("shows a job's progress, finds the job again after a reload, and cancels it", async (user) => {
  await user.open(images, "slow");
  await user.field("/seconds").fill("100");
  await user.run(/Running/);
  await shows(user.result, /\d+%/);
  await user.page.reload();
  await shows(user.result, /\d+%/);
  await user.inspect("images-progress");
  await user.button("Cancel").click();
  await shows(user.status, /Cancelled/);
});

it("follows a job over a connection that breaks", async (user) => {
  await user.open(images, "slow");
  await user.field("/seconds").fill("0");
  await user.page.route("**/events", (route) => route.abort(), { times: 1 });
  await user.run();
  await shows(user.result, /"steps"/);
});
