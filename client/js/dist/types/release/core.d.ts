export { Atlas, loadAtlas } from "../atlas.js";
export { hotReload } from "./adapter.js";
