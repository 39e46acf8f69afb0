import { createRequire } from "node:module";

/** The package that holds the program for this system. scripts/pack-npm gives it the same name. */
export const systemPackage = `@packrat/${process.platform}-${process.arch}`;

/** Returns the program that the `packrat` package brought, as the module `from` sees it, if it is installed. */
export function installedBinary(from: string): string | undefined {
  const file = process.platform === "win32" ? "packrat.exe" : "packrat";
  try {
    // With pnpm, only `packrat` itself can see its optional packages.
    const owner = createRequire(from).resolve("packrat/package.json");
    return createRequire(owner).resolve(`${systemPackage}/${file}`);
  } catch {
    return undefined;
  }
}
