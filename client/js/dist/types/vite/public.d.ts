import type { Connect, ViteDevServer } from "vite";
/**
 * Tells Vite of the output that an import names in the public folder, unless it `resolves` that
 * already. It knows only the files that its watcher has reported, which is late or never.
 */
export declare function introduceOutput({ config, watcher }: ViteDevServer, source: string, resolves: () => Promise<unknown>): Promise<void>;
/**
 * Keeps Vite from forgetting a public file that is back. Its watcher reports a deletion late, and an
 * import that is resolved before that report and loaded after it would get a URL that leads nowhere.
 */
export declare function undoLateDeletions({ config, watcher }: ViteDevServer): void;
/**
 * Returns middleware that tells Vite of a public folder that was deleted and made again. Its
 * watcher misses that outside the root, and style sheets then find no file there.
 */
export declare function refindPublicFolder({ config, watcher }: ViteDevServer): Connect.NextHandleFunction;
