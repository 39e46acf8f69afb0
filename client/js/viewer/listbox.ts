import { element } from "./dom.js";

export interface ListboxOptions<Item> {
  /** The length of one item along the list, in CSS pixels. */
  pitch: number;
  render(item: Item): HTMLElement;
  choose(item: Item): void;
}

const spareItems = 2;

/** A list that holds elements only for the items in sight, so that its length costs nothing. */
export class Listbox<Item> {
  readonly #box: HTMLElement;
  readonly #track = element("div", "track");
  readonly #options: ListboxOptions<Item>;
  readonly #horizontal: boolean;
  readonly #rows = new Map<number, HTMLElement>();
  #items: readonly Item[] = [];
  #selected = -1;

  constructor(box: HTMLElement, options: ListboxOptions<Item>) {
    this.#box = box;
    this.#options = options;
    this.#horizontal = box.getAttribute("aria-orientation") === "horizontal";
    box.append(this.#track);
    box.style.setProperty("--pitch", `${String(options.pitch)}px`);
    box.onscroll = this.#populate.bind(this);
    box.onkeydown = this.#press.bind(this);
    new ResizeObserver(this.#populate.bind(this)).observe(box);
    if (this.#horizontal) {
      box.onwheel = ({ deltaX, deltaY }) => {
        if (deltaX === 0) box.scrollLeft += deltaY;
      };
    }
  }

  /** Draws the list afresh. */
  show(items: readonly Item[]): void {
    this.#items = items;
    this.#rows.clear();
    this.#track.replaceChildren();
    this.#track.style.setProperty("--length", String(items.length));
    this.#populate();
  }

  /** Marks an item as selected, and scrolls to it if `reveal` is set. */
  select(item: Item | undefined, reveal: boolean): void {
    this.#selected = item === undefined ? -1 : this.#items.indexOf(item);
    if (reveal && this.#selected >= 0) {
      const { pitch } = this.#options;
      const { start, length } = this.#window;
      this.scrollTo(Math.min(Math.max(start, (this.#selected + 1) * pitch - length), this.#selected * pitch));
    }
    this.#populate();
  }

  scrollTo(position: number): void {
    this.#box[this.#horizontal ? "scrollLeft" : "scrollTop"] = position;
  }

  get #window(): { start: number; length: number } {
    const box = this.#box;
    return this.#horizontal ? { start: box.scrollLeft, length: box.clientWidth } : { start: box.scrollTop, length: box.clientHeight };
  }

  #populate(): void {
    const { pitch } = this.#options;
    const { start, length } = this.#window;
    const first = Math.max(Math.floor(start / pitch) - spareItems, 0);
    const end = Math.ceil((start + length) / pitch) + spareItems;
    for (const [i, row] of this.#rows) {
      if (i >= first && i < end) continue;
      row.remove();
      this.#rows.delete(i);
    }
    for (const [n, item] of this.#items.slice(first, end).entries()) {
      const row = this.#rows.get(first + n) ?? this.#add(item, first + n);
      row.ariaSelected = String(first + n === this.#selected);
    }
    this.#box.setAttribute("aria-activedescendant", this.#rows.get(this.#selected)?.id ?? "");
  }

  #add(item: Item, index: number): HTMLElement {
    const row = this.#options.render(item);
    row.id = `${this.#box.id}-${String(index)}`;
    row.role = "option";
    row.ariaPosInSet = String(index + 1);
    row.ariaSetSize = String(this.#items.length);
    row.style.setProperty("--index", String(index));
    row.onclick = () => {
      this.#options.choose(item);
    };
    this.#track.insertBefore(row, this.#rows.get(index + 1) ?? null);
    this.#rows.set(index, row);
    return row;
  }

  #press(event: KeyboardEvent): void {
    const at = this.#selected;
    const page = Math.max(Math.floor(this.#window.length / this.#options.pitch), 1);
    const [back, on] = this.#horizontal ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const moves = { [back]: at - 1, [on]: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: Infinity };
    const to = moves[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const item = this.#items[Math.max(Math.min(to, this.#items.length - 1), 0)];
    if (item !== undefined) this.#options.choose(item);
  }
}
