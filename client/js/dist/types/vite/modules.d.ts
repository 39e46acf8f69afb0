import type { Connect, ViteDevServer } from "vite";
/**
 * Returns middleware that has Vite read an imported output again if it has changed. Vite keeps a
 * module until its watcher objects, and that ignores `build.outDir` and can lose a deleted folder.
 */
export declare function refreshModules(server: ViteDevServer): Connect.NextHandleFunction;
