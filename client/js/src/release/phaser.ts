export { loadAtlas } from "../phaser/loader.js";
export { hotReload } from "./adapter.js";
