import type { Application, AssetsClass, BitmapFont, Loader, LoaderParser, Renderer, Texture, TextureSourceOptions } from "pixi.js";
import { isGPUTexture, loadBest, type Device } from "../encodings.js";
import { plainPath } from "../live/requests.js";
import type { PageSettings } from "../manifest.js";
import { pageRect } from "./frame.js";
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
 * the atlas's `filter`, `wrap`, `mipmaps` and `alpha`. A font that is loaded with or after its sheet shares
 * those pages, at every scale. Call it after `app.init()`, before loading.
 */
export function configureAssets(app: Pick<Application, "renderer">, assets: AssetsClass): void {
  const { parsers } = assets.loader;
  if (parsers.some((parser) => parser.id === id)) return;
  /** By the URL of a page's fallback, the file that was loaded for it. */
  const chosen = new Map<string, string>();
  const parser: LoaderParser<Partial<SheetFile> | null, SheetOptions> = {
    ...named(id),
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
      chosen.set(plainPath(folderOf(path) + meta.image), image);
      return { ...file, meta: { ...meta, image } };
    },
  };
  parsers.unshift(parser as LoaderParser, fontParser(assets.loader, chosen));
}

// A high priority keeps a parser before those of PixiJS, which then find the pages loaded.
function named(name: string): LoaderParser {
  // Earlier versions of PixiJS 8 know a parser only by its name.
  return { id: name, name, extension: { type: "load-parser", priority: 2, name } } as unknown as LoaderParser;
}

/** Gives a font its sheet's pages. PixiJS takes a glyph's place to be in their units, which are pixels only at the scale 1. */
function fontParser(loader: Loader, chosen: ReadonlyMap<string, string>): LoaderParser {
  const stock = () => loader.parsers.find((other) => other.test?.("font.fnt", { src: "font.fnt" }, loader));
  return {
    ...named(`${id}-font`),
    testParse: (text) => Promise.resolve(typeof text === "string" && /(^|<)info face=/.test(text) && stock() !== undefined),
    parse: async (text: string, asset) => {
      const folder = folderOf(asset?.src);
      // A page is loaded once, and only its sheet knows how.
      const sheets = Object.entries(loader.promiseCache).filter(([url]) => folderOf(url) === folder && /\.json(\?|$)/.test(url));
      await Promise.allSettled(sheets.map(([, { promise }]) => promise));
      const shared = text.replace(/(?<= file=")[^"]+/g, (file) => chosen.get(plainPath(folder + file.replace(/^\.\//, ""))) ?? file);
      const font = (await stock()?.parse?.(shared, asset, loader)) as BitmapFont;
      // Another tool's font may be measured in those units.
      const widest = Math.max(...font.pages.map(({ texture }) => texture.source.pixelWidth));
      if (widest !== Number(/ scaleW="?(\d+)/.exec(text)?.[1])) return font;
      for (const texture of Object.values(font.chars).flatMap((char) => char.texture ?? [])) {
        Object.assign(texture.frame, pageRect(texture.frame, texture.source));
        texture.updateUvs();
      }
      return font;
    },
  } as LoaderParser;
}

function folderOf(url = ""): string {
  return new URL(".", new URL(url, globalThis.location.href)).href;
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
