import type { Identity } from "./target.js";

/**
 * Returns the name of the daemon's atlas that a loaded one came from. No output file records it,
 * so the clues are its key, its URL and its frame keys. In doubt there is no answer: a game that
 * does not reload is better than one that shows another atlas's art.
 */
export async function matchAtlas(
  { name, hints, keys }: Identity,
  names: string[],
  keysOf: (name: string) => Promise<string[]>,
): Promise<string | undefined> {
  if (name !== undefined) return name;
  const loaded = new Set(keys);
  const likeness = async (candidate: string) => {
    const theirs = await keysOf(candidate);
    const shared = theirs.filter((key) => loaded.has(key)).length;
    return shared === 0 ? 0 : shared / (loaded.size + theirs.length - shared);
  };

  for (const word of new Set(hints.flatMap(words))) {
    if (names.includes(word) && (loaded.size === 0 || (await likeness(word)) > 0)) return word;
  }
  const scores = await Promise.all(names.map(likeness));
  const alike = names.filter((_, i) => (scores[i] ?? 0) > 0.5);
  const same = names.filter((_, i) => scores[i] === 1);
  return [same, alike].find((list) => list.length === 1)?.[0];
}

/** Lists what may be an atlas's name in a key or URL: the file's stem, then folders from the inside out. */
export function words(hint: string): string[] {
  const path = hint.replace(/^\w+:\/\/[^/]*/, "").replace(/[?#].*/, "");
  const [file = "", ...folders] = path.split("/").map(unescaped).reverse();
  const stem = file.replace(/(@[\d.]+x)?(_\d+)?(@[\d.]+x)?\.[a-z].*$/i, "");
  return [hint, file.replace(/(@[\d.]+x)?\.[a-z].*$/i, ""), stem, ...folders];
}

function unescaped(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
