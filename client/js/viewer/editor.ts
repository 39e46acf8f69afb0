import type { Edges, Frame, Point, Size } from "../src/index.js";
import type { Canvas } from "../src/picture.js";
import { find, prepare } from "./dom.js";
import { cursorFor, depth, drawGuides, drawPivot, drawStretched, nearestGuide, pivotAt, pivotFraction, withEdge, type Side } from "./guides.js";
import { around, cutOut, drawPlaced, placeBox, union, type Placing } from "./pixels.js";
import type { Player } from "./player.js";
import { sides, spriteRule, type Draft } from "./rule.js";
import type { Store } from "./store.js";

const modes = ["pivot", "nine-slice"] as const;
const axes = ["x", "y"] as const;
const mostStretch = 4;

const input = (name: string) => find(`#edit-${name}`, HTMLInputElement);

/** The dialog in which a pivot or nine-slice guides are dragged. Its only product is the text of a rule. */
export class Editor {
  readonly #store: Store;
  readonly #player: Player;
  readonly #dialog = find("#editor", HTMLDialogElement);
  readonly #canvas = find("#edit-art", HTMLCanvasElement);
  readonly #preview = find("#edit-preview", HTMLCanvasElement);
  #mode: (typeof modes)[number] = "pivot";
  /** The frame under edit. */
  #subject: { atlas: string | undefined; key: string; animation: string | undefined } | undefined;
  #draft: Draft = {};
  #pictures = new Map<string, Canvas>();
  #placing: Placing = { x: 0, y: 0, zoom: 1 };

  constructor(store: Store, player: Player) {
    this.#store = store;
    this.#player = player;
    find("#edit").onclick = this.#open.bind(this);
    find("#copy").onclick = () => void this.#copy();
    find("#edit-reset").onclick = () => {
      this.#draft = {};
      this.#render();
    };
    for (const mode of modes) {
      find(`#mode-${mode}`).onclick = () => {
        this.#mode = mode;
        this.#render();
      };
    }
    this.#dialog.onclose = () => {
      store.editing = false;
      player.stop(this.#preview);
      this.#pictures.clear();
    };
    this.#listenToFields();
    this.#listenToPointer();
    store.watch(["art"], () => {
      this.#pictures.clear();
    });
    store.watch(["art", "listing", "settings"], this.#render.bind(this));
    new ResizeObserver(this.#render.bind(this)).observe(this.#canvas);
  }

  #open(): void {
    const { selected, selectedAnimation, name } = this.#store;
    if (!selected) return;
    if (this.#subject?.key !== selected.key || this.#subject.atlas !== name) {
      this.#draft = {};
      this.#mode = selected.nineSlice ? "nine-slice" : "pivot";
    }
    this.#subject = { atlas: name, key: selected.key, animation: selectedAnimation?.name };
    this.#store.editing = true;
    this.#dialog.showModal();
    this.#render();
  }

  get #frame(): Frame | undefined {
    const subject = this.#subject;
    return subject && subject.atlas === this.#store.name ? this.#store.atlas.frame(subject.key) : undefined;
  }

  /** Rules count in pixels of the source art. This is the pixels on show for each of those. */
  get #enlargement(): number {
    const { scale, manifest } = this.#store.atlas;
    const mark = /@(\d+(?:\.\d+)?)x(?![\da-z])/.exec(this.#subject?.key ?? "");
    return scale / Number(mark?.[1] ?? manifest.density ?? 1);
  }

