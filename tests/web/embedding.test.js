// An <img> or a style sheet sends no Origin, so the daemon must tell a foreign page by other headers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { picture } from "./lib/art.js";
import { launch, openPage } from "./lib/browser.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

test("a page on localhost can embed a page image and a style sheet, and one on a foreign site cannot", async (t) => {
  const project = new Project();
  t.after(() => project.close());
  project.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\nformats = ["css"]\n');
  project.write("art/hero.png", picture(16, 16, [200, 0, 0]));
  await project.serve();
  const files = await serveFiles(project.dir);
  t.after(() => files.close());
  // The foreign site is the test's own file server, under another name.
  const browser = await launch({ flags: ["--host-resolver-rules=MAP foreign.test 127.0.0.1", "--no-proxy-server"] });
  t.after(() => browser.close());

  const embedFrom = async (host) => {
    const page = await openPage(browser);
    await page.goto(files.url.replace("127.0.0.1", host));
    return page.evaluate((folder) => {
      const embed = (tag, properties) =>
        new Promise((resolve) => {
          const outcomes = { onload: () => resolve("loaded"), onerror: () => resolve("refused") };
          document.body.append(Object.assign(document.createElement(tag), outcomes, properties));
        });
      return Promise.all([embed("img", { src: `${folder}/atlas.png` }), embed("link", { rel: "stylesheet", href: `${folder}/atlas.css` })]);
    }, `${project.url}/atlas/things`);
  };
  assert.deepEqual(await embedFrom("localhost"), ["loaded", "loaded"]);
  assert.deepEqual(await embedFrom("foreign.test"), ["refused", "refused"]);
});
