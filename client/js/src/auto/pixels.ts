// Reads and writes pictures exactly. A 2D canvas would round translucent colours, and lose those under transparency.
import type { Size } from "../manifest.js";

export interface Pixels extends Size {
  /** Four bytes each: red, green, blue and straight alpha. */
  data: Uint32Array<ArrayBuffer>;
}

let reader: WebGLRenderingContext | null | undefined;

export async function decode(file: Blob): Promise<Pixels> {
  const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  if (!reader || reader.isContextLost()) reader = new OffscreenCanvas(1, 1).getContext("webgl");
  const gl = reader;
  if (!gl) throw new Error("this browser has no WebGL");
  const { width, height } = bitmap;
  const data = new Uint32Array(width * height);
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data.buffer));
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  bitmap.close();
  if (gl.getError() !== gl.NO_ERROR) throw new Error("WebGL cannot read a page of this size");
  return { width, height, data };
}

/** Returns a PNG file. */
export async function encode({ width, height, data }: Pixels): Promise<Blob> {
  // Each row starts with a zero, for "no filter".
  const rows = new Uint8Array((4 * width + 1) * height);
  for (let y = 0; y < height; y++) rows.set(new Uint8Array(data.buffer, 4 * width * y, 4 * width), (4 * width + 1) * y + 1);
  const deflated = new Response(new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate")));
  const signature = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
  const header = Uint8Array.of(...bigEndian(width), ...bigEndian(height), 8, 6, 0, 0, 0);
  const chunks = [chunk("IHDR", header), chunk("IDAT", new Uint8Array(await deflated.arrayBuffer())), chunk("IEND", new Uint8Array())];
  return new Blob([signature, ...chunks.flat()], { type: "image/png" });
}

type Bytes = Uint8Array<ArrayBuffer>;

function chunk(name: string, content: Bytes): Bytes[] {
  const type = new TextEncoder().encode(name);
  return [bigEndian(content.length), type, content, bigEndian(crc(type, content))];
}

function bigEndian(value: number): Bytes {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

const crcTable = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc(...parts: Bytes[]): number {
  let sum = ~0;
  for (const part of parts) for (const byte of part) sum = (crcTable[(sum ^ byte) & 255] ?? 0) ^ (sum >>> 8);
  return ~sum;
}
