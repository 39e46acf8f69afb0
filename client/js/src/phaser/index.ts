import { claimPage } from "../live/claim.js";
import { Session, type HotReload, type HotReloadOptions } from "../live/session.js";
import type { Game, Texture } from "./engine.js";
import { fileReplacer } from "./files.js";
import { Loads } from "./loads.js";
import { Plays } from "./plays.js";
import { fontsOn, loneFontTarget } from "./text.js";
import { LiveTexture } from "./texture.js";

export { addFont } from "./font.js";
export { loadAtlas } from "./loader.js";
export type { HotReload };

export interface PhaserHotReloadOptions extends HotReloadOptions {
  /** Texture keys by their atlas's name, for atlases whose name cannot be told. */
  textures?: Readonly<Record<string, string>>;
}

// What was learnt about a texture or a file outlives a session, so that a second call can take over.
const liveTextures = new WeakMap<Texture, LiveTexture>();
const loadsByGame = new WeakMap<Game, Loads>();
const sessions = new WeakMap<Game, Session>();

/**
 * Keeps every packrat atlas that a Phaser 3 or 4 game has loaded, or loads later, on the daemon's
 * newest revision, along with its animations, its fonts and the objects that show it. With no daemon,
 * the game draws what it loaded. A game has one reloader: another call, as from a scene that restarts,
 * replaces it.
 */
export function hotReload(
  gameOrScene: { textures: object; anims: object },
  options: PhaserHotReloadOptions = {},
): HotReload {
  const game = (gameOrScene as { sys?: { game: Game } }).sys?.game ?? (gameOrScene as Game);
  const session = new Session(options);
  sessions.get(game)?.stop();
  sessions.set(game, session);
  if (!session.hasAddress) return session;
  claimPage();

  // An animation may be made from a file that was loaded before the last save. The game finishes making it first.
  let isAdopting = false;
  const adoptAnimations = () => {
    if (isAdopting) return;
    isAdopting = true;
    queueMicrotask(() => {
      for (const texture of Object.values(game.textures.list)) liveTextures.get(texture)?.animate(plays);
      isAdopting = false;
    });
  };
  const plays = new Plays(game, adoptAnimations);
  const names = new Map(Object.entries(options.textures ?? {}).map(([name, key]) => [key, name]));
  const follow = (texture: Texture) => {
    if (!names.has(texture.key) && !LiveTexture.isAtlas(texture)) return;
    const live = liveTextures.get(texture) ?? new LiveTexture(game, texture);
    liveTextures.set(texture, live);
    plays.watch();
    session.follow(live, () => {
      session.onStop(live.placeholders.watch());
      return live.target(names.get(texture.key), plays);
    });
  };
  const followFonts = (texture: Texture) => {
    const atlas = liveTextures.get(texture);
    atlas?.typeset();
    const [font] = atlas ? [] : fontsOn(game, texture);
    const url = font && loads.urlOfImage(texture.key);
    if (font && url !== undefined) session.follow(texture, () => loneFontTarget(game, texture, font.data.font, url));
  };
  const scan = () => {
    for (const texture of Object.values(game.textures.list)) {
      follow(texture);
      followFonts(texture);
    }
  };
  const isPage = (key: string) => game.textures.list[key]?.customData.meta?.app === "packrat";
  const loads = loadsByGame.get(game) ?? new Loads(game);
  loadsByGame.set(game, loads);
  session.discover({ scan, missing: () => plays.missing(), replaceFile: fileReplacer(game, loads, isPage) });
  session.onStop(loads.watch());

  // A scene asks for frames as soon as their texture is added, which is before the next scan.
  const followAdded = (_key: string, texture: Texture) => {
    follow(texture);
  };
  const stop = () => {
    session.stop();
  };
  game.textures.on("addtexture", followAdded);
  const fontEvents = game.cache.bitmapFont.events;
  game.anims.on("add", adoptAnimations);
  fontEvents?.on("add", scan);
  game.events.once("destroy", stop);
  session.onStop(() => {
    game.textures.off("addtexture", followAdded);
    game.anims.off("add", adoptAnimations);
    fontEvents?.off("add", scan);
    game.events.off("destroy", stop);
    plays.stop();
  });
  return session;
}
