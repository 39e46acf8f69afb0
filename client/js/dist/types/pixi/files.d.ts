import type { AssetsClass, Texture } from "pixi.js";
import type { Replacer } from "../live/files.js";
import type { Views } from "./views.js";
/** Notes the files that `assets` fails to load from now on, until the returned function is called. */
export declare function noteFailedLoads(assets: AssetsClass, onFailure: (url: string) => void): () => void;
/**
 * Replaces what `assets` loaded from a file, in place. It goes by the loader's own list, which
 * also has the pictures that other assets brought in, such as the pages of a Spine atlas.
 * `isPage` tells the pages of packrat's atlases, which reload in their own way.
 */
export declare function fileReplacer(assets: AssetsClass, views: Views, isPage: (texture: Texture) => boolean): Replacer;
