import type { Replacer } from "../live/files.js";
import type { Game } from "./engine.js";
import type { Loads } from "./loads.js";
/** Replaces what `game` loaded from a file, in place. `isPage` tells the keys of packrat's atlases. */
export declare function fileReplacer(game: Game, loads: Loads, isPage: (key: string) => boolean): Replacer;
