import type { Replacer } from "../live/files.js";
import { refillJSON } from "../live/lists.js";
import { fetchPicture, request, toCanvas } from "../picture.js";
import type { Cache, Game } from "./engine.js";
import type { Loads } from "./loads.js";
import { gameObjects, lookOf, refreshObject } from "./objects.js";
import { applyPages } from "./pages.js";

type Replace = (game: Game, key: string, content: URL) => Promise<void>;

/** By the `type` that Phaser's loader gives a file. */
const replacers = new Map<string, Replace>([
  ["image", replaceImage],
  ["spritesheet", replaceImage],
  ["json", replaceJSON],
  ["tilemapJSON", replaceTilemap],
  ["audio", replaceSound],
]);

/** Replaces what `game` loaded from a file, in place. `isPage` tells the keys of packrat's atlases. */
export function fileReplacer(game: Game, loads: Loads, isPage: (key: string) => boolean): Replacer {
  return async (content, isFile) => {
    for (const load of await loads.of(isFile)) {
      const { type, key } = load;
      if (load.failed) {
        if (!loads.canFill(load)) return "too late";
        await addSound(game, key, content);
        load.failed = false;
      } else if (type !== "image" || !isPage(key)) {
        await replacers.get(type)?.(game, key, content);
      }
    }
    return "done";
  };
}

async function replaceImage(game: Game, key: string, content: URL): Promise<void> {
  const picture = toCanvas(await fetchPicture(content, "straight"));
  const texture = game.textures.list[key];
  const [source, ...others] = texture?.source ?? [];
  if (!texture || !source || others.length > 0) return;

  const looks = new Map(Object.values(texture.frames).map((frame) => [frame, lookOf(frame)]));
  replaceSpinePages(game.cache.custom["esotericsoftware.spine.atlas.cache"], source.image, picture);
  applyPages(game, texture, texture.source, [{ picture, replaced: true, patches: [] }]);
  texture.frames.__BASE?.setSize(picture.width, picture.height, 0, 0);
  for (const frame of looks.keys()) frame.updateUVs();
  for (const object of gameObjects(game)) refreshObject(object, texture, looks);
}

interface SpineAtlas {
  pages: { texture?: { _image: unknown; useMipMaps?: boolean; update?(mipmaps: boolean | undefined): void } }[];
}

// Spine's plugin makes a texture of its own from each page's image.
function replaceSpinePages(atlases: Cache | undefined, old: unknown, picture: unknown): void {
  for (const key of atlases?.getKeys() ?? []) {
    for (const { texture } of (atlases?.get(key) as SpineAtlas).pages) {
      if (!texture || texture._image !== old) continue;
      texture._image = picture;
      texture.update?.(texture.useMipMaps);
    }
  }
}

async function replaceJSON({ cache }: Game, key: string, content: URL): Promise<void> {
  const data: unknown = await (await request(content)).json();
  if (cache.json.exists(key) && !refillJSON(cache.json.get(key), data)) cache.json.add(key, data);
}

async function replaceTilemap({ cache }: Game, key: string, content: URL): Promise<void> {
  const data: unknown = await (await request(content)).json();
  refillJSON((cache.tilemap.get(key) as { data: unknown } | undefined)?.data, data);
}

async function replaceSound(game: Game, key: string, content: URL): Promise<void> {
  if (game.cache.audio.exists(key)) await addSound(game, key, content);
}

async function addSound({ cache, sound }: Game, key: string, content: URL): Promise<void> {
  // Only the Web Audio manager has a context.
  if (!sound.context) return;
  const audioBuffer = await sound.context.decodeAudioData(await (await request(content)).arrayBuffer());
  cache.audio.add(key, audioBuffer);
  const { duration } = audioBuffer;
  for (const instance of sound.sounds.filter((other) => other.key === key)) {
    Object.assign(instance, { audioBuffer, totalDuration: duration }, instance.currentMarker ? {} : { duration });
  }
}
