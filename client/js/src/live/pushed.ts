/** More than one message's patches can be. Any that are dropped can still be fetched. */
const keptBytes = 1 << 20;
const lineFeed = 10;

/** The latest patches that the daemon sent ahead of its messages. A request for one would take a frame's time. */
export class Pushed {
  readonly #blobs = new Map<string, Blob>();
  #bytes = 0;

  /** Takes a binary message: a path, a line feed and a PNG. */
  add(message: ArrayBuffer): void {
    const bytes = new Uint8Array(message);
    const end = bytes.indexOf(lineFeed);
    const path = new TextDecoder().decode(bytes.subarray(0, end));
    if (end < 0 || this.#blobs.has(path)) return;
    const blob = new Blob([bytes.subarray(end + 1)], { type: "image/png" });
    this.#blobs.set(path, blob);
    this.#bytes += blob.size;
    for (const [oldest, { size }] of this.#blobs) {
      if (this.#bytes <= keptBytes) break;
      this.#blobs.delete(oldest);
      this.#bytes -= size;
    }
  }

  get(path: string): Blob | undefined {
    return this.#blobs.get(path);
  }
}
