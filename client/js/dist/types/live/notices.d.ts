import type { Missing } from "../missing.js";
import type { Failure, Repointing } from "./message.js";
/** One paragraph of the overlay. */
export interface Notice {
    /**
     * A "failure" is a build's, and so is "unbuilt", where no earlier one succeeded. "missing" is the game's, and a
     * "change" needs only a look. A "stranger" is another project's daemon, and the game's own may be "away".
     */
    kind: "failure" | "unbuilt" | "missing" | "change" | "stranger" | "away";
    place: string;
    message: string;
}
export declare function failureNotice({ atlas, group, file, line, message }: Failure): Notice;
/** `atlas` is undefined where the engine looks a name up in all atlases at once. */
export declare function missingNotice({ kind, name }: Missing, atlas: string | undefined): Notice;
export declare function absentNotice(group: string, path: string): Notice;
export declare function emptyNotice(atlas: string): Notice;
export declare const awayNotice: Notice;
/** Says that keys which a game may use now show the pictures of other files. */
export declare function repointedNotice(atlas: string, repointed: readonly Repointing[]): Notice;
