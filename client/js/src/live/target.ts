import type { Manifest } from "../manifest.js";
import type { Missing } from "../missing.js";
import type { Decoding, Picture } from "../picture.js";

/** A decoded patch. It is freed when `Target.apply` returns. */
export interface PatchPicture {
  x: number;
  y: number;
  picture: Picture;
}

/** One page of a new revision. */
export interface PageChange {
  /** The whole page, patches included. The target owns it, and frees it once it is replaced. */
  picture: Picture;
  /** Whether `picture` is a new object. Otherwise it differs by `patches` alone, if at all. */
  replaced: boolean;
  patches: PatchPicture[];
}

/** A new revision, wholly fetched and decoded. */
export interface Change {
  manifest: Manifest;
  /** The manifest of the change before: the same object if only pixels differ. */
  previous: Manifest | undefined;
  pages: PageChange[];
  /** The pages of the companion map that the target chose. */
  mapPages: PageChange[];
}

/** What tells a loaded atlas from the daemon's others. */
export interface Identity {
  /** The atlas's name, if the game gave it. */
  name: string | undefined;
  /** Keys and URLs that may hold the name, the most telling first. */
  hints: string[];
  /** The frame keys it was loaded with. */
  keys: string[];
  /** Returns what `keys` would be if it had come from a manifest. The default is the keys of the frames. */
  keysIn?: (manifest: Manifest) => string[];
  /** The URLs of the pages it was loaded from or, where those are not known, their file names. */
  pages: string[];
}

/** An atlas as a game holds it. */
export interface Target {
  readonly identity: Identity;
  readonly scale: number;
  /** False once the game has unloaded it. */
  alive(): boolean;
  /** Lists what the game uses, or has tried to use, and the atlas lacks. */
  missing(): Missing[];
  decoding(manifest: Manifest): Decoding;
  /** Picks the companion map that must change together with the pages. */
  chooseMap?(available: string[]): string | undefined;
  /** Puts a change on screen in one synchronous step, so that no frame is drawn from half of it. */
  apply(change: Change): void;
}
