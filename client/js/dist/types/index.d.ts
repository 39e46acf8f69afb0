export { Atlas, loadAtlas, type AtlasChange, type DrawOptions, type LoadOptions, type TextOptions, type UV } from "./atlas.js";
export { hotReload } from "./live/canvas.js";
export type { FileChange } from "./live/files.js";
export type { HotReload, HotReloadOptions } from "./live/session.js";
export type { Animation, Edges, Font, Frame, Glyph, Manifest, Page, Point, Rect, Size } from "./manifest.js";
export type { Picture } from "./picture.js";
