import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Connect, ViteDevServer } from "vite";
import { isOutput } from "./outputs.js";
import { fileInPublic } from "./urls.js";

/** How long Vite and its plugins get to take in a new file, in milliseconds. */
const longestIntroduction = 5000;

/**
 * Tells Vite of the output that an import names in the public folder, and waits until it can `resolve`
 * that. It knows only the files that its watcher has reported, which is late or never.
 */
export async function introduceOutput({ config, watcher }: ViteDevServer, source: string, resolve: (url: string) => Promise<unknown>): Promise<void> {
  const file = source.startsWith("/") ? fileInPublic(config, source) : undefined;
  if (file === undefined || !(await isOutput(file))) return;
  // With this query, a public file of any type resolves.
  const url = `${file.slice(config.publicDir.length)}?url`;
  const isUnknown = async () => isFile(file) && !(await resolve(url));
  if (!(await isUnknown())) return;
  watcher.emit("add", file);
  const end = Date.now() + longestIntroduction;
  while ((await isUnknown()) && Date.now() < end) await sleep(2);
}

/**
 * Turns the watcher's report of a deletion into one of a new file, if a public file is back by then. Otherwise an
 * import that is resolved before that report and loaded after it gets a URL that leads nowhere. A second report
 * would not do, since Vite acts on them in any order.
 */
export function correctLateDeletions({ config, watcher }: ViteDevServer): void {
  const { publicDir } = config;
  if (publicDir === "") return;
  const emit = watcher.emit.bind(watcher);
  const isBack = (file: unknown) => typeof file === "string" && file.startsWith(join(publicDir, "/")) && isFile(file);
  watcher.emit = (event: string | symbol, ...details: unknown[]) => emit(event === "unlink" && isBack(details[0]) ? "add" : event, ...details);
}

/**
 * Returns middleware that tells Vite of a public folder that was deleted and made again. Its
 * watcher misses that outside the root, and style sheets then find no file there.
 */
export function refindPublicFolder({ config, watcher }: ViteDevServer): Connect.NextHandleFunction {
  const { publicDir, root } = config;
  const atRisk = publicDir !== "" && !publicDir.startsWith(`${root}/`);
  let known = atRisk ? identity(publicDir) : undefined;
  let announced = Promise.resolve();

  async function announce(): Promise<void> {
    watcher.unwatch(publicDir).add(publicDir);
    const paths = await readdir(publicDir, { recursive: true }).catch(() => []);
    for (const file of paths.map((path) => join(publicDir, path)).filter(isFile)) watcher.emit("add", file);
    // Vite's listeners are asynchronous, and give nothing to wait for.
    await nextTurn();
  }

  return (_, __, next) => {
    const now = atRisk ? identity(publicDir) : undefined;
    if (now !== undefined && now !== known) announced = announce().catch(() => undefined);
    known = now;
    void announced.then(next);
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

/** A new folder may get the inode of the old one. */
function identity(dir: string): string | undefined {
  const stats = statSync(dir, { bigint: true, throwIfNoEntry: false });
  return stats && [stats.ino, stats.birthtimeNs].join();
}
