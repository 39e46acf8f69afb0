// Games that load everything through an index. Each shows a loose picture and an atlas's frame,
// and holds a level and a sound.
import { importPhaser } from "./engines.js";

const folder = "/project/dist";

async function pixi(_, options) {
  const PIXI = await import("pixi.js");
  const { sound } = await import("/engines/@pixi/sound/dist/pixi-sound.mjs");
  const { hotReload } = await import("/packrat/pixi.js");
  const app = new PIXI.Application();
  await app.init({ width: 64, height: 64, background: 0x202020, preference: "webgl" });
  document.body.append(app.canvas);
  hotReload(app, PIXI.Assets, options);
  await PIXI.Assets.init({ manifest: `${folder}/pixi.json`, basePath: folder });
  await PIXI.Assets.loadBundle("default");
  app.stage.addChild(PIXI.Sprite.from("sky.png"));
  app.stage.addChild(PIXI.Sprite.from("hero")).position.set(44, 44);
  return { level: PIXI.Assets.get("level.json"), secondsPlayed: () => sound.play("loose/jump.wav")._source.buffer.duration };
}

async function phaser({ version }, options) {
  const Phaser = await importPhaser(version);
  const { hotReload } = await import("/packrat/phaser.js");
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.setBaseURL(folder).pack("index", "phaser.json");
      },
      create() {
        this.add.image(0, 0, "loose/sky.png").setOrigin(0);
        this.add.image(44, 44, "things", "hero").setOrigin(0);
        const hop = this.sound.add("loose/jump.wav");
        resolve({ level: this.cache.json.get("loose/maps/level.json"), secondsPlayed: () => hop.play() && hop.source.buffer.duration });
      },
    };
    hotReload(new Phaser.Game({ type: Phaser.WEBGL, width: 64, height: 64, backgroundColor: 0x202020, banner: false, scene }), options);
  });
}

export async function start({ engine, options, ...setup }) {
  const heard = [];
  const onFile = ({ group, path, url }) => heard.push(`${group} ${path} ${url ? "written" : "removed"}`);
  return { heard, ...(await { pixi, phaser }[engine](setup, { ...options, onFile })) };
}
