import { readdir, readFile, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

const ledgerName = /^\..+\.packrat$/;
const ledgerLine = /^[0-9a-f]{64} {2}(.+)$/gm;
/** The coarsest tick of a file system's clock. A folder may change twice in one tick and keep its time. */
const tick = 2000;

/** What each folder's ledgers list. A ledger arrives by a rename, which changes its folder's time. */
const listings = new Map<string, { changed: number; names: Set<string> }>();

export function isLedger(file: string): boolean {
  return ledgerName.test(basename(file));
}

/**
 * Reports whether packrat wrote a file. A target lists each output, before it appears, in the
 * ledger `.BASENAME.packrat`. That is beside the output or, for a group, in a folder above it.
 */
export async function isOutput(file: string): Promise<boolean> {
  let name = basename(file);
  for (let dir = dirname(file); ; dir = dirname(dir)) {
    if ((await listedIn(dir)).has(name)) return true;
    if (dir === dirname(dir)) return false;
    name = `${basename(dir)}/${name}`;
  }
}

async function listedIn(dir: string): Promise<Set<string>> {
  const now = Date.now();
  const changed = (await stat(dir).catch(() => undefined))?.ctimeMs;
  if (changed === undefined) return new Set();
  const known = listings.get(dir);
  if (known?.changed === changed) return known.names;
  const names = await readLedgers(dir);
  if (now - changed > tick) listings.set(dir, { changed, names });
  return names;
}

async function readLedgers(dir: string): Promise<Set<string>> {
  const names = new Set<string>();
  for (const entry of await readdir(dir).catch(() => [])) {
    if (!isLedger(entry)) continue;
    const text = await readFile(join(dir, entry), "utf8").catch(() => "");
    for (const [, name = ""] of text.matchAll(ledgerLine)) names.add(name);
  }
  return names;
}

/** Removes the ledgers that Vite copied from its public folder into a bundle. A game has no use for them. */
export async function removeCopiedLedgers(publicDir: string, outDir: string): Promise<void> {
  for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) {
    if (!isLedger(path)) continue;
    const copy = await realpath(join(outDir, path)).catch(() => undefined);
    if (copy !== undefined && copy !== (await realpath(join(publicDir, path)))) await rm(join(outDir, path));
  }
}
