import { hotReload } from "@packrat/client/pixi";
import { AnimatedSprite, Application, Assets, BitmapText, NineSliceSprite, Sprite, Texture, TextureStyle, type Spritesheet } from "pixi.js";
import { listen } from "../shared/controls.js";
import { DataFiles } from "../shared/data.js";
import { Game, panel, scoreLine } from "../shared/game.js";
import { screen } from "../shared/level.js";
import { Sound } from "../shared/sound.js";
import { mirror } from "../shared/views.js";

/** The timing that packrat adds to a sheet's data. */
interface Timed {
  sequences: Partial<Record<string, { frames: string[]; durations: number[]; loop: boolean }>>;
}

const coin = new Sound();
const game = new Game(listen(), () => {
  coin.play();
});
const data = new DataFiles({
  "coin.wav": (file) => coin.read(file),
  "level.txt": (file) => game.readLevel(file),
  "score.txt": (file) => game.readLabel(file),
});

// PixiJS loads its renderer in chunks that a top-level await would block in a production bundle.
async function main(): Promise<void> {
  TextureStyle.defaultOptions.scaleMode = "nearest";
  const app = new Application();
  await app.init(screen);
  document.querySelector("#game")?.append(app.canvas);

  hotReload(app, Assets, { onFile: data.onFile }); // all that hot reload takes
  data.load("../data");

  const load = (name: string) => Assets.load<Spritesheet>(new URL(`../${name}/atlas.pixi.json`, location.href).href);
  const [hero, world, ui] = await Promise.all([load("hero"), load("world"), load("ui")]);
  await Assets.load(new URL("../ui/score.fnt", location.href).href);
  const sheets = { hero, world, ui };
  const sequences = (atlas: keyof typeof sheets) => (sheets[atlas].data as unknown as Timed).sequences;

  const show = mirror<Sprite>({
    create({ atlas, name, since }) {
      if (since === undefined) return app.stage.addChild(Sprite.from(name));
      // A sheet lists only the animations that lie wholly on its own page.
      const textures = sheets[atlas].animations[name] ?? sequences(atlas)[name]?.frames.map((key) => Texture.from(key));
      return textures && app.stage.addChild(new AnimatedSprite({ textures, autoPlay: true, updateAnchor: true }));
    },
    update(view, thing, depth) {
      const { atlas, name, y, flipped } = thing;
      view.position.set(game.screenX(thing), y);
      view.scale.x = flipped ? -1 : 1;
      view.zIndex = depth;
      if (!(view instanceof AnimatedSprite)) return;
      const timing = sequences(atlas)[name];
      view.animationSpeed = 1000 / 60 / (timing?.durations[view.currentFrame] ?? Infinity);
      view.loop = timing?.loop ?? true;
    },
  });
  app.stage.addChild(new NineSliceSprite({ texture: Texture.from("panel"), zIndex: 0.5, ...panel }));
  // PixiJS sets a line lower than other engines do, by the room below the baseline.
  const { font: fontFamily, size: fontSize, x, y } = scoreLine;
  const score = app.stage.addChild(new BitmapText({ style: { fontFamily, fontSize }, x, y: y - 4, zIndex: Infinity }));

  app.ticker.add(({ elapsedMS }) => {
    game.advance(elapsedMS);
    show(game.things);
    score.text = game.scoreText;
  });
}

void main();
