// Whichever way a page's pixels travel, a save ends with the right picture.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { launch } from "../web/lib/browser.js";
import { play, sprite } from "./lib/stage.js";

const browser = await launch();
after(() => browser.close());

const source = readFileSync(new URL("games/ways.js", import.meta.url), "utf8");

/** The module runs only in a browser, so its games are found by their names. */
function gamesIn(list) {
  const [, body] = new RegExp(`^export const ${list} = {$(.*?)^};$`, "ms").exec(source);
  return [...body.matchAll(/^ {2}"(.+?)":/gm)].map(([, name]) => name);
}

for (const [list, way] of Object.entries({ inPlace: "in place", byReload: "reload" })) {
  describe(way, { concurrency: 3 }, () => {
    for (const name of gamesIn(list)) {
      test(name, async (t) => {
        const code = `import { ${list} } from "./ways.js"; ${list}[${JSON.stringify(name)}]();`;
        const { tab, url, save } = await play(t, browser, { code }, { prepare: (project) => project.write("ways.js", source) });
        await tab.start(url, sprite(0));
        const saved = sprite(150, { margin: 6, hole: true });
        await tab.takes(way, () => save(saved), saved);
        assert.deepEqual(tab.page.complaints.filter((text) => !text.includes("CONTEXT_LOST")), []);
      });
    }
  });
}
