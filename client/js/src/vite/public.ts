import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Connect, ViteDevServer } from "vite";

/**
 * Returns middleware that tells Vite of a public folder that was deleted and made again. Its
 * watcher misses that outside the root, and imports and style sheets then find no file there.
 */
export function refindPublicFolder({ config, watcher }: ViteDevServer): Connect.NextHandleFunction {
  const { publicDir, root } = config;
  const atRisk = publicDir !== "" && !publicDir.startsWith(`${root}/`);
  let known = atRisk ? identity(publicDir) : undefined;
  let announced = Promise.resolve();

  async function announce(): Promise<void> {
    watcher.unwatch(publicDir).add(publicDir);
    for (const path of await readdir(publicDir, { recursive: true }).catch(() => [])) {
      const file = join(publicDir, path);
      if (statSync(file, { throwIfNoEntry: false })?.isFile()) watcher.emit("add", file);
    }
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

/** A new folder may get the inode of the old one. */
function identity(dir: string): string | undefined {
  const stats = statSync(dir, { bigint: true, throwIfNoEntry: false });
  return stats && [stats.ino, stats.birthtimeNs].join();
}
