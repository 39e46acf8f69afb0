import { hotReload } from "@packrat/client/phaser";
import Phaser from "phaser";
import { listen } from "../shared/controls.js";
import { Game, panel } from "../shared/game.js";
import { screen } from "../shared/level.js";
import { mirror } from "../shared/views.js";

const atlases = ["hero", "world", "ui"];

class Meadow extends Phaser.Scene {
  readonly #game = new Game(listen());

  readonly #show = mirror<Phaser.GameObjects.Sprite>({
    create: ({ atlas, name, since }) =>
      since === undefined ? this.add.sprite(0, 0, atlas, name) : this.add.sprite(0, 0, atlas).play(name),
    update: (sprite, { x, y, flipped = false }, depth) => {
      // Phaser centres a frame that has no pivot, and the level places those by their corner.
      sprite.setOrigin(sprite.frame.pivotX, sprite.frame.pivotY);
      sprite.setPosition(x, y).setFlipX(flipped).setDepth(depth);
    },
  });

  preload(): void {
    for (const name of atlases) {
      this.load.multiatlas(name, `../${name}/atlas.phaser.json`, `../${name}`);
      this.load.json(`${name}-anims`, `../${name}/atlas.anims.json`);
    }
  }

  create(): void {
    for (const name of atlases) {
      this.anims.fromJSON(this.cache.json.get(`${name}-anims`) as Phaser.Types.Animations.JSONAnimations);
    }
    this.add.nineslice(panel.x, panel.y, "ui", "panel").setOrigin(0).setSize(panel.width, panel.height).setDepth(0.5);
  }

  override update(): void {
    this.#game.advance(this.game.loop.rawDelta);
    this.#show(this.#game.things);
  }
}

const game = new Phaser.Game({ ...screen, parent: "game", scene: Meadow, pixelArt: true, audio: { noAudio: true } });

hotReload(game); // all that hot reload takes
