import { Atlas, pageURL } from "../atlas.js";
import { claimPage } from "./claim.js";
import { Session, type HotReload, type HotReloadOptions } from "./session.js";
import type { Target } from "./target.js";

/**
 * Keeps atlases on the daemon's newest revision. Give one, a list, or an object whose keys are
 * their names in packrat.toml. With no daemon, they stay as they were loaded.
 */
export function hotReload(
  atlases: Atlas | readonly Atlas[] | Readonly<Record<string, Atlas>>,
  options: HotReloadOptions = {},
): HotReload {
  const session = new Session(options);
  if (session.hasAddress) claimPage();
  const named = !(atlases instanceof Atlas) && !Array.isArray(atlases);
  for (const [name, atlas] of Object.entries(atlases instanceof Atlas ? [atlases] : atlases)) {
    session.follow(atlas, () => atlasTarget(atlas, named ? name : undefined));
  }
  return session;
}

function atlasTarget(atlas: Atlas, name: string | undefined): Target {
  const url = atlas.url !== undefined && /^https?:/.test(atlas.url) ? new URL(atlas.url) : undefined;
  return {
    identity: {
      name,
      hints: atlas.url === undefined ? [] : [atlas.url],
      keys: atlas.manifest.frames.map((f) => f.key),
      pages: atlas.manifest.pages.map(({ image }) => (url ? pageURL(image, url).href : image)),
    },
    scale: atlas.scale,
    alive: () => !atlas.disposed,
    missing: () => atlas.missing(),
    decoding: (manifest) => (manifest.premultiplied ? "restore" : "straight"),
    apply({ manifest, pages }) {
      const regions = pages.flatMap(({ picture, replaced, patches }, page) =>
        (replaced ? [{ x: 0, y: 0, picture }] : patches).map(({ x, y, picture: { width, height } }) => {
          return { page, x, y, width, height };
        }),
      );
      atlas.replace(
        manifest,
        pages.map(({ picture }) => picture),
        regions,
      );
    },
  };
}
