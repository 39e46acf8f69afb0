import { type Missing } from "../missing.js";
import type { GameObject, Texture, TextureFrame } from "./engine.js";
/** The name of the frame that stands for an animation which does not exist. */
export declare const blankName = "__BLANK";
/** Returns a frame of `texture` that shows nothing, if it is an atlas that hot reload knows. */
export declare function blankFrame(texture: Texture): TextureFrame | undefined;
/**
 * The frames of one texture that show nothing: those that are gone, and those that the game asked
 * for though they were never there. Whatever holds one recovers when the atlas has its name.
 */
export declare class Placeholders {
    #private;
    constructor(texture: Texture);
    get frames(): Iterable<TextureFrame>;
    /** Answers for a name that the texture lacks, where Phaser would give its first frame. Returns how to stop. */
    watch(): () => void;
    /** Returns the placeholder of a name that the texture lacks. */
    get(key: string): TextureFrame | undefined;
    /** Takes a frame out of the texture, and makes it show nothing at the size it had. */
    retire(key: string): void;
    /** Puts a placeholder back into the texture, if there is one of that name. */
    revive(key: string): TextureFrame | undefined;
    /** Forgets that names were asked for, because that was on behalf of an animation which speaks for itself. */
    excuse(keys: string[]): void;
    /** Lists the names that were asked for, or that one of `objects` shows. */
    missing(objects: () => Iterable<GameObject>): Missing[];
    destroy(): void;
}
