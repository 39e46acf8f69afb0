import type { Replacer } from "../live/files.js";
import type { Game } from "./engine.js";
/** Notes the files that `game` loads from now on, until the returned function is called. */
export declare function noteLoadedFiles(game: Game): () => void;
/** Replaces what `game` loaded from a file, in place. `isPage` tells the keys of packrat's atlases. */
export declare function fileReplacer(game: Game, isPage: (key: string) => boolean): Replacer;
