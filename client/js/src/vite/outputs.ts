import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/**
 * Reports whether packrat wrote a file. An atlas lists each output in a ledger beside it,
 * `.BASENAME.packrat`, before the output appears.
 */
export async function isOutput(file: string): Promise<boolean> {
  const dir = dirname(file);
  const name = basename(file);
  const ledgers = (await readdir(dir).catch(() => [])).filter((entry) => /^\..+\.packrat$/.test(entry));
  for (const ledger of ledgers) {
    const text = await readFile(join(dir, ledger), "utf8").catch(() => "");
    if (text.includes(JSON.stringify(name)) || text.split("\n").some((line) => line.endsWith(` ${name}`))) return true;
  }
  return false;
}
