// More tabs than a browser has connections to one host, each with a client of its own making.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { picture } from "./lib/art.js";
import { eventually, launch } from "./lib/browser.js";
import { Project } from "./lib/project.js";
import { serveFiles } from "./lib/server.js";

const project = new Project();
let files, browser;

before(async () => {
  project.write("packrat.toml", '[[atlas]]\nname = "things"\nroot = "art"\n');
  project.write("art/hero.png", picture(10, 8, [0, 0, 0]));
  await project.serve();
  files = await serveFiles(project.dir);
  browser = await launch();
});

after(async () => {
  await browser?.close();
  files?.close();
  await project.close();
});

/** Each runs in a tab, and hands every manifest that it hears of to `take`. */
const clients = {
  "/events": (url) => {
    new EventSource(`${url}/events`).onmessage = ({ data }) => {
      const message = JSON.parse(data);
      window.take(url + (message.atlases?.[0] ?? message).manifest);
    };
  },
  "/follow": (url) => {
    const ask = async (since) => {
      const { cursor, atlases } = await (await fetch(`${url}/follow?since=${since}`, { cache: "no-store" })).json();
      for (const { manifest } of atlases) window.take(url + manifest);
      void ask(cursor);
    };
    void ask("");
  },
};

for (const [route, client] of Object.entries(clients)) {
  test(`seven tabs on ${route} all hear of each save once, and can fetch it`, async (t) => {
    project.replace("art/hero.png", picture(10, 8, [0, 0, 0]));
    await project.run("build");
    // Tabs share connections only within a context.
    const context = await browser.newContext();
    t.after(() => context.close());
    await context.addInitScript(() => {
      window.widths = [];
      window.take = (url) => window.widths.push(fetch(url, { cache: "no-store" }).then(async (got) => (await got.json()).frames[0].source.width));
    });
    const tabs = [];
    for (let i = 0; i < 7; i++) {
      const tab = await context.newPage();
      await tab.goto(files.url);
      await tab.evaluate(client, project.url);
      tabs.push(tab);
    }
    const widths = (tab) => tab.evaluate(() => Promise.all(window.widths.map((width) => Promise.race([width, "not fetched"]))));
    const allHeard = (want) => eventually(async () => assert.deepEqual(await Promise.all(tabs.map(widths)), tabs.map(() => want)));

    await allHeard([10]);
    project.replace("art/hero.png", picture(12, 8, [0, 0, 0]));
    await allHeard([10, 12]);
    project.replace("art/hero.png", picture(14, 8, [0, 0, 0]));
    await allHeard([10, 12, 14]);
    if (route === "/events") await eventually(async () => assert.equal((await project.status()).clients, tabs.length));
    await context.close();
    await eventually(async () => assert.equal((await project.status()).clients, 0));
  });
}
