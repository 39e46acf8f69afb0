// A viewer in a browser, on a project with a real daemon.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { eventually, launch, openPage } from "../web/lib/browser.js";
import { Project } from "../web/lib/project.js";
import { capture, exampleProject, locate } from "./screen.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

/** Serves a project and opens its viewer. The test fails if the page complains, or asks any other server. */
export async function view(t, project = exampleProject(), { viewport = { width: 1200, height: 760 }, hash = "" } = {}) {
  const page = await openPage(browser, viewport);
  t.after(async () => {
    await page.close();
    await project.close();
    assert.deepEqual(page.complaints, []);
    assert.deepEqual([...new Set(page.requested.map((url) => new URL(url).host))], [new URL(project.url).host]);
  });
  await project.serve();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(project.url + hash);
  await page.locator("#frames [role=option]").first().waitFor();

  const says = (selector, want) =>
    eventually(async () => {
      const texts = await page.locator(selector).filter({ visible: true }).allTextContents();
      if (want instanceof RegExp) assert.match(texts.join("\n"), want);
      else assert.deepEqual(texts, [want].flat());
    });
  /** Waits until a colour shows over an element as `check` wants, and returns where. */
  const shows = (selector, colour, check = ({ count }) => count > 0) =>
    eventually(async () => {
      const found = locate(await capture(page, selector), colour);
      assert.ok(check(found), `#${colour.toString(16)} is at ${JSON.stringify(found)}`);
      return found;
    });
  const draws = (colour, check) => shows("#pages", colour, check);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** Stops the page's calendar, by which it tells one save from the next. */
  const setTime = (seconds) =>
    page.evaluate((ms) => {
      Date.now = () => ms;
    }, 1000 * seconds);
  return { project, page, says, shows, draws, press, setTime };
}

/** Returns a project with an atlas for each folder in art/. `settings` go into its [[atlas]]. */
export function plainProject(files, settings = "") {
  const project = new Project();
  project.write("packrat.toml", `[[atlas]]\neach = "art/*"\n${settings}\n`);
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  return project;
}
