import * as PIXI from "/engines/pixi.js/dist/pixi.min.mjs";
import { configureAssets, hotReload } from "/packrat/pixi.js";

export async function start({ folder, file, renderer, slots, width, height, options, onFrame, alphaMode, early, best, slow }) {
  const app = new PIXI.Application();
  await app.init({ width, height, background: 0x202020, preference: renderer });
  document.body.append(app.canvas);
  const follow = () => void hotReload(app, PIXI.Assets, options);
  if (early) follow();
  if (best) {
    PIXI.extensions.add(PIXI.loadKTX);
    configureAssets(app, PIXI.Assets);
  }
  const src = `${folder}/${file ?? "atlas.pixi.json"}`;
  const textureOptions = best ? {} : { scaleMode: "nearest", ...(alphaMode && { alphaMode }) };
  const sheet = await PIXI.Assets.load({ src, data: { textureOptions } });
  if (slow) await fetch(slow);

  const kinds = {
    sprite: (key) => new PIXI.Sprite(PIXI.Texture.from(key)),
    listed: (key) => new PIXI.Sprite(sheet.textures[key]),
    nine: (key) => new PIXI.NineSliceSprite({ texture: PIXI.Texture.from(key), width: 16, height: 16 }),
    tile: (key) => new PIXI.TilingSprite({ texture: PIXI.Texture.from(key), width: 16, height: 16 }),
    animation: (name) => {
      const textures = sheet.animations[name] ?? sheet.data.sequences[name]?.frames.map((key) => PIXI.Texture.from(key));
      const loop = sheet.data.sequences[name]?.loop;
      return textures && new PIXI.AnimatedSprite({ textures, loop, animationSpeed: 0.2, autoPlay: true });
    },
    "animation of its own": (name) => {
      const { frames, durations } = sheet.data.sequences[name];
      const textures = frames.map((key, i) => ({ texture: PIXI.Texture.from(key), time: durations[i] }));
      return new PIXI.AnimatedSprite({ textures, autoPlay: true });
    },
  };
  const layer = app.stage.addChild(new PIXI.Container());
  const add = ({ kind = "sprite", key, x, y }) => {
    const view = kinds[kind](key);
    // PixiJS cannot make an animated sprite of nothing, so the game tries again on the next frame.
    if (!view) return void requestAnimationFrame(() => add({ kind, key, x, y }));
    view.position.set(x, y);
    if (!view.texture.defaultAnchor) view.anchor.set(0.5);
    return layer.addChild(view);
  };
  const hidden = slots.map(add).filter((_, i) => slots[i].hidden);
  app.render();
  for (const view of hidden) view.removeFromParent();
  app.ticker.add(() => onFrame(app.canvas), undefined, PIXI.UPDATE_PRIORITY.UTILITY);

  if (!early && !best) follow();
  return {
    follow,
    renderer: app.renderer.name,
    has: (key) => PIXI.Assets.cache.has(key),
    zoom: (factor) => void layer.scale.set(factor),
    add: (slot) => void add(slot),
    reveal: () => void layer.addChild(...hidden),
    unload() {
      layer.destroy({ children: true });
      return PIXI.Assets.unload(src);
    },
  };
}
