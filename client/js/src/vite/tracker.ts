import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { resolvePath } from "../live/address.js";
import type { Hello, Message } from "../live/message.js";
import { running, type Project } from "./cli.js";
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

  /** `url` is where the project's daemon is now. */
  static async start(project: Project, url: string, log: Log): Promise<Tracker> {
    const hello = await fetch(resolvePath(new URL(url), "/status"))
      .then((response) => response.json() as Promise<Hello>)
      .catch(() => undefined);
    const tracker = new Tracker(url, hello?.project);
    void tracker.#follow(project, log);
    return tracker;
  }

  private constructor(url: string, id: string | undefined) {
    this.url = url;
    this.id = id;
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #follow(project: Project, log: Log): Promise<void> {
    const news = new News(log);
    const { signal } = this.#stopping;
    const stopped = () => signal.aborted;
    let url: string | undefined = this.url;
    let away = false;
    while (!stopped()) {
      if (url !== undefined) {
        this.#moveTo(url);
        for await (const message of messages(url, this.id, signal)) {
          if (away) log("info", `the daemon is back at ${url}`);
          away = false;
          news.hear(message);
        }
      }
      if (!away && !stopped()) log("warn", "the daemon stopped; run `packrat serve` or restart Vite to get hot reload back");
      away = true;
      await sleep(retryPause, undefined, { ref: false });
      url = stopped() ? undefined : await running(project).catch(() => undefined);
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
