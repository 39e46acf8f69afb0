import { isGPUTexture, loadBest } from "../encodings.js";
import type { PageSettings } from "../manifest.js";
import { fetchPicture, request, shown } from "../picture.js";
import type { Game, LoaderFile, Scene } from "./engine.js";
import { parseKTX } from "./ktx.js";
import { applySampling } from "./sampling.js";
import { drawTopDownPagesUpright, isBottomUp } from "./upright.js";

type PageEntry = PageSettings & { normalMap?: string };

/**
 * Does in `preload` what `load.multiatlas` does with an `atlas.phaser.json`, but takes each page
 * from the best encoding that the renderer can draw, and applies the atlas's `filter`, `wrap`,
 * `mipmaps` and `alpha`. Pages are found beside `url`.
 */
export function loadAtlas(scene: { load: object; sys: object }, key: string, url: string): void {
  const { load, sys } = scene as Scene;
  if (Object.hasOwn(sys.game.textures.list, key)) return;
  // The scene waits for a file until it is processed, so the pages are fetched as that step.
  const takeOver = (_key: string, _type: string, _loader: unknown, file: LoaderFile) => {
    file.onProcess = () => {
      addAtlas(sys.game, key, new URL(file.src, document.baseURI), file.xhrLoader.responseText).then(
        () => {
          file.onProcessComplete();
        },
        (error: unknown) => {
          console.error(error);
          file.onProcessError();
        },
      );
    };
  };
  load.on("addfile", takeOver);
  load.text(key, url);
  load.off("addfile", takeOver);
}

async function addAtlas(game: Game, key: string, url: URL, text: string): Promise<void> {
  const entries = parseEntries(text, shown(url));
  const beside = (file: string) => Object.assign(new URL(file, url), { search: url.search });
  const loadPage = (entry: PageEntry) => {
    // Phaser blends every texture as premultiplied, and reads a normal map with its page's coordinates.
    const compressible = entry.premultiplied && !(entry.normalMap && isBottomUp(game));
    return loadBest<object>(entry, compressible ? { gl: game.renderer?.gl } : {}, shown(url), async (file) => {
      if (isGPUTexture(file)) return parseKTX(await (await request(beside(file))).arrayBuffer(), shown(beside(file)));
      return entry.premultiplied ? fetchPicture(beside(file), "restore") : fetchImage(beside(file));
    });
  };
  const [pages, normalMaps] = await Promise.all([
    Promise.all(entries.map(loadPage)),
    Promise.all(entries.flatMap(({ normalMap }) => (normalMap ? fetchImage(beside(normalMap)) : []))),
  ]);

  if (pages.some((page) => "compressed" in page)) drawTopDownPagesUpright(game);
  const texture = game.textures.addAtlasJSONArray(key, pages, entries, normalMaps.length > 0 ? normalMaps : undefined);
  for (const source of [...(texture?.source ?? []), ...(texture?.dataSource ?? [])]) applySampling(game, source, entries[0] ?? {});
}

function parseEntries(text: string, file: string): PageEntry[] {
  const wrong = `${file}: not a Phaser atlas; list "phaser" in the atlas's formats and load its atlas.phaser.json`;
  let json: { textures?: unknown } | null;
  try {
    json = JSON.parse(text) as typeof json;
  } catch (cause) {
    throw new Error(wrong, { cause });
  }
  if (!Array.isArray(json?.textures)) throw new Error(wrong);
  return json.textures as PageEntry[];
}

// An element, because WebGL would not turn a bitmap over for Phaser 4.
async function fetchImage(url: URL): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url.href });
  await image.decode().catch((cause: unknown) => {
    throw new Error(`${shown(url)}: not an image; check the address and run packrat build`, { cause });
  });
  return image;
}
