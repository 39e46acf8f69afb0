import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { resolvePath } from "../live/address.js";
import type { Hello, Message } from "../live/message.js";
import type { Keeper } from "./keeper.js";
import { News, type Log } from "./news.js";

const retryPause = 1000;

/** Follows a project's daemon through its restarts, whoever starts it and at whatever address, and logs its news. */
export class Tracker {
  /** Where the daemon is, or last was. */
  url: string;
  /** The project's ID, which is the same at each start. */
  readonly id: string | undefined;
  /** Called when `url` has changed. */
  readonly onMove = new Set<() => void>();
  readonly #stopping = new AbortController();

  static async start(keeper: Keeper, log: Log): Promise<Tracker> {
    const url = await keeper.start();
    const hello = await fetch(resolvePath(new URL(url), "/status"))
      .then((response) => response.json() as Promise<Hello>)
      .catch(() => undefined);
    const tracker = new Tracker(url, hello?.project);
    void tracker.#follow(keeper, log);
    return tracker;
  }

  private constructor(url: string, id: string | undefined) {
    this.url = url;
    this.id = id;
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #follow(keeper: Keeper, log: Log): Promise<void> {
    const news = new News(log);
    const { signal } = this.#stopping;
    const stopped = () => signal.aborted;
    let url: string | undefined = this.url;
    let daemon: "here" | "gone" | "missed" = "here";
    while (!stopped()) {
      if (url !== undefined) {
        this.#moveTo(url);
        for await (const message of messages(url, this.id, signal)) {
          if (daemon !== "here") log("info", `the daemon is back at ${url}`);
          daemon = "here";
          news.hear(message);
        }
      }
      if (daemon === "here") daemon = "gone";
      await sleep(retryPause, undefined, { ref: false });
      url = stopped() ? undefined : await keeper.find().catch(() => undefined);
      if (url !== undefined || daemon === "missed" || stopped()) continue;
      log("warn", "the daemon stopped; run `packrat serve` or restart Vite to get hot reload back");
      daemon = "missed";
    }
  }

  #moveTo(url: string): void {
    if (url === this.url) return;
    this.url = url;
    for (const listener of this.onMove) listener();
  }
}

/** Yields the messages of one stream. One that is refused, as by another project's daemon, or breaks off simply ends. */
async function* messages(address: string, id: string | undefined, signal: AbortSignal): AsyncGenerator<Message> {
  try {
    const url = resolvePath(new URL(address), "/events");
    url.searchParams.set("tool", "");
    if (id !== undefined) url.searchParams.set("project", id);
    const { body } = await fetch(url, { signal });
    if (!body) return;
    for await (const line of createInterface({ input: Readable.fromWeb(body as ReadableStream) })) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as Message;
    }
  } catch {
    return;
  }
}
