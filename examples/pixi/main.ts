import { hotReload } from "@packrat/client/pixi";
import { AnimatedSprite, Application, Assets, NineSliceSprite, Sprite, Texture, TextureStyle, type Spritesheet } from "pixi.js";
import { listen } from "../shared/controls.js";
import { Game, panel } from "../shared/game.js";
import { screen } from "../shared/level.js";
import { mirror } from "../shared/views.js";

/** The timing that packrat adds to a sheet's data. */
interface Timed {
  sequences: Partial<Record<string, { durations: number[]; loop: boolean }>>;
}

// PixiJS loads its renderer in chunks that a top-level await would block in a production bundle.
async function main(): Promise<void> {
  TextureStyle.defaultOptions.scaleMode = "nearest";
  const app = new Application();
  await app.init(screen);
  document.querySelector("#game")?.append(app.canvas);

  const load = (name: string) => Assets.load<Spritesheet>(new URL(`../${name}/atlas.pixi.json`, location.href).href);
  const [hero, world, ui] = await Promise.all([load("hero"), load("world"), load("ui")]);
  const sheets = { hero, world, ui };

  hotReload(app, Assets); // all that hot reload takes

  const show = mirror<Sprite>({
    create({ atlas, name, since }) {
      const textures = since === undefined ? undefined : sheets[atlas].animations[name];
      const view = textures ? new AnimatedSprite({ textures, autoPlay: true, updateAnchor: true }) : new Sprite(sheets[atlas].textures[name]);
      return app.stage.addChild(view);
    },
    update(view, { atlas, name, x, y, flipped }, depth) {
      view.position.set(x, y);
      view.scale.x = flipped ? -1 : 1;
      view.zIndex = depth;
      if (!(view instanceof AnimatedSprite)) return;
      const timing = (sheets[atlas].data as unknown as Timed).sequences[name];
      view.animationSpeed = 1000 / 60 / (timing?.durations[view.currentFrame] ?? Infinity);
      view.loop = timing?.loop ?? true;
    },
  });
  app.stage.addChild(new NineSliceSprite({ texture: Texture.from("panel"), zIndex: 0.5, ...panel }));

  const game = new Game(listen());
  app.ticker.add(({ elapsedMS }) => {
    game.advance(elapsedMS);
    show(game.things);
  });
}

void main();
