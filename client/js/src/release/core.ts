export { Atlas, loadAtlas } from "../atlas.js";
// A bundler drops Daemon unless the game itself uses it.
export { Daemon } from "../live/daemon.js";
export { frameDurations } from "../timing.js";
export { hotReload } from "./adapter.js";
