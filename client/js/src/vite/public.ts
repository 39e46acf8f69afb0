import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Connect, ViteDevServer } from "vite";
import { isOutput } from "./outputs.js";
import { fileInPublic } from "./urls.js";

/**
 * Tells Vite of the output that an import names in the public folder, unless it `resolves` that
 * already. It knows only the files that its watcher has reported, which is late or never.
 */
export async function introduceOutput({ config, watcher }: ViteDevServer, source: string, resolves: () => Promise<unknown>): Promise<void> {
  const file = source.startsWith("/") ? fileInPublic(config, source) : undefined;
  if (file === undefined || !(await isOutput(file)) || !existsSync(file) || (await resolves())) return;
  watcher.emit("add", file);
  await nextTurn();
}

/**
 * Keeps Vite from forgetting a public file that is back. Its watcher reports a deletion late, and an
 * import that is resolved before that report and loaded after it would get a URL that leads nowhere.
 */
export function undoLateDeletions({ config, watcher }: ViteDevServer): void {
  const { publicDir } = config;
  if (publicDir === "") return;
  watcher.on("unlink", (file) => {
    if (file.startsWith(join(publicDir, "/"))) announceFile(watcher, file);
  });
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
    for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) announceFile(watcher, join(publicDir, path));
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

function announceFile(watcher: ViteDevServer["watcher"], file: string): void {
  if (existsSync(file) && statSync(file, { throwIfNoEntry: false })?.isFile()) watcher.emit("add", file);
}

/** A new folder may get the inode of the old one. */
function identity(dir: string): string | undefined {
  const stats = statSync(dir, { bigint: true, throwIfNoEntry: false });
  return stats && [stats.ino, stats.birthtimeNs].join();
}
