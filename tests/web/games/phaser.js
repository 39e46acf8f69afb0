import { hotReload, loadAtlas } from "/packrat/phaser.js";
import { importPhaser } from "./engines.js";

export async function start({ version, renderer, folder, file, slots, width, height, options, onFrame, early, best, slow }) {
  const Phaser = await importPhaser(version);
  const atlas = folder.split("/").at(-1);

  const scene = await new Promise((resolve) => {
    const game = new Phaser.Game({
      type: Phaser[renderer],
      width,
      height,
      backgroundColor: 0x202020,
      // pixelArt would also round pixels, with which the canvas renderer stretches frames by half a pixel.
      antialias: best === true,
      roundPixels: false,
      banner: false,
      audio: { noAudio: true },
      fps: { smoothStep: false },
      scene: {
        preload() {
          if (best) loadAtlas(this, atlas, `${folder}/atlas.phaser.json`);
          else this.load.multiatlas(atlas, `${folder}/${file ?? "atlas.phaser.json"}`, folder);
          this.load.json("anims", `${folder}/atlas.anims.json`);
          if (slow) this.load.text("slow", slow);
        },
        create() {
          this.anims.fromJSON(this.cache.json.get("anims"));
          resolve(this);
        },
      },
    });
    if (early) hotReload(game, options);
  });

  const kinds = {
    sprite: (x, y, key) => scene.add.image(x, y, atlas, key),
    listed: (x, y, key) => scene.add.image(x, y, atlas).setFrame(key),
    // Phaser draws nine-slices only with WebGL, and since 3.60.
    nine: (x, y, key) =>
      renderer === "WEBGL" && scene.add.nineslice ? scene.add.nineslice(x, y, atlas, key, 16, 16) : kinds.sprite(x, y, key),
    tile: (x, y, key) => scene.add.tileSprite(x, y, 16, 16, atlas, key),
    animation: (x, y, name) => scene.add.sprite(x, y, atlas).play(name),
    "animation of its own": (x, y, name) => {
      const sprite = scene.add.sprite(x, y, atlas);
      const frames = scene.anims.get(name).frames.map(({ textureFrame }) => ({ key: atlas, frame: textureFrame }));
      // Before 3.50 all animations are the game's.
      (sprite.anims.create ? sprite.anims : scene.anims).create({ key: "mine", frames, frameRate: 12, repeat: -1 });
      return sprite.play("mine");
    },
  };
  const layer = scene.add.container();
  const add = ({ kind = "sprite", key, x, y, hidden = false }) => layer.add(kinds[kind](x, y, key).setVisible(!hidden));
  slots.forEach(add);
  scene.game.events.on("postrender", () => onFrame(scene.game.canvas));

  const follow = () => void hotReload(scene, options);
  if (!early && !best) follow();
  return {
    follow,
    has: (key) => scene.textures.get(atlas).has(key),
    zoom: (factor) => void layer.setScale(factor),
    add: (slot) => void add(slot),
    reveal: () => void layer.each((object) => object.setVisible(true)),
    normalAt(key, x, y) {
      const texture = scene.textures.get(atlas);
      const { cutX, cutY } = texture.get(key);
      const ctx = new OffscreenCanvas(1, 1).getContext("2d");
      ctx.drawImage(texture.getDataSourceImage(key), -cutX - x, -cutY - y);
      return [...ctx.getImageData(0, 0, 1, 1).data];
    },
    unload() {
      layer.destroy();
      scene.textures.remove(atlas);
    },
  };
}
