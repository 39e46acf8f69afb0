import type { DevEnvironment, ViteDevServer } from "vite";
/** Returns the part of a dev server that serves the browser. Vite 5 has no others, and keeps these on the server itself. */
export declare function clientOf(server: ViteDevServer): Pick<DevEnvironment, "config" | "hot" | "moduleGraph">;
