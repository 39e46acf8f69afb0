import { readdir, readFile, realpath, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

const ledgerName = /^\..+\.packrat$/;

/**
 * Reports whether packrat wrote a file. An atlas lists each output in a ledger beside it,
 * `.BASENAME.packrat`, before the output appears.
 */
export async function isOutput(file: string): Promise<boolean> {
  const dir = dirname(file);
  const name = basename(file);
  const ledgers = (await readdir(dir).catch(() => [])).filter((entry) => ledgerName.test(entry));
  for (const ledger of ledgers) {
    const text = await readFile(join(dir, ledger), "utf8").catch(() => "");
    if (text.includes(JSON.stringify(name)) || text.split("\n").some((line) => line.endsWith(` ${name}`))) return true;
  }
  return false;
}

/** Removes the ledgers that Vite copied from its public folder into a bundle. A game has no use for them. */
export async function removeCopiedLedgers(publicDir: string, outDir: string): Promise<void> {
  for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) {
    if (!ledgerName.test(basename(path))) continue;
    const copy = await realpath(join(outDir, path)).catch(() => undefined);
    if (copy !== undefined && copy !== (await realpath(join(publicDir, path)))) await rm(join(outDir, path));
  }
}
