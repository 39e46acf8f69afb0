import type { Application, AssetsClass, Loader, LoaderParser, Renderer, Texture, TextureSourceOptions } from "pixi.js";
import { isGPUTexture, loadBest, type Device } from "../encodings.js";
import type { PageSettings } from "../manifest.js";
import { samplingOptions } from "./sampling.js";

interface SheetFile {
  meta: PageSettings & { app?: string };
}

/** What a game may pass as a sheet's `data`. */
interface SheetOptions {
  texture?: unknown;
  imageFilename?: string;
  textureOptions?: TextureSourceOptions;
}

const id = "packrat";

/**
 * Makes `assets` load each packrat sheet from the best encoding that the renderer can draw, with
 * the atlas's `filter`, `wrap`, `mipmaps` and `alpha`. Call it after `app.init()`, before loading.
 */
export function configureAssets(app: Pick<Application, "renderer">, assets: AssetsClass): void {
  const { parsers } = assets.loader;
  if (parsers.some((parser) => parser.id === id)) return;
  const parser: LoaderParser<Partial<SheetFile> | null, SheetOptions> = {
    id,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- earlier versions of PixiJS 8 know a parser only by its name
    name: id,
    // A high priority keeps it before the parser of sheets, which then finds the page loaded.
    extension: { type: "load-parser", priority: 2, name: id } as unknown as LoaderParser["extension"],
    testParse: (file, asset) => {
      const hasOwnPage = asset?.data?.texture !== undefined || asset?.data?.imageFilename !== undefined;
      return Promise.resolve(file?.meta?.app === "packrat" && !hasOwnPage);
    },
    parse: async (file, asset) => {
      const { meta } = file as SheetFile;
      const [path = "", query] = (asset?.src ?? "").split("?");
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      const readsKTX = parsers.some((other) => other.test?.("page.ktx", { src: "page.ktx" }, assets.loader));
      const options: TextureSourceOptions = {
        ...samplingOptions(meta),
        ...(meta.premultiplied && { alphaMode: "premultiplied-alpha" }),
        ...asset?.data?.textureOptions,
      };
      const image = await loadBest(meta, readsKTX ? deviceOf(app.renderer) : {}, path, async (name) => {
        const load = isGPUTexture(name) ? loadCompressed : loadImage;
        await load(assets.loader, folder + name + (query ? `?${query}` : ""), options);
        return name;
      });
      return { ...file, meta: { ...meta, image } };
    },
  };
  parsers.unshift(parser as LoaderParser);
}

function deviceOf(renderer: Renderer): Device {
  if ("gl" in renderer) return { gl: renderer.gl };
  return "gpu" in renderer ? { features: renderer.gpu.device.features } : {};
}

async function loadImage(loader: Loader, src: string, data: TextureSourceOptions): Promise<Texture> {
  return loader.load<Texture>({ src, data }, { strategy: "throw" });
}

// PixiJS passes no option on to a KTX texture, and multiplies its size by the scale in its name.
async function loadCompressed(loader: Loader, src: string, options: TextureSourceOptions): Promise<Texture> {
  const texture = await loadImage(loader, src, { resolution: 1 });
  const { source } = texture;
  const { alphaMode, scaleMode, addressMode, addressModeU = addressMode, addressModeV = addressMode } = options;
  if (alphaMode === "premultiplied-alpha") source.alphaMode = alphaMode;
  if (scaleMode) source.style.scaleMode = scaleMode;
  if (addressModeU) source.style.addressModeU = addressModeU;
  if (addressModeV) source.style.addressModeV = addressModeV;
  source.style.update();
  return texture;
}
