import type { AssetsClass, Texture } from "pixi.js";
import { intercept } from "../intercept.js";
import type { Replacer } from "../live/files.js";
import { isPlainObject, refillJSON } from "../live/lists.js";
import { fetchPicture, free, request, toCanvas } from "../picture.js";
import { lookOf } from "./frame.js";
import { decodingOf, replacePicture } from "./pages.js";
import type { Views } from "./views.js";

/** The parts of a sound of @pixi/sound that hold its samples, private ones included. */
interface Sound {
  media: { context: { audioContext: AudioContext }; nodes: { bufferSource: AudioBufferSourceNode }; _source: unknown };
}

/** The part of PixiJS's loader through which each file goes. */
interface Loader {
  _getLoadPromiseAndParser(url: string, ...rest: unknown[]): { promise: Promise<unknown> };
}

/** For each `Assets`, the URLs whose last load failed. PixiJS itself forgets them. */
const failures = new WeakMap<AssetsClass, Set<string>>();

/** Notes the files that `assets` fails to load from now on, until the returned function is called. */
export function noteFailedLoads(assets: AssetsClass, onFailure: (url: string) => void): () => void {
  const failed = failures.get(assets) ?? new Set<string>();
  failures.set(assets, failed);
  const loader = assets.loader as unknown as Loader;
  return intercept(loader, "_getLoadPromiseAndParser", (load) => (url, ...rest) => {
    const loading = load.call(loader, url, ...rest);
    failed.delete(url);
    loading.promise.catch(() => {
      failed.add(url);
      onFailure(url);
    });
    return loading;
  });
}

/**
 * Replaces what `assets` loaded from a file, in place. It goes by the loader's own list, which
 * also has the pictures that other assets brought in, such as the pages of a Spine atlas.
 * `isPage` tells the pages of packrat's atlases, which reload in their own way.
 */
export function fileReplacer(assets: AssetsClass, views: Views, isPage: (texture: Texture) => boolean): Replacer {
  return async (content, isFile) => {
    for (const [url, { promise }] of Object.entries(assets.loader.promiseCache)) {
      if (!isFile(url)) continue;
      const asset: unknown = await promise.catch(() => undefined);
      if (isPicture(asset) && !isPage(asset)) await replaceTexture(asset, content, views);
      else if (isSound(asset)) await replaceSound(asset, content);
      else if (Array.isArray(asset) || isPlainObject(asset)) refillJSON(asset, await (await request(content)).json());
    }
    return [...(failures.get(assets) ?? [])].some(isFile) ? "too late" : "done";
  };
}

// An SVG is drawn to a canvas at a size of the game's choosing, and browsers make no bitmap of one.
function isPicture(asset: unknown): asset is Texture {
  const { isTexture, source } = (asset ?? {}) as Partial<Texture>;
  return Boolean(isTexture) && source?.uploadMethodId === "image" && !/\.svg(\?|$)/.test(source.label);
}

function isSound(asset: unknown): asset is Sound {
  return (asset as { media?: Partial<Sound["media"]> } | null)?.media?.nodes !== undefined;
}

async function replaceTexture(texture: Texture, content: URL, views: Views): Promise<void> {
  const { source } = texture;
  const decoding = decodingOf(source);
  const picture = await fetchPicture(content, decoding);
  if (source.destroyed) {
    free(picture);
    return;
  }
  const look = lookOf(texture);
  replacePicture(source, decoding === "raw" ? picture : toCanvas(picture));
  views.refresh(new Map([[texture, look]]), []);
}

// Each play copies this node, and a node takes a buffer only once.
async function replaceSound({ media }: Sound, content: URL): Promise<void> {
  const { audioContext } = media.context;
  const buffer = await audioContext.decodeAudioData(await (await request(content)).arrayBuffer());
  const { loop, playbackRate } = media.nodes.bufferSource;
  const node = new AudioBufferSourceNode(audioContext, { buffer, loop, playbackRate: playbackRate.value });
  media.nodes.bufferSource = node;
  media._source = node;
}
