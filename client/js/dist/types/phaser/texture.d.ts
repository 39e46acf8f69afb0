import type { Target } from "../live/target.js";
import type { Game, Texture } from "./engine.js";
import { Placeholders } from "./placeholders.js";
import type { Plays } from "./plays.js";
/** A texture changed in place. Objects and animations hold its Frame objects, so none is ever destroyed. */
export declare class LiveTexture {
    #private;
    readonly placeholders: Placeholders;
    /** Reports whether a texture came from a JSON atlas. */
    static isAtlas(texture: Texture): boolean;
    constructor(game: Game, texture: Texture);
    target(name: string | undefined, plays: Plays): Target;
    /** Brings the game's animations up to date, also those that it has made since the last change. */
    animate(plays: Plays): void;
    /** Brings the game's fonts up to date, also those that it has added since the last change. */
    typeset(): void;
}
