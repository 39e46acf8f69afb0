import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { flat } from "../web/lib/art.js";
import { eventually } from "../web/lib/browser.js";
import { capture, exampleProject, locate, recolour, teal } from "./screen.js";
import { plainProject, view } from "./session.js";

test("atlases, search and a frame's details, by keyboard alone", async (t) => {
  const { project, page, says, draws, press } = await view(t);
  await says(".atlas b", ["hero", "ui", "world"]);
  await says(".atlas[aria-current=true]", /20 frames · 1 page · [\d.]+ KiB\d+% full/);
  await says("#animations small", ["2 at 8 fps", "8 at 8 fps", "2 at 8 fps · once", "8 at 14 fps"]);
  await says("#example", "Play the example");
  await draws(teal);
  assert.equal((await project.status()).clients, 0, "the viewer counts as a game");

  await press("[", "/");
  await page.keyboard.type("LANTERN_2.png");
  await says("#frames .key", "props/lantern_0002");
  await says(".atlas .badge", ["0 matches", "0 matches", "1 match"]);
  await press("Enter");
  await says("#facts", /examples\/art\/world\/props\/lantern_2\.pngSize18 × 38Trim.+Pivot0\.5, 1 \(9, 38 px\)/);
  await press("Escape", "ArrowDown");
  await says("#frame-key", "props/lantern_0003");

  await page.waitForURL(/frame=props%2Flantern_0003/);
  await press("t");
  await page.reload();
  await says("#frame-key", "props/lantern_0003");
  await draws(0xe9e9ed);
  await press("?");
  await says("#keys dd", /Zoom to the selected frame/);
});

test("pages zoom to whole pixels, pan, and pick the frame under a click", async (t) => {
  const { page, says, draws, press } = await view(t, plainProject({ "art/a/box.png": flat(5, 3, [255, 0, 0, 255]) }));
  const red = 0xff0000;
  const measures = (zoom) => (box) => box.right - box.left === 5 * zoom && box.count === 15 * zoom * zoom;
  await press("0");
  await draws(red, measures(1));
  await press("+", "+", "+", "+");
  await says("#zoom", "600%");
  await draws(red, measures(6));

  const { left, top } = locate(await capture(page, "#pages"), red);
  await press("Shift+ArrowRight");
  await draws(red, (box) => box.left === left - 80);
  await page.locator("#pages").click({ position: { x: left - 70, y: top + 9 } });
  await says("#frame-key", "box");
});

test("a reduced page takes one patch after another", async (t) => {
  const files = { "art/a/big.png": flat(1500, 900, [0, 0, 255, 255]), "art/a/dot.png": flat(60, 60, [255, 0, 0, 255]) };
  const { project, says, draws } = await view(t, plainProject(files));
  await says("#zoom", /^\d\d%/);
  for (const green of [100, 200]) {
    project.write("art/a/dot.png", flat(60, 60, [0, green, 0, 255]));
    await draws(green << 8);
  }
});

test("an animation shows each frame at its time", async (t) => {
  const frames = Object.fromEntries([1, 2, 3].map((n) => [`art/a/blink_${n}.png`, flat(4, 4, [n, 0, 0, 255])]));
  const rules = '[[atlas]]\neach = "art/*"\n[[atlas.animation]]\nmatch = "blink"\nfps = 2\n';
  const { page } = await view(t, plainProject({ ...frames, "packrat.toml": rules }));
  const shownAt = (ms) =>
    page.evaluate(async (now) => {
      performance.now = () => now;
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      const copy = new OffscreenCanvas(112, 96).getContext("2d");
      copy.drawImage(document.querySelector("#animations canvas"), 0, 0);
      return copy.getImageData(56, 48, 1, 1).data[0];
    }, ms);
  for (const [ms, frame] of [[499, 1], [500, 2], [1499, 3], [1500, 1]]) assert.equal(await shownAt(ms), frame, `at ${ms} ms`);
});