  #sizeOf({ source }: Frame): Size {
    const scale = this.#enlargement;
    return { width: Math.round(source.width / scale), height: Math.round(source.height / scale) };
  }

  #pivot(frame: Frame): Point {
    return this.#draft.pivot ?? frame.pivot ?? { x: 0, y: 0 };
  }

  #edges(frame: Frame): Edges {
    const { width, height } = this.#sizeOf(frame);
    const edge = (side: Side, length: number) => (frame.nineSlice ? Math.round(frame.nineSlice[side] / this.#enlargement) : length >> 2);
    return this.#draft.nineSlice ?? { left: edge("left", width), top: edge("top", height), right: edge("right", width), bottom: edge("bottom", height) };
  }

  #picture(frame: Frame): Canvas | undefined {
    const page = this.#store.atlas.pages[frame.page];
    const picture = this.#pictures.get(frame.key) ?? (page && cutOut(page, frame));
    if (picture) this.#pictures.set(frame.key, picture);
    return picture;
  }

  #edit(change: (frame: Frame) => Draft): void {
    const frame = this.#frame;
    if (frame) this.#draft = { ...this.#draft, ...change(frame) };
    this.#render();
  }

  #listenToFields(): void {
    const onNumber = (name: string, change: (frame: Frame, value: number) => Draft) => {
      const field = input(name);
      field.oninput = () => {
        if (Number.isFinite(field.valueAsNumber)) this.#edit((frame) => change(frame, field.valueAsNumber));
      };
      field.onblur = this.#render.bind(this);
    };
    for (const axis of axes) onNumber(axis, (frame, value) => ({ pivot: { ...this.#pivot(frame), [axis]: pivotFraction(value) } }));
    for (const side of sides) onNumber(side, (frame, value) => ({ nineSlice: withEdge(this.#edges(frame), side, value, this.#sizeOf(frame)) }));
    for (const name of ["wide", "tall", "all"]) input(name).oninput = this.#render.bind(this);
  }

  #listenToPointer(): void {
    const canvas = this.#canvas;
    let held: Side | undefined;
    const follow = (event: PointerEvent) => {
      const frame = this.#frame;
      if (!frame) return;
      const { x, y, zoom } = this.#placing;
      const point = { x: (event.offsetX * devicePixelRatio - x) / zoom, y: (event.offsetY * devicePixelRatio - y) / zoom };
      const [size, edges] = [this.#sizeOf(frame), this.#edges(frame)];
      const dragging = canvas.hasPointerCapture(event.pointerId);
      const side = (dragging ? held : undefined) ?? nearestGuide(point, edges, size);
      held = side;
      canvas.style.cursor = this.#mode === "pivot" ? "crosshair" : cursorFor(side);
      if (!dragging) return;
      this.#edit(() => (this.#mode === "pivot" ? { pivot: pivotAt(point, size) } : { nineSlice: withEdge(edges, side, depth(point, side, size), size) }));
    };
    canvas.onpointermove = follow;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      held = undefined;
      follow(event);
    };
  }

  async #copy(): Promise<void> {
    const rule = find("#rule");
    try {
      await navigator.clipboard.writeText(rule.textContent);
      find("#copy").textContent = "Copied";
    } catch {
      // A page that comes over plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(rule);
      find("#copy").textContent = "Selected: copy it now";
    }
  }

  #render(): void {
    if (!this.#dialog.open) return;
    const frame = this.#frame;
    const picture = frame && this.#picture(frame);
    // A frame that is gone may be in the middle of a save, so the dialog waits for it.
    if (!frame || !picture) return;
    this.#showFields(frame);
    this.#showRule(frame);

    const [size, pivot, edges] = [this.#sizeOf(frame), this.#pivot(frame), this.#edges(frame)];
    const box = around(size, undefined);
    const ctx = prepare(this.#canvas);
    const placing = placeBox(ctx, box, 20);
    this.#placing = placing;
    drawPlaced(ctx, picture, box, placing);
    this.#player.stop(this.#preview);
    if (this.#mode === "pivot") {
      drawPivot(ctx, { x: placing.x + pivot.x * size.width * placing.zoom, y: placing.y + pivot.y * size.height * placing.zoom }, 6);
      this.#previewPivot(frame);
    } else {
      drawGuides(ctx, edges, size, placing);
      this.#previewPanel(picture, edges);
    }
  }

  #showFields(frame: Frame): void {
    find("#editor h2 span").textContent = frame.key;
    for (const mode of modes) {
      find(`#mode-${mode}`).ariaPressed = String(mode === this.#mode);
      find(`#fields-${mode}`).hidden = mode !== this.#mode;
    }
    const values = { ...this.#pivot(frame), ...this.#edges(frame) };
    for (const name of [...axes, ...sides]) {
      if (input(name) !== document.activeElement) input(name).value = String(values[name]);
    }
    find("#edit-scope").hidden = this.#subject?.animation === undefined;
    find("#edit-scope span").textContent = `Every frame of ${this.#subject?.animation ?? ""}`;
  }

  /** The keys that the rule is for. */
  #scope(frame: Frame): string[] {
    const animation = this.#store.atlas.animation(this.#subject?.animation ?? "");
    return animation && input("all").checked ? animation.frames : [frame.key];
  }

  #showRule(frame: Frame): void {
    const { inspector, name = "" } = this.#store;
    const origins = inspector.origins(name);
    const files = this.#scope(frame).flatMap((key) => origins?.sources.get(key) ?? []);
    const shown = this.#mode === "pivot" ? { pivot: this.#pivot(frame) } : { nineSlice: this.#edges(frame) };
    const text = origins && files.length > 0 ? spriteRule(files, origins.root, { ...this.#draft, ...shown }) : "";
    find("#rule-help").textContent = `Paste this into packrat.toml, after the other rules of the [[atlas]] that builds ${name}.`;
    find("#copy", HTMLButtonElement).disabled = text === "";
    if (find("#rule").textContent === text) return;
    find("#rule").textContent = text;
    find("#copy").textContent = "Copy the rule";
  }

  /** Plays the animation about a point that stays put, as a game would. */
  #previewPivot(frame: Frame): void {
    const { atlas } = this.#store;
    const animation = atlas.animation(this.#subject?.animation ?? "") ?? { name: "", frames: [frame.key] };
    const scope = new Set(this.#scope(frame));
    const boxOf = (one: Frame) => around(one.source, scope.has(one.key) ? this.#pivot(frame) : one.pivot);
    const reach = union(animation.frames.flatMap((key) => atlas.frame(key) ?? []).map(boxOf));
    const width = Math.max(-reach.x, reach.x + reach.width, frame.source.width);
    const height = Math.max(-reach.y, reach.y + reach.height, frame.source.height);
    this.#player.run(this.#preview, animation, (key) => {
      const shown = atlas.frame(key);
      const picture = shown && this.#picture(shown);
      if (!picture) return;
      const ctx = prepare(this.#preview);
      const placing = placeBox(ctx, { x: -width, y: -height, width: 2 * width, height: 2 * height }, 4);
      drawPlaced(ctx, picture, boxOf(shown), placing);
      drawPivot(ctx, placing, 3);
    });
  }

  #previewPanel(picture: Canvas, edges: Edges): void {
    const scaled = { ...edges };
    for (const side of sides) scaled[side] = Math.round(edges[side] * this.#enlargement);
    const size = { width: Math.round(picture.width * input("wide").valueAsNumber), height: Math.round(picture.height * input("tall").valueAsNumber) };
    const ctx = prepare(this.#preview);
    // The zoom suits the largest stretch, so that the corners are seen to keep their size.
    const largest = { x: 0, y: 0, width: mostStretch * picture.width, height: mostStretch * picture.height };
    const { zoom } = placeBox(ctx, largest, 8);
    const corner = { x: Math.round((ctx.canvas.width - size.width * zoom) / 2), y: Math.round((ctx.canvas.height - size.height * zoom) / 2) };
    drawStretched(ctx, picture, scaled, size, { ...corner, zoom });
  }
}
