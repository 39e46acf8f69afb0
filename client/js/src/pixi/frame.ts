import type { SpritesheetFrameData, Texture, TextureSource } from "pixi.js";
import { uprightSize, type Frame, type Point, type Rect } from "../manifest.js";

/** What sprites copy from a texture when they are made. */
export interface Look {
  width: number;
  height: number;
  anchor: Point | undefined;
  borders: Frame["nineSlice"];
}

export function lookOf({ orig, defaultAnchor, defaultBorders }: Texture): Look {
  return { width: orig.width, height: orig.height, anchor: defaultAnchor, borders: defaultBorders };
}

/** Returns text that differs whenever a texture would draw another quad. */
export function geometryOf({ source, uvs, orig, trim, defaultAnchor, defaultBorders }: Texture): string {
  const box = trim as Rect | undefined;
  const edges = defaultBorders && [
    defaultBorders.left,
    defaultBorders.top,
    defaultBorders.right,
    defaultBorders.bottom,
  ];
  const quad = [source.uid, uvs.x0, uvs.y0, uvs.x2, uvs.y2, orig.width, orig.height];
  return [quad, box?.x, box?.y, box?.width, box?.height, defaultAnchor?.x, defaultAnchor?.y, edges].join();
}

/** Returns a rectangle of pixels in the units of a source. */
export function pageRect({ x, y, width, height }: Rect, { resolution: k }: TextureSource): Rect {
  return { x: x / k, y: y / k, width: width / k, height: height / k };
}

/** Makes a texture show `frame`, as a Spritesheet would have made it. */
export function place(texture: Texture, frame: Frame, source: TextureSource): void {
  const box = (rect: Rect) => pageRect(rect, source);
  Object.assign(texture.frame, box(frame.frame));
  Object.assign(texture, {
    noFrame: false,
    orig: Object.assign(texture.frame.clone(), box({ x: 0, y: 0, ...frame.source })),
    trim: frame.trimmed ? Object.assign(texture.frame.clone(), box({ ...frame.offset, ...uprightSize(frame) })) : null,
    rotate: frame.rotated ? 2 : 0,
    defaultAnchor: frame.pivot,
    defaultBorders: borders(frame, source.resolution),
  });
  if (texture.source !== source) texture.source = source;
}

/** Makes a texture show nothing, at the size it had. */
export function blank(texture: Texture, source: TextureSource): void {
  Object.assign(texture.frame, { x: 0, y: 0, width: 1, height: 1 });
  Object.assign(texture, { trim: null, rotate: 0, source });
  texture.update();
}

/** Returns a frame's entry in a sheet's `data`. */
export function frameData(frame: Frame, scale: number): SpritesheetFrameData {
  const { width: w, height: h } = uprightSize(frame);
  return {
    frame: { x: frame.frame.x, y: frame.frame.y, w, h },
    rotated: frame.rotated,
    trimmed: frame.trimmed,
    spriteSourceSize: { ...frame.offset, w, h },
    sourceSize: { w: frame.source.width, h: frame.source.height },
    ...(frame.pivot && { anchor: frame.pivot }),
    ...(frame.nineSlice && { borders: borders(frame, scale) }),
    ...(frame.padding && { padding: frame.padding }),
    ...(frame.slices && { slices: frame.slices }),
    ...(frame.points && { points: frame.points }),
  };
}

function borders({ nineSlice: n }: Frame, scale: number): Frame["nineSlice"] {
  return n && { left: n.left / scale, top: n.top / scale, right: n.right / scale, bottom: n.bottom / scale };
}
