// A game that has the script from its own server, as with a bundler, must show the daemon that it is of its project.
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { enterPrivateNetwork } from "../web/lib/network.js";
import { reading, recipe, webPage } from "./lib/recipes.js";
import { heroProject, serveFolder, sprite, Tab } from "./lib/stage.js";

enterPrivateNetwork();

const browser = await launch();
after(() => browser.close());

const script = readFileSync(new URL("../../client/js/dist/site/client/auto.js", import.meta.url));
const canvasGame = reading + recipe("2D canvas");

/** The worker sends the sprite's place and its page. It loads whatever it is not sent. */
const worker = `onmessage = async ({ data: { atlas, urls } }) => {
  atlas ??= await (await fetch("dist/hero/atlas.json")).json();
  const page = await (await fetch(urls?.[0] ?? "dist/hero/atlas.png")).blob();
  postMessage({ ...atlas.frames[0], image: await createImageBitmap(page) });
};`;

const withWorker = (message) => `const message = ${message};
const worker = new Worker("worker.js");
worker.postMessage(message);
worker.onmessage = ({ data: { frame: { x, y, width, height }, offset, image } }) => {
  const ctx = document.body.appendChild(document.createElement("canvas")).getContext("2d");
  ctx.drawImage(image, x, y, width, height, 16 + offset.x, 16 + offset.y, width, height);
};`;

async function copyOfScript(t, code) {
  const project = heroProject(t, "", [sprite(0)]);
  project.write("packrat-auto.js", script);
  project.write("worker.js", worker);
  project.write("index.html", webPage({ code, head: '<script src="packrat-auto.js"></script>' }));
  await project.run("build");
  const url = `${await serveFolder(t, project, { caching: "max-age=3600" })}index.html`;
  return { project, url, tab: await Tab.open(t, browser), save: (art) => project.replace("art/run.png", art) };
}

const messages = {
  "is sent the page's URL, as in PixiJS": '{ urls: [new URL("dist/hero/atlas.png?v=1", location).href] }',
  "is sent the manifest": '{ atlas: await (await fetch("dist/hero/atlas.json")).json() }',
  "loads everything by itself": "{}",
};

for (const [name, message] of Object.entries(messages)) {
  test(`saves get past the browser's cache to a worker that ${name}`, async (t) => {
    const { project, url, tab, save } = await copyOfScript(t, withWorker(message));
    await project.serve({ addr: "" });
    await tab.start(url, sprite(0));
    for (const art of [sprite(90), sprite(180)]) await tab.takes("reload", () => save(art), art);

    await tab.page.goto("about:blank");
    save(sprite(240));
    await project.run("build");
    await tab.start(url, sprite(240));
  });
}

test("a page that was opened before the daemon started follows it", async (t) => {
  const { project, url, tab, save } = await copyOfScript(t, canvasGame);
  await tab.page.goto(url);
  await tab.shows(sprite(0));
  await project.serve({ addr: "" });
  await tab.settled("load");
  await tab.takes("in place", () => save(sprite(90)), sprite(90));
});
