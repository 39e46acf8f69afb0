import type { Connect, ViteDevServer } from "vite";
/**
 * Tells Vite of the output that an import names in the public folder, and waits until it can `resolve`
 * that. It knows only the files that its watcher has reported, which is late or never.
 */
export declare function introduceOutput({ config, watcher }: ViteDevServer, source: string, resolve: (url: string) => Promise<unknown>): Promise<void>;
/**
 * Turns the watcher's report of a deletion into one of a new file, if a public file is back by then. Otherwise an
 * import that is resolved before that report and loaded after it gets a URL that leads nowhere. A second report
 * would not do, since Vite acts on them in any order.
 */
export declare function correctLateDeletions({ config, watcher }: ViteDevServer): void;
/**
 * Returns middleware that tells Vite of a public folder that was deleted and made again. Its
 * watcher misses that outside the root, and style sheets then find no file there.
 */
export declare function refindPublicFolder({ config, watcher }: ViteDevServer): Connect.NextHandleFunction;
