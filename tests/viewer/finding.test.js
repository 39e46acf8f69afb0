// Finding things: in small windows, by search, after a save, and when something is wrong.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { flat } from "../web/lib/art.js";
import { eventually } from "../web/lib/browser.js";
import { exampleProject } from "./screen.js";
import { plainProject, view } from "./session.js";

const dot = (red, green = 0, blue = 200) => flat(6, 6, [red, green, blue, 255]);
const run = (numbers, green = 0) => Object.fromEntries(numbers.map((n) => [`art/a/run_${n}.png`, dot(10 * n, green)]));
const save = (project, files) => Object.entries(files).forEach(([path, art]) => project.write(path, art));

test("every fact can be read on a laptop, and panels stay apart on phones", async (t) => {
  // A long list of atlases must not take the facts' room.
  const project = exampleProject();
  appendFileSync(join(project.dir, "packrat.toml"), '[[atlas]]\neach = "more/*"\n');
  for (const name of ["x", "y", "z"]) project.write(`more/${name}/dot.png`, dot(1));
  const { page, says, press } = await view(t, project, { viewport: { width: 1366, height: 640 }, hash: "#atlas=hero&frame=run_0002" });
  await says("#facts dt", ["File", "Size", "Trim", "Pivot", "Page", "Animation", "Shown"]);
  const last = await page.locator("#facts dd").last().boundingBox();
  assert.ok(last.y + last.height <= 640, `the last fact ends at ${last.y + last.height}`);
  await page.locator("#frames").focus();
  await press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "details");

  await page.locator("#search").fill("run");
  for (const [width, height] of [[844, 390], [390, 844], [1024, 600], [700, 400]]) {
    await page.setViewportSize({ width, height });
    const boxes = await page.locator("header, main, section:not(main *)").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const overlap = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    assert.deepEqual(boxes.filter((a) => a.right > width || boxes.some((b) => overlap(a, b))), [], `at ${width}x${height}`);
    const spilling = await page.locator("main, #frame-panel").evaluateAll((all) => all.filter((one) => one.scrollHeight > one.clientHeight + 1).length);
    assert.equal(spilling, 0, `at ${width}x${height}`);
    assert.ok((await page.locator("#frames").boundingBox()).height > 100, `the list at ${width}x${height}`);
  }
});

test("a save is marked whole, and told by its files", async (t) => {
  const all = [1, 2, 3, 4, 5, 6, 7, 8];
  const { project, says, setTime } = await view(t, plainProject(run(all)));
  await setTime(0);
  save(project, run([1, 2, 3], 50));
  await says("#change span", "3 frames changed");
  save(project, run([4, 5, 6, 7, 8], 50));
  await says("#change span", "8 frames changed");
  await says("#frames .badge", Array(8).fill("changed"));

  await setTime(60);
  project.remove("art/a/run_2.png");
  await says("#change span", /^run_2\.png removed · 6 renumbered/);
  await says("#frames .badge", []);

  await setTime(120);
  save(project, run([2], 50));
  await says("#change span", /^run_0001 added · 6 renumbered/);

  project.write("art/a/run_3.png", "not a picture");
  await says("#builds li:first-child small", /^Failed/);
  save(project, run([3], 50));
  await says("#builds li:first-child small", /^Fixed/);
});

test("long names keep both ends, and their folder", async (t) => {
  const files = ["Poses", "Poses HD"].flatMap((folder) =>
    ["walk0", "walk1", "with_a_name_that_no_row_could_hold_whole_7"].map((pose) => `art/toon/Female adventurer/PNG/${folder}/character_femaleAdventurer_${pose}.png`),
  );
  const { page } = await view(t, plainProject(Object.fromEntries(files.map((file, i) => [file, dot(i)])), 'animations = "none"'));
  const seen = await page.locator("#frames .key").evaluateAll((keys) =>
    keys.map((key) => {
      const inSight = (part) => part.scrollWidth <= part.clientWidth && part.getBoundingClientRect().right <= key.getBoundingClientRect().right + 1;
      return [...key.querySelectorAll(".squeezed > *")].map((part) => (inSight(part) ? part.textContent : "…")).join("");
    }),
  );
  assert.equal(new Set(seen).size, files.length, seen.join("\n"));
});

test("a search ignores accents, leads to other atlases, and gives way to a save", async (t) => {
  const files = { "art/a/box.png": dot(1), "art/b/Éclair.png": dot(2), "art/b/pie.png": dot(3) };
  const { project, page, says, draws, press } = await view(t, plainProject(files));
  await page.locator("#search").fill("eclair");
  await says("#elsewhere button", "1 match in b");
  await press("Enter");
  await says("#frame-key", "Éclair");
  await says("#frames .key", "Éclair");

  project.write("art/b/pie.png", dot(255, 0, 254));
  await says("#frame-key", "pie");
  await draws(0xff00fe);
  assert.equal(await page.locator("#search").inputValue(), "");

  await page.locator("#search").fill("bóx");
  await page.locator("#elsewhere button").click();
  await says("#frame-key", "box");
});

test("an address that names nothing, and a page that does not load, are reported", async (t) => {
  const { page, says, draws, press } = await view(t, plainProject({ "art/a/box.png": dot(1), "art/b/pie.png": dot(2) }), { hash: "#atlas=c" });
  await says("#trouble", "This project has no atlas named “c”. This is a.");
  await page.waitForURL(/atlas=a/);
  await page.evaluate(() => (location.hash = "atlas=a&frame=lid"));
  await says("#no-selection", "a has no frame named “lid”.");

  await page.route("**/blob/*.png", (route) => route.fulfill({ status: 500 }));
  await press("]");
  await says("#trouble", /^The pages did not load\..*\.png: HTTP 500/);
  await page.unrouteAll();
  await draws(0x0200c8);
  await says("#trouble", []);
  page.complaints = page.complaints.filter((text) => !text.startsWith("packrat: cannot reload"));
});

test("the art stays while the daemon is away, and another token is asked for", async (t) => {
  t.after(() => delete process.env.PACKRAT_TOKEN);
  process.env.PACKRAT_TOKEN = "first";
  const { project, page, says, draws, press } = await view(t, plainProject({ "art/a/box.png": dot(1), "art/b/pie.png": dot(2) }));
  // A patched page is in no cache.
  project.write("art/a/box.png", dot(3));
  await draws(0x0300c8);
  await project.stop();
  await says("#connection", /^Offline/);
  await press("]");
  await says("#placeholder", /^Waiting/);
  await press("[");
  await draws(0x0300c8);
  await press("]");
  await page.waitForURL(/atlas=b/);

  process.env.PACKRAT_TOKEN = "second";
  await project.serve();
  await says("#token label", /another token/);
  await page.locator("#address").fill(project.url);
  await press("Enter");
  await eventually(() => assert.match(page.url(), /token=second#atlas=b/));
  await says("#connection", "Live");
  await draws(0x0200c8);
});
