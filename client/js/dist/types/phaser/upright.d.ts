import type { Game } from "./engine.js";
/** Reports whether textures are kept bottom row first, as in Phaser 4. */
export declare function isBottomUp(game: Game): boolean;
/**
 * Phaser 4 turns images over as it uploads them, which cannot be done to compressed blocks. This
 * turns the texture coordinates of frames on such pages instead, and leaves all others alone.
 */
export declare function drawTopDownPagesUpright(game: Game): void;
