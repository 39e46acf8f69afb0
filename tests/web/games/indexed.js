// Games that load one bundle of an index, and say what they then have.
import { importPhaser } from "./engines.js";

const folder = "/project/dist";

async function pixi({ resolution }, options) {
  const PIXI = await import("pixi.js");
  const { sound } = await import("/engines/@pixi/sound/dist/pixi-sound.mjs");
  const { hotReload } = await import("/packrat/pixi.js");
  const { Assets } = PIXI;
  const app = new PIXI.Application();
  await app.init({ width: 64, height: 64, background: 0x202020, preference: "webgl" });
  document.body.append(app.canvas);
  hotReload(app, Assets, options);
  await Assets.init({ manifest: `${folder}/pixi.json`, basePath: folder, texturePreference: { resolution } });
  await Assets.loadBundle("default");
  app.stage.addChild(new PIXI.BitmapText({ text: "H", style: { fontFamily: "body", fontSize: 40, fill: 0xffffff } }));
  const pageOf = (font) => Assets.get(`${font}-bitmap`).pages[0].texture.source;
  return {
    widthOf: (path) => Assets.get(path).width,
    secondsOf: (path) => sound.play(path)._source.buffer.duration,
    sheet: () => ({ width: Assets.get("coin").width, page: Assets.get("coin").source.label }),
    fontsShareThePage: () => ["body", "title"].every((font) => pageOf(font) === Assets.get("hero").source),
    hasDistanceField: () => Assets.get("title-bitmap").distanceField.type === "msdf",
  };
}

async function phaser({ version }, options) {
  const Phaser = await importPhaser(version);
  const { addFont, hotReload } = await import("/packrat/phaser.js");
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.setBaseURL(`${folder}/`).pack("index", "phaser.json", "default");
      },
      create() {
        this.add.bitmapText(0, 0, "body", "H");
        resolve({
          widthOf: (path) => this.textures.get(path).source[0].width,
          secondsOf: (path) => this.sound.add(path).duration,
          sheet: () => ({ width: this.textures.getFrame("named/coins", "coin").width }),
          fontsShareThePage: () => {
            addFont(this, "title", "things");
            return this.add.bitmapText(40, 40, "title", "").texture === this.textures.get("things");
          },
          map: (path) => [this.make.tilemap({ key: path }).width, this.cache.json.get(path).width],
          textWidth: (font) => this.add.bitmapText(40, 40, font, "AA").setVisible(false).width,
        });
      },
    };
    hotReload(new Phaser.Game({ type: Phaser.WEBGL, width: 64, height: 64, backgroundColor: 0x202020, banner: false, scene }), options);
  });
}

export function start({ engine, options, unplayable, ...setup }) {
  const { canPlayType } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.canPlayType = function (type) {
    return unplayable && type.includes(unplayable) ? "" : canPlayType.call(this, type);
  };
  return { pixi, phaser }[engine](setup, options);
}
