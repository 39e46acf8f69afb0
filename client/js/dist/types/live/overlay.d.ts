import type { Notice } from "./notices.js";
/** A panel of notices over the page. The game keeps running, and keeps its focus, behind it. */
export declare class Overlay {
    #private;
    /** Shows `notices`, or nothing if there are none. A dismissed panel returns when they change. */
    show(notices: readonly Notice[]): void;
}
