import type { Page } from "./manifest.js";

/** The encodings that stay compressed on the GPU, with what a device needs for each. */
const gpuEncodings = new Map([
  ["bc7", { webGL: "EXT_texture_compression_bptc", webGPU: "texture-compression-bc" }],
  ["astc", { webGL: "WEBGL_compressed_texture_astc", webGPU: "texture-compression-astc" }],
]);

/** What draws a page. With neither member it is a 2D canvas. */
export interface Device {
  gl?: Pick<WebGLRenderingContext, "getExtension"> | null | undefined;
  features?: { has(feature: string): boolean } | undefined;
}

export function isGPUTexture(file: string): boolean {
  return /\.ktx2?$/.test(file);
}

/**
 * Loads the most wanted of a page's files that `device` can draw. A file that fails, as WebP does
 * in an old browser, gives way to the next. `where` names the manifest in an error.
 */
export async function loadBest<T>(
  { image, images = {} }: Pick<Page, "image" | "images">,
  device: Device,
  where: string,
  load: (file: string) => Promise<T>,
): Promise<T> {
  const preferred = Object.entries(images).filter(([, file]) => file !== image);
  const fallbackEncoding = /\.(\w+)\.ktx2?$/.exec(image)?.[1] ?? "";
  const files = [...preferred, [fallbackEncoding, image] as const].flatMap(([encoding, file]) =>
    canDraw(device, encoding, file) ? file : [],
  );
  const last = files.pop();
  if (last === undefined) {
    throw new Error(`${where}: ${image} cannot be drawn here; end the atlas's image list with "png8" or "png" to fall back on`);
  }
  for (const file of files) {
    try {
      return await load(file);
    } catch {
      continue;
    }
  }
  return load(last);
}

// Neither PixiJS nor Phaser reads these encodings from KTX 2.
function canDraw({ gl, features }: Device, encoding: string, file: string): boolean {
  if (!isGPUTexture(file)) return true;
  const needs = gpuEncodings.get(encoding);
  if (!needs || file.endsWith(".ktx2")) return false;
  return Boolean(gl?.getExtension(needs.webGL) ?? features?.has(needs.webGPU));
}
