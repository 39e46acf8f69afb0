import { Atlas } from "../atlas.js";
import { type HotReload, type HotReloadOptions } from "./session.js";
/**
 * Keeps atlases on the daemon's newest revision. Give one, a list, or an object whose keys are
 * their names in packrat.toml. With no daemon, they stay as they were loaded.
 */
export declare function hotReload(atlases: Atlas | readonly Atlas[] | Readonly<Record<string, Atlas>>, options?: HotReloadOptions): HotReload;
