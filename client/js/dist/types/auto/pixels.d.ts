import type { Size } from "../manifest.js";
export interface Pixels extends Size {
    /** Four bytes each: red, green, blue and straight alpha. */
    data: Uint32Array<ArrayBuffer>;
}
export declare function decode(file: Blob): Promise<Pixels>;
/** Returns a PNG file. */
export declare function encode({ width, height, data }: Pixels): Promise<Blob>;
