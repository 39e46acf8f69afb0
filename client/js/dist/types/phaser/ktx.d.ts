import type { Size } from "../manifest.js";
/** A compressed page, as Phaser's own loader hands it to a texture. */
export interface CompressedPage extends Size {
    compressed: true;
    format: string;
    internalFormat: number;
    generateMipmap: false;
    mipmaps: (Size & {
        data: Uint8Array;
    })[];
    /** Marks a page whose first row is its top one. */
    topDown: true;
}
/** Reads a little-endian KTX 1 file of 4x4 blocks of 16 bytes, which is what packrat writes. */
export declare function parseKTX(buffer: ArrayBuffer, file: string): CompressedPage;
