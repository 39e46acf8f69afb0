import { Camera } from "./camera.js";
import { element, fill, find, onChoice, prepare } from "./dom.js";
import { listen } from "./gestures.js";
import { union } from "./pixels.js";
import type { Store } from "./store.js";
import { reference, versionsOf, type Sample, type Version } from "./versions.js";

/** The dialog that flips between versions of the selected frame, each in the same place at the same zoom. */
export class Comparison {
  readonly #store: Store;
  readonly #dialog = find("#comparison", HTMLDialogElement);
  readonly #canvas = find("#compare-art", HTMLCanvasElement);
  #versions: Version[] = [];
  /** By version: its picture, or the words that stand for it. */
  #samples = new Map<string, Sample | string>();
  /** What `#samples` were made from. */
  #stamp = "";
  /** The version that a flip trades with the source. */
  #other: string | undefined;
  #flipped = false;
  readonly #camera = new Camera();
  /** Until the user moves the view, it fits the two versions. */
  #fitting = true;

  constructor(store: Store) {
    this.#store = store;
    find("#compare").onclick = () => {
      if (!store.selected) return;
      this.#other = undefined;
      this.#flipped = this.#fitting = true;
      this.#stamp = "";
      this.#dialog.showModal();
      this.#canvas.focus();
      this.#refresh();
    };
    onChoice(find("#versions"), (id) => {
      this.#flipped = id !== reference;
      if (this.#flipped) this.#other = id;
      this.#canvas.focus();
      this.#render();
    });
    this.#listen();
    store.watch(["art", "selection", "project", "change", "listing"], this.#refresh.bind(this));
    new ResizeObserver(this.#render.bind(this)).observe(this.#canvas);
  }

  #listen(): void {
    const camera = this.#camera;
    const flip = () => {
      this.#flipped = !this.#flipped;
      this.#render();
    };
    const moving =
      <Args extends unknown[]>(move: (...args: Args) => void) =>
      (...args: Args) => {
        move(...args);
        this.#fitting = false;
        this.#render();
      };
    const step = moving(camera.step.bind(camera));
    listen(this.#canvas, {
      pan: moving(camera.pan.bind(camera)),
      pinch: moving(camera.zoomBy.bind(camera)),
      notch: step,
      tap: flip,
    });
    const keys: Partial<Record<string, () => void>> = {
      " ": flip,
      Enter: flip,
      "+": step.bind(this, 1),
      "=": step.bind(this, 1),
      "-": step.bind(this, -1),
    };
    this.#canvas.onkeydown = (event) => {
      const action = event.ctrlKey || event.metaKey ? undefined : keys[event.key];
      if (action) event.preventDefault();
      action?.();
    };
  }

  #refresh(): void {
    const store = this.#store;
    const frame = store.selected;
    const page = frame && store.atlas.pages[frame.page];
    if (!this.#dialog.open || !page) return;
    const files = store.inspector.origins(store.name)?.outputs;
    const stamp = JSON.stringify([store.name, frame.key, store.art?.revision?.revision, store.change()?.after, store.published, store.report()?.encodings, files]);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    if (find("#comparison h2 span").textContent !== frame.key) this.#fitting = true;
    this.#samples = new Map();
    this.#versions = versionsOf(store, frame, page);
    find("#comparison h2 span").textContent = frame.key;
    this.#render();
  }

  #sample(version: Version): Sample | string {
    const samples = this.#samples;
    const known = samples.get(version.id);
    if (known) return known;
    const settle = (result: Sample | string) => {
      samples.set(version.id, result);
      this.#render();
    };
    samples.set(version.id, "Loading…");
    version.load().then(settle, (error: unknown) => {
      settle(`${version.label} cannot be shown: ${(error as Error).message}`);
    });
    return "Loading…";
  }

  #render(): void {
    const source = this.#versions.find(({ id }) => id === reference);
    if (!this.#dialog.open || !source) return;
    const others = this.#versions.filter((version) => version !== source);
    const other = others.find(({ id }) => id === this.#other) ?? others[0] ?? source;
    const shown = this.#flipped ? other : source;
    const buttons = this.#versions.map((version) => {
      const button = element("button", "", element("b", "", version.label), element("small", "", version.note));
      button.dataset.key = version.id;
      button.ariaPressed = String(version === shown);
      return button;
    });
    fill(find("#versions"), buttons);

    const boxes = [source, other].map((version) => this.#sample(version)).flatMap((one) => (typeof one === "string" ? [] : one.box));
    const sample = this.#sample(shown);
    const ctx = prepare(this.#canvas);
    find("#compare-caption").textContent = typeof sample === "string" ? sample : sample.caption;
    if (typeof sample === "string") return;

    const camera = this.#camera;
    const { x: left, y: top, ...size } = union(boxes.length > 0 ? boxes : [sample.box]);
    camera.view = { width: ctx.canvas.width, height: ctx.canvas.height };
    if (this.#fitting) camera.fit({ x: 0, y: 0, ...size }, 12 * devicePixelRatio);
    camera.confine(size);
    const { x, y, width, height } = camera.toCanvas({ ...sample.box, x: sample.box.x - left, y: sample.box.y - top });
    ctx.imageSmoothingEnabled = camera.zoom < 1;
    ctx.drawImage(sample.picture, x, y, width, height);
  }
}
