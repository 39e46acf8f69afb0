import type { HotReload } from "../live/session.js";
/** Stands in for every `hotReload` in a production bundle. */
export declare function hotReload(): HotReload;
