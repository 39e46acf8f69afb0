import type { Game, GameObject, Texture, TextureFrame } from "./engine.js";

/** What game objects copy from a frame when it is set. */
export interface Look {
  width: number;
  height: number;
  originX: number;
  originY: number;
}

export function lookOf({ realWidth, realHeight, customPivot, pivotX, pivotY }: TextureFrame): Look {
  return {
    width: realWidth,
    height: realHeight,
    originX: customPivot ? pivotX : 0.5,
    originY: customPivot ? pivotY : 0.5,
  };
}

/** Returns the objects of every scene, sleeping ones too, with those inside containers and layers. */
export function gameObjects(game: Game): Set<GameObject> {
  const objects = new Set<GameObject>();
  for (const { sys } of game.scene.scenes) {
    for (const object of [...(sys.displayList?.list ?? []), ...(sys.updateList?.getActive?.() ?? [])])
      objects.add(object);
  }
  // A Set's loop also visits what is added during it.
  for (const { list } of objects) if (Array.isArray(list)) for (const child of list) objects.add(child);
  return objects;
}

/**
 * Updates what an object cached from its frame, but nothing that the game has set since. `looks`
 * says how the texture's frames were before, and is empty when only pixels changed.
 */
export function refreshObject(object: GameObject, texture: Texture, looks: ReadonlyMap<TextureFrame, Look>): void {
  const frame = object.displayFrame ?? object.frame;
  if (frame?.texture !== texture) return;
  if (object.updateTileTexture) {
    // A TileSprite draws from its own copy of the pixels.
    object.dirty = true;
    if (object.displayFrame && texture.has(frame.name)) object.setFrame?.(frame.name);
    else object.updateTileTexture();
    return;
  }

  const was = looks.get(frame);
  if (!was) return;
  if (object.setSlices) {
    const { width, height, leftWidth, rightWidth, topHeight, bottomHeight } = object;
    object.setSlices(width, height, leftWidth, rightWidth, topHeight, bottomHeight);
    return;
  }
  const now = lookOf(frame);
  const differs = (...fields: (keyof Look)[]) => fields.some((field) => was[field] !== now[field]);
  const copied = (...fields: (keyof Look)[]) => fields.every((field) => object[field] === was[field]);
  if (differs("width", "height") && copied("width", "height")) {
    object.setSizeToFrame?.();
    object.updateDisplayOrigin?.();
  }
  if (differs("originX", "originY") && copied("originX", "originY")) object.setOrigin?.(now.originX, now.originY);
  if (object.isCropped) frame.updateCropUVs(object._crop, object.flipX, object.flipY);
  object.updateUVs?.();
}
