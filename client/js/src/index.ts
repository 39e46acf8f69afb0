export { Atlas, loadAtlas, type AtlasChange, type DrawOptions, type LoadOptions, type UV } from "./atlas.js";
export { hotReload } from "./live/canvas.js";
export { Daemon, type DaemonEvent } from "./live/daemon.js";
export type { Failure, Hello, Message, Patch, Removal, Revision, Sheet, Update, Variant } from "./live/message.js";
export type { HotReload, HotReloadOptions } from "./live/session.js";
export type { Animation, Frame, Manifest, Page, Point, Rect, Size } from "./manifest.js";
export type { Picture } from "./picture.js";
export { frameDurations } from "./timing.js";
