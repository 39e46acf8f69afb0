import { addFont, hotReload } from "@packrat/client/phaser";
import Phaser from "phaser";
import { listen } from "../shared/controls.js";
import { DataFiles } from "../shared/data.js";
import { Game, panel, scoreLine } from "../shared/game.js";
import { screen } from "../shared/level.js";
import { mirror } from "../shared/views.js";

const atlases = ["hero", "world", "ui"];

// The sound is Phaser's, so the adapter replaces it. What is built from the level is the game's to build again.
const rules = new Game(listen(), () => {
  if (game.cache.audio.exists("coin")) game.sound.play("coin");
});
const data = new DataFiles({ "level.txt": (file) => rules.readLevel(file), "score.txt": (file) => rules.readLabel(file) });

class Meadow extends Phaser.Scene {
  readonly #show = mirror<Phaser.GameObjects.Sprite>({
    create: ({ atlas, name, since }) =>
      since === undefined ? this.add.sprite(0, 0, atlas, name) : this.add.sprite(0, 0, atlas).play(name),
    update: (sprite, thing, depth) => {
      // Phaser centres a frame that has no pivot, and the level places those by their corner.
      sprite.setOrigin(sprite.frame.pivotX, sprite.frame.pivotY);
      sprite.setPosition(rules.screenX(thing), thing.y).setFlipX(thing.flipped ?? false).setDepth(depth);
    },
  });

  #score: Phaser.GameObjects.BitmapText | undefined;

  preload(): void {
    data.load("../data");
    this.load.audio("coin", "../data/coin.wav");
    this.load.xml(scoreLine.font, "../ui/score.xml");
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
    addFont(this, scoreLine.font, "ui");
    this.#score = this.add.bitmapText(scoreLine.x, scoreLine.y, scoreLine.font).setDepth(Number.MAX_VALUE);
  }

  override update(): void {
    rules.advance(this.game.loop.rawDelta);
    this.#show(rules.things);
    this.#score?.setText(rules.scoreText);
  }
}

const game = new Phaser.Game({ ...screen, parent: "game", scene: Meadow, pixelArt: true });

hotReload(game, { onFile: data.onFile }); // all that hot reload takes
