// A daemon on one host and a browser on another, as when a game is tried on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, findChromium, launch, openPage } from "../web/lib/browser.js";
import { skipWithoutRoot } from "../web/lib/need.js";
import { binary } from "../web/lib/project.js";
import { twoHosts } from "./network.js";
import { capture, exampleProject, holds, locate, readPicture, recolour, teal } from "./screen.js";

// These are set aside for documentation, and no route leads out of the two namespaces.
const addresses = ["192.0.2.1", "192.0.2.2"];

test("another host needs the token, and with it the viewer and the example follow saves", { skip: skipWithoutRoot }, async (t) => {
  const project = exampleProject();
  t.after(() => project.close());
  const [studio, phone] = twoHosts(t, addresses);
  await project.serve({ program: studio.wrap(binary, project.dir), addr: `${addresses[0]}:7225` });
  const { origin, hostname, searchParams } = new URL(project.url);
  assert.equal(hostname, addresses[0]);
  assert.ok(searchParams.get("token"));

  const browser = await launch({ executablePath: phone.wrap(findChromium(), project.dir), flags: ["--no-proxy-server"] });
  t.after(() => browser.close());
  const page = await openPage(browser, { width: 800, height: 600 });
  for (const path of ["/", "/status", "/?token=wrong", "/files/data/level.txt"]) {
    assert.equal((await page.goto(origin + path)).status(), 401, path);
  }

  const sees = (selector, check) => eventually(async () => assert.ok(check(await capture(page, selector)), page.complaints.join()));
  const paint = async (selector, from, to) => {
    await sees(selector, (screen) => locate(screen, from).count > 0);
    for (let i = 0; i < 8; i++) recolour(project, `examples/art/hero/idle_${i}.png`, from, to);
    await sees(selector, (screen) => locate(screen, to).count > 0);
  };
  // The link between the hosts is new, and a page whose script is cut off stays blank.
  const open = (url) =>
    eventually(async () => {
      const cutOff = [];
      const note = (request) => {
        const { errorText } = request.failure();
        if (errorText !== "net::ERR_ABORTED") cutOff.push(`${errorText} ${request.url()}`);
      };
      page.on("requestfailed", note);
      await page.goto(url).finally(() => page.off("requestfailed", note));
      for (const failure of cutOff) t.diagnostic(failure);
      assert.deepEqual(cutOff, []);
    });
  await open(project.url);
  // Browsers keep some of their features from a page on such an address.
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await paint("#pages", teal, 0xff00fe);

  await page.setViewportSize({ width: 400, height: 320 });
  await open(await page.locator("#example").getAttribute("href"));
  await paint("canvas", 0xff00fe, 0x00fe01);
  project.write("examples/art/data/level.txt", "@..=\n####\n");
  await sees("canvas", (screen) => holds(screen, readPicture(project, "examples/art/world/tiles/plank.png"), 48, 148));
  assert.deepEqual(page.complaints, []);
});
