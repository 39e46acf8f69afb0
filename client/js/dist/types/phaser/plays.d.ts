import { type Missing } from "../missing.js";
import type { Game } from "./engine.js";
/** Remembers the sprites that were told to play an animation which does not exist, and plays it once it does. */
export declare class Plays {
    #private;
    /** `onOwnAnimation` is called when a sprite plays one of its own, of whose making Phaser tells nobody. */
    constructor(game: Game, onOwnAnimation: () => void);
    /** Begins to watch, if it has not yet and the game has a scene to make a sprite in. */
    watch(): void;
    /** The names of the animations that were asked for in vain. */
    missing(): Missing[];
    resume(): void;
    stop(): void;
}
