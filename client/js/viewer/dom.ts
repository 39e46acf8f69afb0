/** Strings become text nodes. Nothing in the viewer parses markup, so no file name can inject any. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** Returns the element of index.html that `selector` names. */
export function find(selector: string): HTMLElement;
export function find<Kind extends HTMLElement>(selector: string, kind: new () => Kind): Kind;
export function find(selector: string, kind = HTMLElement): HTMLElement {
  const node = document.querySelector(selector);
  if (!(node instanceof kind)) throw new Error(`the page has no ${selector}`);
  return node;
}

const filled = new WeakMap<HTMLElement, Node[]>();

/**
 * Replaces an element's children, unless the new ones are equal: selected text stays selected and
 * screen readers stay quiet. Focus passes to the child with the same `data-key`.
 */
export function fill(parent: HTMLElement, children: Node[]): void {
  const before = filled.get(parent);
  if (before?.length === children.length && children.every((child, i) => child.isEqualNode(before[i] ?? null))) return;
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) ? focused.dataset.key : undefined;
  filled.set(parent, children);
  parent.replaceChildren(...children);
  if (key !== undefined) parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

/** Calls `choose` with the `data-key` of whichever descendant is clicked. */
export function onChoice(parent: HTMLElement, choose: (key: string) => void): void {
  parent.addEventListener("click", ({ target }) => {
    const key = (target as Element).closest<HTMLElement>("[data-key]")?.dataset.key;
    if (key !== undefined) choose(key);
  });
}

/** Gives a canvas one pixel for each of the screen's, and returns it cleared. */
export function prepare(
  canvas: HTMLCanvasElement,
  cssWidth = canvas.clientWidth,
  cssHeight = canvas.clientHeight,
): CanvasRenderingContext2D {
  const width = Math.round(cssWidth * devicePixelRatio);
  const height = Math.round(cssHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("the browser has no memory for another canvas");
  ctx.clearRect(0, 0, width, height);
  return ctx;
}

export const calmMotion = matchMedia("(prefers-reduced-motion: reduce)");
