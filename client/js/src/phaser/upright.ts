import { intercept } from "../intercept.js";
import type { Game, TextureFrame, VerticalUVs } from "./engine.js";

const mended = new WeakSet();

/** Returns a frame that covers a whole ordinary texture, from its top. */
function sampleFrame(game: Game): TextureFrame | undefined {
  return game.textures.list.__DEFAULT?.get();
}

/** Reports whether textures are kept bottom row first, as in Phaser 4. */
export function isBottomUp(game: Game): boolean {
  return sampleFrame(game)?.v0 === 1;
}

/**
 * Phaser 4 turns images over as it uploads them, which cannot be done to compressed blocks. This
 * turns the texture coordinates of frames on such pages instead, and leaves all others alone.
 */
export function drawTopDownPagesUpright(game: Game): void {
  const shared = Object.getPrototypeOf(sampleFrame(game)) as TextureFrame;
  if (!isBottomUp(game) || mended.has(shared)) return;
  mended.add(shared);
  intercept(shared, "updateUVs", (update) => {
    return function (this: TextureFrame) {
      return turned(this, update.call(this));
    };
  });
  intercept(shared, "setCropUVs", (set) => {
    return function (this: TextureFrame, ...args: unknown[]) {
      return turned(this, set.apply(this, args));
    };
  });
}

function turned(frame: TextureFrame, uvs: VerticalUVs): VerticalUVs {
  const { topDown = false } = (frame.source.source ?? {}) as { topDown?: boolean };
  return topDown ? Object.assign(uvs, { v0: 1 - uvs.v0, v1: 1 - uvs.v1 }) : uvs;
}
