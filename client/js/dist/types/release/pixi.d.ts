export { configureAssets } from "../pixi/loader.js";
export { hotReload } from "./adapter.js";
