// Games that load a level and a sound by their addresses, with no index and no atlas. With `careful`, they
// run without the sound if it fails to load. Otherwise they throw, as most games would.
import { importPhaser } from "./engines.js";

const [levelURL, soundURL] = ["level.json", "jump.wav"].map((name) => `/project/dist/data/${name}`);

async function canvas(_, options) {
  const { hotReload } = await import("/packrat/packrat.js");
  const decoder = new OfflineAudioContext({ length: 1, sampleRate: 8000 });
  let level, sound;
  const readers = {
    "level.json": async (response) => (level = await response.json()),
    "jump.wav": async (response) => (sound = await decoder.decodeAudioData(await response.arrayBuffer())),
  };
  const read = (path, url) => fetch(url).then(readers[path]).catch(() => undefined);
  await Promise.all([read("level.json", levelURL), read("jump.wav", soundURL)]);
  const onFile = (change) => read(change.path, change.url).then(() => options.onFile(change));
  let reloader = hotReload([], { ...options, onFile });
  return {
    level: () => level,
    secondsPlayed: () => sound.duration,
    followAgain() {
      reloader.stop();
      reloader = hotReload([], { ...options, onFile });
    },
  };
}

async function pixi({ careful }, options) {
  const PIXI = await import("pixi.js");
  const { sound } = await import("/engines/@pixi/sound/dist/pixi-sound.mjs");
  const { hotReload } = await import("/packrat/pixi.js");
  const app = new PIXI.Application();
  await app.init({ width: 64, height: 64, preference: "webgl" });
  const followAgain = () => void hotReload(app, PIXI.Assets, options);
  followAgain();
  const loading = PIXI.Assets.load({ alias: "jump", src: soundURL });
  const [level] = await Promise.all([PIXI.Assets.load(levelURL), careful ? loading.catch(() => undefined) : loading]);
  return { followAgain, level: () => level, secondsPlayed: () => sound.play("jump")._source.buffer.duration };
}

async function phaser({ version, careful }, options) {
  const Phaser = await importPhaser(version);
  const { hotReload } = await import("/packrat/phaser.js");
  return new Promise((resolve) => {
    const followAgain = () => void hotReload(game, options);
    const scene = {
      preload() {
        this.load.json("level", levelURL).audio("jump", soundURL);
      },
      create() {
        const level = this.cache.json.get("level");
        const kept = careful ? undefined : this.sound.add("jump");
        const secondsPlayed = () => {
          const jump = kept ?? this.sound.add("jump");
          return jump.play() && jump.source.buffer.duration;
        };
        resolve({ followAgain, level: () => level, secondsPlayed });
      },
    };
    const game = new Phaser.Game({ type: Phaser.CANVAS, width: 64, height: 64, banner: false, scene });
    followAgain();
  });
}

export function start({ engine, options, ...setup }) {
  return { canvas, pixi, phaser }[engine](setup, options);
}
