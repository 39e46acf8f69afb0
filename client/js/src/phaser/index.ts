import { Session, type HotReload, type HotReloadOptions } from "../live/session.js";
import type { Game, Texture } from "./engine.js";
import { LiveTexture } from "./texture.js";

export type { HotReload };

export interface PhaserHotReloadOptions extends HotReloadOptions {
  /** Texture keys by their atlas's name, for atlases whose name cannot be told. */
  textures?: Readonly<Record<string, string>>;
}

// What was learnt about a texture outlives a session, so that a second call can take over.
const liveTextures = new WeakMap<Texture, LiveTexture>();
const sessions = new WeakMap<Game, Session>();

/**
 * Keeps every packrat atlas that a Phaser 3 or 4 game has loaded, or loads later, on the daemon's
 * newest revision, along with its animations and the objects that show it. With no daemon,
 * nothing is touched. A game has one reloader: another call, as from a scene that restarts,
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

  const { events } = game as unknown as { events: Record<"once" | "off", (event: string, f: () => void) => void> };
  const stop = () => {
    session.stop();
  };
  events.once("destroy", stop);
  session.onStop(() => {
    events.off("destroy", stop);
  });

  const names = new Map(Object.entries(options.textures ?? {}).map(([name, key]) => [key, name]));
  session.discover(() => {
    for (const texture of Object.values(game.textures.list)) {
      if (!names.has(texture.key) && !LiveTexture.isAtlas(texture)) continue;
      const live = liveTextures.get(texture) ?? new LiveTexture(game, texture);
      liveTextures.set(texture, live);
      session.follow(live, () => live.target(names.get(texture.key)));
    }
  });
  return session;
}
