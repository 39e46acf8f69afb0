// Runs one npm packer on art/ in the working folder, and writes its pages to dist/. The packers
// are installed outside the project, so the little that is used of them is declared here.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

interface AssetPackModule {
  AssetPack: new (config: object) => { run(): Promise<void>; watch(done: () => void): Promise<unknown> };
}
interface PipeModule {
  texturePacker(options: object): object;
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
await (mode === "free-tex-packer" ? freeTexPacker() : assetPack(mode === "assetpack-watch"));
