import type { Frame, Point, Rect } from "../src/index.js";
import { Board, centre } from "./board.js";
import { Camera } from "./camera.js";
import type { Change } from "./change.js";
import { calmMotion, find, prepare } from "./dom.js";
import { listen } from "./gestures.js";
import { Painter } from "./painter.js";
import type { Store } from "./store.js";
import { dotted, number } from "./wording.js";

const arrows: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const margin = 32;
const panStep = 80;
const rippleTime = 900;

/** The canvas that shows the pages, with its zoom, pan and picking. It draws only when something changed. */
export class Stage {
  readonly #store: Store;
  readonly #canvas = find("#pages", HTMLCanvasElement);
  readonly #camera = new Camera();
  readonly #painter: Painter;
  #board: Board;
  /** Until the user moves the view, it keeps fitting the pages as they and the window change. */
  #fitting = true;
  #pointer: Point | undefined;
  #hovered: Frame | undefined;
  #rippled: Change | undefined;
  #rippleStart = -Infinity;
  #drawDue = false;

  constructor(store: Store) {
    this.#store = store;
    this.#painter = new Painter(store);
    this.#board = new Board(store.atlas.manifest);

    let shown = store.atlas;
    store.watch(["art"], () => {
      this.#board = new Board(store.atlas.manifest);
      if (store.atlas !== shown) this.#fitting = true;
      shown = store.atlas;
      if (store.loaded && store.change() !== this.#rippled) this.#rippleStart = performance.now();
      if (store.loaded) this.#rippled = store.change();
      this.#measure();
    });
    store.watch(["reveal"], () => {
      if (store.selected) this.#camera.reveal(this.#board.rect(store.selected));
    });
    store.watch(["settings"], () => {
      this.#painter.restyle();
    });
    store.watch(["art", "listing", "selection", "reveal", "change", "settings"], () => {
      this.#invalidate();
    });
    new ResizeObserver(() => {
      this.#painter.restyle();
      this.#measure();
      this.#draw();
    }).observe(this.#canvas);
    this.#listen();
  }

  fit(): void {
    this.#fitting = true;
    this.#measure();
    this.#invalidate();
  }

  /** Zooms in or out by one step, about the selection if it is in sight. */
  zoom(way: 1 | -1): void {
    const { selected } = this.#store;
    const { view } = this.#camera;
    const at = selected && centre(this.#camera.toCanvas(this.#board.rect(selected)));
    this.#move((camera) => {
      camera.step(way, at && at.x > 0 && at.y > 0 && at.x < view.width && at.y < view.height ? at : undefined);
    });
  }

  actualSize(): void {
    this.#move((camera) => {
      camera.zoomTo(Math.max(devicePixelRatio, 1));
    });
  }

  zoomToSelection(): void {
    const { selected } = this.#store;
    const { width, height } = this.#camera.view;
    if (selected) this.#frame(this.#board.rect(selected), Math.min(width, height) / 5);
  }

  /** Fits the page after or before the one in the middle of the view. */
  turnPage(by: 1 | -1): void {
    const { pages } = this.#board;
    const middle = this.#camera.toBoard(centre({ x: 0, y: 0, ...this.#camera.view }));
    const at = this.#fitting ? undefined : this.#board.locate(middle)?.page;
    const page = pages.at(at === undefined ? Math.min(by, 0) : (at + by) % pages.length);
    if (page) this.#frame(page, margin * devicePixelRatio);
  }

  /** Handles an arrow key, and reports whether it was one. */
  arrow({ key, shiftKey }: KeyboardEvent): boolean {
    const way = arrows[key];
    if (!way) return false;
    const { selected, frames } = this.#store;
    if (shiftKey) {
      this.#move((camera) => {
        camera.pan(-way.x * panStep * devicePixelRatio, -way.y * panStep * devicePixelRatio);
      });
    } else {
      const next = selected ? this.#board.neighbour(frames, selected, way) : frames[0];
      if (next) this.#store.select(next.key);
    }
    return true;
  }

  #listen(): void {
    listen(this.#canvas, {
      pan: (dx, dy) => {
        this.#move((camera) => {
          camera.pan(dx, dy);
        });
      },
      pinch: (factor, at) => {
        this.#move((camera) => {
          camera.zoomBy(factor, at);
        });
      },
      notch: (way, at) => {
        this.#move((camera) => {
          camera.step(way, at);
        });
      },
      tap: (at) => {
        // Clicking again goes on to the next frame with the same pixels.
        const frames = this.#framesAt(at);
        const next = frames.findIndex(({ key }) => key === this.#store.key) + 1;
        this.#store.select(frames[next % frames.length]?.key, { reveal: false });
      },
      doubleTap: (at) => {
        if (this.#framesAt(at).length > 0) this.zoomToSelection();
        else this.fit();
      },
      hover: (at) => {
        this.#pointer = at;
        if (this.#describePointer() !== this.#hovered) this.#invalidate();
      },
    });
    find("#fit").onclick = this.fit.bind(this);
    find("#zoom").onclick = this.actualSize.bind(this);
    find("#zoom-in").onclick = this.zoom.bind(this, 1);
    find("#zoom-out").onclick = this.zoom.bind(this, -1);
  }

  #framesAt(point: Point): Frame[] {
    return this.#board.framesAt(this.#store.atlas.manifest.frames, this.#camera.toBoard(point));
  }

  #frame(rect: Rect, around: number): void {
    this.#move((camera) => {
      camera.fit(rect, around);
    });
  }

  #move(change: (camera: Camera) => void): void {
    change(this.#camera);
    this.#camera.confine(this.#board.bounds);
    this.#fitting = false;
    this.#invalidate();
  }

  #measure(): void {
    const { clientWidth, clientHeight } = this.#canvas;
    const camera = this.#camera;
    camera.view = { width: Math.round(clientWidth * devicePixelRatio), height: Math.round(clientHeight * devicePixelRatio) };
    if (this.#board.pages.length === 0) return;
    if (this.#fitting) camera.fit(this.#board.bounds, margin * devicePixelRatio);
    camera.confine(this.#board.bounds);
  }

  #invalidate(): void {
    if (this.#drawDue) return;
    this.#drawDue = true;
    requestAnimationFrame(() => {
      this.#drawDue = false;
      this.#draw();
    });
  }

  /** Says what is under the pointer, and returns the frame there. */
  #describePointer(): Frame | undefined {
    const at = this.#pointer && this.#board.locate(this.#camera.toBoard(this.#pointer));
    const frame = this.#pointer && this.#framesAt(this.#pointer)[0];
    const label = find("#pointer");
    label.hidden = !at;
    if (at) label.textContent = dotted(frame?.key, `${String(at.x)}, ${String(at.y)}`);
    return frame;
  }

  #draw(): void {
    const camera = this.#camera;
    const ripple = calmMotion.matches ? 1 : (performance.now() - this.#rippleStart) / rippleTime;
    this.#hovered = this.#describePointer();
    this.#painter.paint(prepare(this.#canvas), { board: this.#board, camera, hovered: this.#hovered, ripple });
    find("#zoom").textContent = `${number((100 * camera.zoom) / devicePixelRatio)}%`;
    if (ripple < 1) this.#invalidate();
  }
}
