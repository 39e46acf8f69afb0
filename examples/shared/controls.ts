/** What the player is holding down. */
export type Controls = Record<"left" | "right" | "jump", boolean>;

const keys: Partial<Record<string, keyof Controls>> = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "jump",
  KeyW: "jump",
  Space: "jump",
};

/** Follows the keyboard, and touches: the left and right thirds of the window run, and the middle jumps. */
export function listen(): Controls {
  const controls: Controls = { left: false, right: false, jump: false };
  const held = new Map<string | number, keyof Controls>();
  const set = (source: string | number, action?: keyof Controls) => {
    if (action) held.set(source, action);
    else held.delete(source);
    for (const name of ["left", "right", "jump"] as const) controls[name] = [...held.values()].includes(name);
  };

  addEventListener("keydown", (event) => {
    if (!keys[event.code] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    set(event.code, keys[event.code]);
  });
  addEventListener("keyup", ({ code }) => {
    set(code);
  });
  addEventListener("pointerdown", ({ pointerType, pointerId, clientX }) => {
    if (pointerType === "touch") set(pointerId, (["left", "jump", "right"] as const)[Math.floor((3 * clientX) / innerWidth)]);
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => {
      set(pointerId);
    });
  }
  // A key let go in the paint program sends no keyup here.
  addEventListener("blur", () => {
    for (const source of held.keys()) set(source);
  });
  return controls;
}
