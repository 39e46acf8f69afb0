import { type Origin } from "./origins.js";
/** Returns the files that the browser itself may be showing: in an image that can be seen, or by any style. */
export declare function shownByDocument(): Set<Origin>;
