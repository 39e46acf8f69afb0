// The viewer's main uses, in Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import { flat, picture } from "../web/lib/art.js";
import { eventually } from "../web/lib/browser.js";
import { launchFirefox } from "../web/lib/firefox.js";
import { Project } from "../web/lib/project.js";

test("in Firefox the viewer draws, follows a save, compares, edits, measures and survives a restart", async (t) => {
  const project = new Project();
  t.after(() => project.close());
  const wash = picture(48, 48, [200, 0, 0], { margin: 0 });
  project.write("packrat.toml", '[[atlas]]\neach = "art/*"\nimage = ["webp-lossy", "png8"]\n');
  project.write("art/a/box.png", flat(16, 16, [255, 0, 0, 255]));
  for (const atlas of ["a", "b"]) project.write(`art/${atlas}/wash.png`, wash);
  await project.serve();

  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1200, height: 760 });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(project.url, { timeout: 0 });

  const says = (selector, want) =>
    eventually(async () => assert.match(await page.$$eval(selector, (all) => all.map((one) => one.textContent).join("\n")), want));
  const holds = (canvas, rgba) => new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer).includes(rgba);
  const draws = (selector, [r, g, b]) => eventually(async () => assert.ok(await page.$eval(selector, holds, Buffer.from([r, g, b, 255]).readUInt32LE())));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await draws("#pages", [255, 0, 0]);
  project.write("art/a/box.png", flat(16, 16, [0, 255, 0, 255]));
  await says("#change span", /^box changed$/);
  await draws("#pages", [0, 255, 0]);

  await press("v");
  await draws("#compare-art", [255, 0, 0]);
  await press(" ");
  await draws("#compare-art", [0, 255, 0]);
  await page.click('#versions [data-key="webp-lossy"]');
  await says("#compare-caption", /^atlas\.webp · this frame: /);

  await press("Escape", "e");
  await draws("#edit-art", [0, 255, 0]);
  await page.click("#edit-art");
  await says("#rule", /match = "box\.png"\npivot = \[0\.5, 0\.5\]/);

  await press("Escape", "u");
  await says("#duplicates a", /^a: wash\nb: wash$/);
  await press("Escape", "/");
  await page.keyboard.type("WÀSH");
  await says("#frames .key", /^wash$/);
  await press("Escape");

  await project.stop();
  await says("#connection", /^Offline/);
  project.write("art/a/box.png", flat(16, 16, [0, 0, 255, 255]));
  await project.serve();
  await draws("#pages", [0, 0, 255]);
  assert.deepEqual(errors, []);
});
