import type { Application, AssetsClass, BitmapFont, Spritesheet, Texture } from "pixi.js";
import { intercept } from "../intercept.js";
import { claimPage } from "../live/claim.js";
import { Session, type HotReload, type HotReloadOptions } from "../live/session.js";
import { fileReplacer, noteFailedLoads } from "./files.js";
import { isFont, LiveFont } from "./font.js";
import { Lookups } from "./lookups.js";
import { LiveSheet } from "./sheet.js";
import { Views } from "./views.js";

export { configureAssets } from "./loader.js";
export type { HotReload };

export interface PixiHotReloadOptions extends HotReloadOptions {
  /** Sheets by their atlas's name: ones that `Assets` did not load, or whose name cannot be told. */
  sheets?: Readonly<Record<string, Spritesheet>>;
}

// What was learnt about a sheet outlives a session, so that a second call can take over.
const liveSheets = new WeakMap<Spritesheet, LiveSheet>();
const liveFonts = new WeakMap<BitmapFont, LiveFont>();

/**
 * Keeps every packrat sheet and font that `assets` has loaded, or loads later, on the daemon's newest
 * revision, along with the sprites and text that show it. With no daemon, the game draws what it loaded.
 */
export function hotReload(
  app: Pick<Application, "renderer" | "stage">,
  assets: AssetsClass,
  options: PixiHotReloadOptions = {},
): HotReload {
  const session = new Session(options);
  if (!session.hasAddress) return session;
  claimPage();
  const lookups = new Lookups(app, assets.cache);
  const views = new Views(app, (uid) => lookups.textureFor(uid));
  session.onStop(() => {
    lookups.stop();
    views.stop();
  });

  const follow = (sheet: Spritesheet, name: string | undefined, aliases: string[]) => {
    if (!LiveSheet.usable(sheet)) return;
    const live = liveSheets.get(sheet) ?? new LiveSheet(sheet, assets.cache);
    for (const member of live.sheets) {
      liveSheets.set(member, live);
      lookups.watch(member);
    }
    session.follow(live, () => live.target(name, aliases, views));
  };

  const followFont = (font: BitmapFont, sheets: Spritesheet[]) => {
    const live = liveFonts.get(font) ?? new LiveFont(font);
    liveFonts.set(font, live);
    for (const sheet of sheets) liveSheets.get(sheet)?.adopt(live, views);
    if (!live.isAdopted) session.follow(live, () => live.target(views));
  };

  const scan = () => {
    // There is no renderer before init() or after destroy().
    if (!(app.renderer as unknown)) return;
    for (const [name, sheet] of Object.entries(options.sheets ?? {})) follow(sheet, name, []);
    const sheets = cached(assets, isSheet);
    for (const [sheet, aliases] of sheets) follow(sheet, undefined, aliases);
    for (const font of cached(assets, isFont).keys()) followFont(font, [...Object.values(options.sheets ?? {}), ...sheets.keys()]);
  };
  const isPage = ({ source }: Texture) =>
    [...cached(assets, isSheet).keys()].some((sheet) => sheet.textureSource === source && sheet.data.meta.app === "packrat");
  session.discover({ scan, missing: () => lookups.missing(), replaceFile: fileReplacer(assets, views, isPage) });
  session.onStop(
    noteFailedLoads(assets, (url) => {
      session.noteFailedLoad(url);
    }),
  );

  // A game looks frames up as soon as their sheet has loaded, which is before the next scan.
  session.onStop(
    intercept(assets.cache, "set", (set) => (key, value) => {
      set.call(assets.cache, key, value);
      if (isSheet(value) && LiveSheet.usable(value)) for (const sheet of [value, ...value.linkedSheets]) lookups.watch(sheet);
      // Its sheet may have changed the pages that it shares.
      if (isFont(value)) scan();
    }),
  );
  return session;
}

/** Returns each loaded asset of a kind with its keys. A sheet is cached only once its linked sheets are loaded. */
function cached<Asset>(assets: AssetsClass, isOfKind: (asset: unknown) => asset is Asset): Map<Asset, string[]> {
  const found = new Map<Asset, string[]>();
  const entries = (assets.cache as unknown as { _cache: Map<string, unknown> })._cache;
  for (const [key, asset] of entries) {
    if (isOfKind(asset)) found.set(asset, [...(found.get(asset) ?? []), key]);
  }
  return found;
}

/** An atlas with no sprites loads as a plain object that looks like a sheet, but has no page. */
function isSheet(asset: unknown): asset is Spritesheet {
  const { linkedSheets, textureSource } = (asset ?? {}) as Partial<Spritesheet>;
  return Boolean(linkedSheets && textureSource);
}