test("a save is highlighted, an error shows until it is fixed, and a restart is survived", async (t) => {
  const { project, says, draws, press } = await view(t);
  const [pink, highlight, file] = [0xff00fe, 0xffc145, "examples/art/hero/run_2.png"];
  await press("]");
  await says("#atlas-name", "ui");
  await draws(highlight, ({ count }) => count === 0);

  recolour(project, file, teal, pink);
  await says("#change span", "run_0002 changed");
  await says("#frame-key", "run_0002");
  await says("#builds li:first-child", /^hero[\d.,]+ m?s.*run_2\.png changed/);
  await draws(pink);
  await draws(highlight);
  await press("c");
  await says("#frames .key", "run_0002");

  const good = readFileSync(join(project.dir, file));
  project.write(file, "not a picture");
  await says("#errors .place", file);
  await says("#connection", "Build failed");
  await draws(pink);
  project.write(file, good);
  await says("#errors", []);
  await says("#connection", "Live");

  await project.stop();
  await says("#connection", /^Offline/);
  recolour(project, file, pink, 0x00ff01);
  await project.serve();
  await draws(0x00ff01);
});

test("names that look like markup stay text", async (t) => {
  const name = `<img src=x onerror="document.title='ran'">&amp;#?%`;
  const dot = flat(4, 4, [0, 0, 255, 255]);
  const { project, page, says, press } = await view(t, plainProject({ [`art/a<b>&c/${name}.png`]: dot }));
  await press(".");
  await says(".atlas b", "a_b_&c");
  await says("#frames .key", name);
  await says("#frame-key", name);
  await says("#facts code", `art/a<b>&c/${name}.png`);

  project.write(`art/a<b>&c/${name}!.png`, dot);
  await says("#change span", `${name}! added`);
  project.write(`art/a<b>&c/${name}.png`, "<script>");
  await says("#errors .place", `art/a<b>&c/${name}.png`);
  await says("#builds li:first-child small", `Failed on art/a<b>&c/${name}.png`);
  assert.equal(await page.locator("body img, body script").count(), 1, "the logo is the only one");
});

test("the viewer and its link to the example work behind a token", async (t) => {
  process.env.PACKRAT_TOKEN = "open sesame&";
  const { project, page, draws } = await view(t).finally(() => delete process.env.PACKRAT_TOKEN);
  assert.equal((await fetch(new URL("/", project.url))).status, 401);
  await draws(teal);

  await page.locator("#example").waitFor();
  const link = await page.locator("#example").getAttribute("href");
  await page.goto("about:blank");
  await page.context().clearCookies();
  await page.goto(link);
  await eventually(async () => assert.ok(locate(await capture(page, "canvas"), teal).count > 0));
});

test("an atlas of fonts alone is not called empty, and its glyphs count as used space", async (t) => {
  const project = exampleProject();
  const fonts = '[[atlas]]\nname = "text"\n[[atlas.font]]\nsource = "examples/art/fonts/burrow.ttf"';
  project.write("packrat.toml", `[[atlas]]\nname = "hero"\nroot = "examples/art/hero"\n${fonts}`);
  const { page } = await view(t, project);
  await page.locator(".atlas[title=text]", { hasText: "% full" }).click();
  await page.locator("#frames [role=option]").first().waitFor({ state: "detached" });
  await page.locator("#show-space").click();
  await page.locator("#folders").getByText("text: burrow").waitFor();
  assert.equal(await page.getByText("No sprites").count(), 0);
});

test("a project with other art has no link to the example, and the example says why", async (t) => {
  const art = Object.fromEntries(["hero", "world", "ui"].map((name) => [`art/${name}/dot.png`, flat(4, 4, [9, 9, 9, 255])]));
  const { project, page, says, press } = await view(t, plainProject(art));
  await press(".");
  await says("#facts code", "art/hero/dot.png");
  await says("#example", []);
  await page.goto(`${project.url}/example/`);
  await says("h1", "This project has no example art");
  await says("#help", []);
});
