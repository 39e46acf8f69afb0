import type { Size } from "../manifest.js";

/** A compressed page, as Phaser's own loader hands it to a texture. */
export interface CompressedPage extends Size {
  compressed: true;
  format: string;
  internalFormat: number;
  generateMipmap: false;
  mipmaps: (Size & { data: Uint8Array })[];
  /** Marks a page whose first row is its top one. */
  topDown: true;
}

const signature = "\xabKTX 11\xbb\r\n\x1a\n\x01\x02\x03\x04";
const offsets = { internalFormat: 28, width: 36, height: 40, levels: 56, keysLength: 60, keys: 64 };

/** Reads a little-endian KTX 1 file of 4x4 blocks of 16 bytes, which is what packrat writes. */
export function parseKTX(buffer: ArrayBuffer, file: string): CompressedPage {
  const damaged = () => new Error(`${file}: not a whole KTX 1 texture; run packrat build again`);
  const view = new DataView(buffer);
  const number = (at: number) => {
    if (at + 4 > buffer.byteLength) throw damaged();
    return view.getUint32(at, true);
  };
  const width = number(offsets.width);
  const height = number(offsets.height);
  if (String.fromCharCode(...new Uint8Array(buffer, 0, signature.length)) !== signature) throw damaged();

  const mipmaps: CompressedPage["mipmaps"] = [];
  let at = offsets.keys + number(offsets.keysLength);
  for (let level = 0; level < Math.max(number(offsets.levels), 1); level++) {
    const size = { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
    const length = 16 * Math.ceil(size.width / 4) * Math.ceil(size.height / 4);
    if (number(at) !== length || at + 4 + length > buffer.byteLength) throw damaged();
    mipmaps.push({ ...size, data: new Uint8Array(buffer, at + 4, length) });
    at += 4 + length;
  }
  const internalFormat = number(offsets.internalFormat);
  return { compressed: true, format: "KTX", internalFormat, generateMipmap: false, width, height, mipmaps, topDown: true };
}
