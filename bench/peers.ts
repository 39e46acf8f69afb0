// Runs one npm packer in the working folder: from art/ to dist/, or on a whole game. The packers
// are installed outside the project, so the little that is used of them is declared here.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

interface AssetPackModule {
  AssetPack: new (config: object) => { run(): Promise<void>; watch(done: () => void): Promise<unknown> };
}
interface PipeModule {
  texturePacker(options: object): object;
}
interface PixiModule {
  pixiPipes(options: object): { name: string }[];
}
interface FreeTexPackerModule {
  default: {
    packAsync(images: { path: string; contents: Buffer }[], options: object): Promise<{ name: string; buffer: Buffer }[]>;
  };
}

const load = <T>(name: string): Promise<T> => import(name) as Promise<T>;

async function assetPack(watch: boolean): Promise<void> {
  const { AssetPack } = await load<AssetPackModule>("@assetpack/core");
  const pipes = await load<PipeModule>("@assetpack/core/texture-packer");
  const pipe = pipes.texturePacker({
    texturePacker: { padding: 2 },
    resolutionOptions: { resolutions: { default: 1 }, maximumTextureSize: 2048 },
  });
  const packer = new AssetPack({ entry: "art", output: "dist", cache: true, logLevel: "error", pipes: [pipe] });
  if (!watch) return packer.run();
  let watching = false;
  await packer.watch(() => {
    if (watching) console.log("rebuilt");
  });
  watching = true;
  console.log("watching");
}

// These are the settings of Puzzling Potions, but with no ffmpeg, and with no hashes in names.
async function assetPackGame(): Promise<void> {
  const { AssetPack } = await load<AssetPackModule>("@assetpack/core");
  const pixi = await load<PixiModule>("@assetpack/core/pixi");
  const pipes = pixi
    .pixiPipes({ cacheBust: false, texturePacker: { texturePacker: { removeFileExtension: true } } })
    .filter(({ name }) => name !== "audio");
  await new AssetPack({ entry: "raw-assets", output: "public/assets", cache: true, logLevel: "error", pipes }).run();
}

async function freeTexPacker(): Promise<void> {
  const packer = (await load<FreeTexPackerModule>("free-tex-packer-core")).default;
  mkdirSync("dist", { recursive: true });
  for (const atlas of readdirSync("art", { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const images = readdirSync(`art/${atlas.name}`, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".png"))
      .map((path) => ({ path, contents: readFileSync(`art/${atlas.name}/${path}`) }));
    // Its padding goes on every side, so 1 leaves 2 pixels between sprites.
    const options = { textureName: atlas.name, width: 2048, height: 2048, padding: 1, allowRotation: true, allowTrim: true };
    for (const file of await packer.packAsync(images, options)) writeFileSync(`dist/${file.name}`, file.buffer);
  }
}

const mode = process.argv[2];
if (mode === "free-tex-packer") await freeTexPacker();
else if (mode === "assetpack-game") await assetPackGame();
else await assetPack(mode === "assetpack-watch");
