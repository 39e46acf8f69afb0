import {
  AnimatedSprite, Application, Assets, detectCompressed, extensions, loadKTX, NineSliceSprite, Sprite, Texture,
} from "/suite/node_modules/pixi.js/dist/pixi.min.mjs";

extensions.add(loadKTX, detectCompressed);

export default async function ({ board, urls, textureOptions, pivot, nineSlice }) {
  const loaded = await Promise.all(urls.map((src, i) => Assets.load({ alias: `sheet ${i}`, src, data: { textureOptions } })));
  if (board.cells.length === 0) return { textures: Object.keys(loaded[0].textures) };

  const app = new Application();
  await app.init({ width: board.width, height: board.height, background: board.background.map((c) => c / 255), preference: "webgl", autoStart: false });
  document.body.append(app.canvas);

  const sheets = loaded.flatMap((sheet) => [sheet, ...sheet.linkedSheets]);
  const { sequences } = loaded[0].data;
  const sizes = board.cells.map(({ key, animation, time, x, y }) => {
    const sprite = animation ? playedUntil(sequences[animation], time) : Sprite.from(key);
    sprite.position.set(x + sprite.anchor.x * sprite.width, y + sprite.anchor.y * sprite.height);
    app.stage.addChild(sprite);
    return [sprite.width, sprite.height];
  });
  app.render();

  const { anchor } = Sprite.from(pivot.key);
  const panel = new NineSliceSprite(Texture.from(nineSlice.key));
  const lists = sheets.flatMap((sheet) => Object.entries(sheet.animations));
  return {
    sizes,
    sequences,
    animations: Object.fromEntries(lists.map(([name, textures]) => [name, textures.map((texture) => texture.label)])),
    pivot: { key: pivot.key, x: anchor.x, y: anchor.y },
    nineSlice: { key: nineSlice.key, left: panel.leftWidth, top: panel.topHeight, right: panel.rightWidth, bottom: panel.bottomHeight },
  };
}

function playedUntil({ frames, durations, loop }, time) {
  const textures = frames.map((key, i) => ({ texture: Texture.from(key), time: durations[i] }));
  const sprite = new AnimatedSprite({ textures, loop, autoUpdate: false });
  sprite.play();
  sprite.update({ deltaTime: (time * 60) / 1000 });
  return sprite;
}
