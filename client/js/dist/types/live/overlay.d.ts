import type { Failure } from "./message.js";
/** A panel of build errors over the page. The game keeps running, and keeps its focus, behind it. */
export declare class Overlay {
    #private;
    /** Shows `errors`, or nothing if there are none. A dismissed panel returns when they change. */
    show(errors: readonly Failure[]): void;
}
