// Makes an AssetPack project from a seed: a config, and a folder of assets with tags.
import sharp from "sharp";
import svg2ttf from "svg2ttf";

class Dice {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1) | 1;
  }

  below(n) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 8) % n;
  }

  pick(...choices) {
    return choices[this.below(choices.length)];
  }

  /** Returns the value half of the time. */
  maybe(value, otherwise) {
    return this.pick(value, otherwise);
  }
}

/** Returns a gradient within uneven transparent edges, so that a wrong turn or offset shows. */
function picture(dice) {
  const [width, height] = [8 + 4 * dice.below(8), 8 + 4 * dice.below(8)];
  const [left, top, right, bottom] = [0, 0, 0, 0].map(() => dice.below(3));
  const blue = dice.below(256);
  const pixels = Buffer.alloc(width * height * 4);
  for (let y = top; y < height - bottom; y++) {
    for (let x = left; x < width - right; x++) pixels.set([x * 6, y * 6, blue, 255], (y * width + x) * 4);
  }
  return sharp(pixels, { raw: { width, height, channels: 4 } }).png().toBuffer();
}

function silence() {
  const wav = Buffer.alloc(44 + 1600);
  wav.write("RIFF....WAVEfmt ....................data");
  const fields = { 4: wav.length - 8, 16: 16, 20: 0x10001, 24: 8000, 28: 16000, 32: 0x100002, 40: 1600 };
  for (const [at, value] of Object.entries(fields)) wav.writeUInt32LE(value, Number(at));
  return wav;
}

const glyphs = `<svg><font id="a" horiz-adv-x="500"><font-face units-per-em="1000" ascent="800" descent="-200"/>
<glyph unicode="a" d="M0 0L400 0L200 600Z"/></font></svg>`;
const font = Buffer.from(svg2ttf(glyphs, { ts: 0 }).buffer);

const spriteNames = [
  ["ok", "deep/er/panel", "boss2", "café", "coin{shiny}"],
  ["run_1", "run_2", "run_10", "run"],
  ["fx/burst-08", "fx/burst-09", "fx/burst-11"],
  ["walk/1", "walk/2", "walk/3"],
  ["jump 1", "jump 2"],
  ["bolt1", "bolt_2", "bolt03"],
];

/** Returns files by their paths in the entry. */
async function assets(dice) {
  const files = {};
  let count = 0;
  const tag = (...tags) => dice.pick("", "", ...tags);
  const makers = [
    async (dir) => {
      // At the top, the path "ui" would be another's shortcut, and AssetPack then drops the aliases of all that follows.
      const folder = `${dir}${dice.pick(dir ? "ui" : "top", `sheet${count++}`)}{tps}${tag("{m}", "{fix}", "{nomip}", "{nc}", "{level=3}")}`;
      if (Object.keys(files).some((file) => file.startsWith(folder.split("{tps}")[0] + "{tps}"))) return;
      const names = spriteNames.filter((_, i) => i === 0 || dice.below(2)).flat();
      for (const name of names) files[`${folder}/${name}.png`] = await picture(dice);
    },
    async (dir) => (files[`${dir}back${count++}${tag("{fix}", "{nc}", "{m}", "{mIgnore}", "{scaleMode=nearest}")}.png`] = await picture(dice)),
    (dir) => (files[`${dir}data/${dir ? "level" : "start"}.json`] = JSON.stringify({ dir })),
    (dir) => (files[`${dir}notes${count++}${tag("{ignore}", "{copy}", "{m&x}", "{sizes=1&two}")}.txt`] = dir + count),
    (dir) => (files[`${dir}drafts/plan${count++}.psd`] = "layers"),
    (dir) => (files[`${dir}${dice.pick("fonts{wf}/Big_Title", "My-Font{wf}", "Other{wf}{family=Body}", "Plain")}${count++}.ttf`] = font),
    (dir) => (files[`${dir}beep${count++}.wav`] = silence()),
    async (dir) => {
      const hero = `${dir}spine/hero${count++}`;
      const pages = [`${hero}.png`, `${dir}spine/cloak${count++}.png`];
      files[`${hero}.atlas`] = pages.map((page) => `${page.split("/").pop()}\nsize:8,8\nhead\nbounds:0,0,4,4\n`).join("\n");
      files[`${hero}-bones.json`] = "{}";
      for (const file of [...pages, `${hero}_2.png`]) files[file] = await picture(dice);
    },
  ];
  const folders = ["", "main{m}/", "main{m}/inner{m}/", "forest/level{m}/", "cave/level{m}/", `extra${tag("{mIgnore}", "{copy}", "{fix}")}/`];
  for (const dir of folders) {
    for (const make of makers) if (dice.below(3) === 0) await make(dir);
  }
  await makers[0]("main{m}/");
  files[`${dice.pick(...folders)}Score${dice.pick("{msdf}", "{sdf}", "{msdf}{m}")}.ttf`] = font;
  files["empty{m}/old{ignore}/a.txt"] = "a";
  files["by-settings/star.png"] = await picture(dice);
  return files;
}

