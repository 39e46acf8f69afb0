import { Application, Assets, Sprite } from "/suite/node_modules/pixi.js/dist/pixi.min.mjs";

async function textureOf(base, panel, key) {
  if (panel === "art") return Assets.load(`${base}/art/${key}.png`);
  return (await Assets.load(`${base}/dist/${panel}/atlas.pixi.json`)).textures[`${panel}/${key}`];
}

export default async function ({ board, base }) {
  const app = new Application();
  await app.init({ width: board.width, height: board.height, background: board.background.map((c) => c / 255), preference: "webgl", autoStart: false });
  document.body.append(app.canvas);
  for (const { panel, key, x, y, scale } of board.cells) {
    app.stage.addChild(new Sprite({ texture: await textureOf(base, panel, key), x, y, scale }));
  }
  app.render();
  return {};
}
