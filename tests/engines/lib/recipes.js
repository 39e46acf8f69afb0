// The recipes of the guide, as web pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const guide = readFileSync(new URL("../../../docs/guides/any-browser-engine.md", import.meta.url), "utf8");

/** Returns the code under a heading of the guide. */
export function recipe(heading) {
  const section = guide.split(/^### /m).find((text) => text.startsWith(`${heading}\n`));
  return /```js\n(.*?)```/s.exec(section ?? "")?.[1] ?? assert.fail(`the guide has no recipe for ${heading}`);
}

export const reading = recipe("Reading the manifest");

const inPhaser = (version, type) => ({
  code: recipe("Phaser").replace("Phaser.AUTO", `Phaser.${type}`),
  head: `<script src="/node_modules/phaser${version}/dist/phaser.min.js"></script>`,
});

/** `linear` says that an engine blends in linear light, so that its translucent pixels are not those of a 2D canvas. */
export const engines = [
  { name: "2D canvas", code: reading + recipe("2D canvas") },
  { name: "three.js", code: reading + recipe("three.js") },
  {
    name: "three.js on WebGPU",
    code: reading + recipe("three.js").replace('"three"', '"three/webgpu"').replace("WebGLRenderer", "WebGPURenderer"),
    context: "webgpu",
    linear: true,
  },
  { name: "KAPLAY", code: reading + recipe("KAPLAY") },
  { name: "Excalibur", code: reading + recipe("Excalibur") },
  { name: "PlayCanvas", code: reading + recipe("PlayCanvas") },
  { name: "melonJS", code: recipe("melonJS") },
  { name: "Phaser 3.21", ...inPhaser(321, "AUTO") },
  { name: "Phaser 3.55", ...inPhaser(355, "AUTO") },
  { name: "Phaser 3.55 on canvas", ...inPhaser(355, "CANVAS"), context: "2d" },
];

const imports = {
  excalibur: "/node_modules/excalibur/build/esm/excalibur.min.js",
  kaplay: "/node_modules/kaplay/dist/kaplay.mjs",
  melonjs: "/node_modules/melonjs/build/index.js",
  playcanvas: "/node_modules/playcanvas/build/playcanvas.min.mjs",
  three: "/node_modules/three/build/three.module.js",
  "three/webgpu": "/node_modules/three/build/three.webgpu.js",
};

/** Returns a game's page. Without a daemon's address it has neither the script nor an import map, as for Vite. */
export function webPage({ code, head = "" }, daemon) {
  const script = daemon && `<script src="${new URL("/client/auto.js", daemon)}"></script>`;
  const plain = daemon ? `${script}<script type="importmap">${JSON.stringify({ imports })}</script>` : "";
  return `<!doctype html><html><head><link rel="icon" href="data:,">${plain}${head}
<style>body { margin: 0; background: #202020 } canvas { display: block }</style></head>
<body><script type="module">${code}</script></body></html>`;
}