function config(dice) {
  const flag = () => dice.pick(undefined, true, false);
  const compression = dice.pick(undefined, { webp: false }, { png: "skip" });
  const packing = { nameStyle: dice.pick(undefined, "short", "relative"), padding: dice.maybe(4) };
  for (const key of ["removeFileExtension", "allowRotation", "allowTrim", "powerOfTwo"]) packing[key] = flag();
  packing.autodetectAnimations = dice.pick(undefined, undefined, false);
  const manifest = { output: dice.pick(undefined, "all.json", "./src/manifest.json"), nameStyle: dice.maybe("relative") };
  for (const key of ["createShortcuts", "trimExtensions", "legacyMetaDataOutput"]) manifest[key] = flag();
  manifest.includeMetaData = dice.pick(undefined, undefined, true, false);
  const resolutions = dice.pick(undefined, { default: 1 }, { default: 1, low: 0.25 }, { high: 1, default: 0.5 });
  const texturePacker = { texturePacker: packing, addFrameNames: flag() };
  const json = JSON.stringify;
  const preset = `...pixiPipes(${json({ cacheBust: flag(), compression, resolutions, texturePacker, manifest })})`;
  // These write lossless pages.
  const single = `webfont(), texturePacker(${json({ ...texturePacker, resolutionOptions: { resolutions } })}), pixiManifest(${json(manifest)})`;
  const settings = {
    ignore: dice.pick(undefined, ["**/*.psd"], ["main{m}/drafts/**", "drafts"]),
    assetSettings: dice.maybe([
      { files: ["by-settings"], metaData: { tps: true, m: true }, settings: { "texture-packer": { texturePacker: { allowTrim: false } } } },
      { files: ["**/*.txt"], metaData: { kind: { of: ["it's", 2] } } },
    ]),
  };
  return `import path from "node:path";
import { pixiManifest } from "@assetpack/core/manifest";
import { pixiPipes } from "@assetpack/core/pixi";
import { texturePacker } from "@assetpack/core/texture-packer";
import { msdfFont, sdfFont, webfont } from "@assetpack/core/webfont";

const served = "public";
const settings = ${json(settings)};
export default {
  entry: ${dice.pick('"./raw"', 'path.resolve("raw")', 'path.join(process.cwd(), "raw")')},
  output: ${dice.pick('"./public/assets/"', "`./${served}/assets`", 'path.join(served, "assets")')},
  ...settings,
  pipes: [msdfFont({ font: { charset: "a", fontSize: 20 } }), sdfFont({ font: { charset: "a" } }), ${dice.pick(preset, preset, single)}],
};
`;
}

/** Returns a project's files by their paths. Its outputs go to public/assets. */
export async function generate(seed) {
  const dice = new Dice(seed);
  const files = { "package.json": '{"type": "module"}', "src/main.js": "", ".assetpack.js": config(dice) };
  for (const [file, data] of Object.entries(await assets(dice))) files[`raw/${file}`] = data;
  return files;
}
