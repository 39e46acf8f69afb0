import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Returns the program that an environment variable names, or else the first of `names` on the PATH. */
export function findProgram(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const path = process.env[variable] ?? names.flatMap((name) => folders.map((dir) => join(dir, name))).find(existsSync);
  if (!path) throw new Error(`no ${names[0]} is on the PATH; install it, or set ${variable} to its path`);
  return path;
}
