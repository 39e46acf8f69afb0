import type { ViteDevServer } from "vite";
/** Returns Vite's own check of a file against `server.fs`. */
export declare function accessCheck(server: ViteDevServer): Promise<(file: string) => boolean>;
