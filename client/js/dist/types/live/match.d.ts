import type { Identity } from "./target.js";
/**
 * Returns the name of the daemon's atlas that a loaded one came from. No output file records it,
 * so the clues are its key, its URL and its frame keys. In doubt there is no answer: a game that
 * does not reload is better than one that shows another atlas's art.
 */
export declare function matchAtlas({ name, hints, keys }: Identity, names: string[], keysOf: (name: string) => Promise<string[]>): Promise<string | undefined>;
/** Lists what may be an atlas's name in a key or URL: the file's stem, then folders from the inside out. */
export declare function words(hint: string): string[];
