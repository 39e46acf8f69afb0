export { addFont } from "../phaser/font.js";
export { loadAtlas } from "../phaser/loader.js";
export { hotReload } from "./adapter.js";
