import type { TextureSourceOptions } from "pixi.js";
import type { Sampling } from "../manifest.js";

/** Returns the options of a texture source for what an atlas says about sampling, and none for the rest. */
export function samplingOptions({ filter, wrap, mipmaps }: Sampling): TextureSourceOptions {
  const mode = (axis: string) => (wrap?.includes(axis) ? "repeat" : "clamp-to-edge");
  return {
    ...(filter && { scaleMode: filter }),
    ...(wrap && { addressModeU: mode("x"), addressModeV: mode("y") }),
    ...(mipmaps && { autoGenerateMipmaps: true }),
  };
}
