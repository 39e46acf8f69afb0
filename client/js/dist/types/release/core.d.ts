export { Atlas, loadAtlas } from "../atlas.js";
export { Daemon } from "../live/daemon.js";
export { frameDurations } from "../timing.js";
export { hotReload } from "./adapter.js";
