import type { Connect, ViteDevServer } from "vite";
/**
 * Returns middleware that tells Vite of a public folder that was deleted and made again. Its
 * watcher misses that outside the root, and imports and style sheets then find no file there.
 */
export declare function refindPublicFolder({ config, watcher }: ViteDevServer): Connect.NextHandleFunction;
