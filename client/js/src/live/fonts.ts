// A font that a game has loaded with a page of its own, and not with the atlas's sheet.
import { fontNamed } from "../manifest.js";
import { fileName, plainPath } from "./requests.js";
import type { Identity, Target } from "./target.js";

/** Returns a page's URL or name without what differs between its encodings and revisions. */
export function pageStem(page: string): string {
  return plainPath(page).replace(/(@[\d.]+x(?:_\d+)?)?(\.[a-z0-9]+)+$/, "$1");
}

/** Returns what the file names of all pages of one scale of an atlas have in common. */
export function pageFamily(page: string): string {
  return pageStem(fileName(page)).replace(/_\d+$/, "");
}

/** `page` is the URL of one of the font's pages. Another tool's font of the same name is told apart by that. */
export function fontTarget(name: string, page: string): Pick<Target, "identity" | "scale" | "missing"> {
  const family = (url: string) => pageFamily(url).replace(/@[\d.]+x$/, "");
  const identity: Identity = {
    name: undefined,
    hints: [page],
    keys: [name],
    keysIn: (manifest) => (fontNamed(manifest, name) && manifest.pages.some(({ image }) => family(image) === family(page)) ? [name] : []),
    pages: [page],
  };
  return { identity, scale: Number(/@([\d.]+)x/.exec(fileName(page))?.[1] ?? 1), missing: () => [] };
}
