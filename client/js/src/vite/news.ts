import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { setTimeout as sleep } from "node:timers/promises";
import { resolvePath } from "../live/address.js";
import type { Message, Problem } from "../live/message.js";
import { repointedNotice } from "../live/notices.js";

export type Log = (level: "info" | "warn" | "error", text: string) => void;

const retryPause = 1000;

/** Logs each of a daemon's errors and warnings when it arises, and again only after it has cleared. */
class News {
  readonly #log: Log;
  /** The texts that stand, by atlas. */
  readonly #standing = { error: new Map<string, string[]>(), warn: new Map<string, string[]>() };

  constructor(log: Log) {
    this.#log = log;
  }

  hear(message: Message): void {
    switch (message.type) {
      case "hello":
        this.#replaceAll("warn", message.atlases.flatMap(({ atlas, warnings = [] }) => warnings.map((w) => ({ ...w, atlas }))));
        this.#replaceAll("error", message.errors);
        break;
      case "atlas":
        this.#replace("error", message.atlas, []);
        this.#replace("warn", message.atlas, (message.warnings ?? []).map(describe));
        if (message.repointed?.length) {
          const { place, message: text } = repointedNotice(message.atlas, message.repointed);
          this.#log("warn", `${place}: ${text}`);
        }
        break;
      case "error":
        this.#replace("error", message.atlas, [...(this.#standing.error.get(message.atlas) ?? []), describe(message)]);
        break;
      case "removed":
        this.#replace("error", message.atlas, []);
        this.#replace("warn", message.atlas, []);
        break;
    }
  }

  #replaceAll(level: "warn" | "error", problems: (Problem & { atlas: string })[]): void {
    for (const atlas of new Set([...this.#standing[level].keys(), ...problems.map(({ atlas }) => atlas)])) {
      this.#replace(level, atlas, problems.filter((problem) => problem.atlas === atlas).map(describe));
    }
  }

  // Two atlases that share a file have the same problem with it, which is worth saying once.
  #replace(level: "warn" | "error", atlas: string, texts: string[]): void {
    const known = new Set([...this.#standing[level].values()].flat());
    this.#standing[level].set(atlas, texts);
    for (const text of new Set(texts)) if (!known.has(text)) this.#log(level, text);
  }
}

function describe({ file, line, message }: Problem): string {
  return file ? `${file}${line ? `:${String(line)}` : ""}: ${message}` : message;
}

/** Logs what the daemon at `url` has to say, whoever started it and through its restarts, until `signal` aborts. */
export async function followNews(url: string, log: Log, signal: AbortSignal): Promise<void> {
  const news = new News(log);
  const stopped = () => signal.aborted;
  let away = false;
  while (!stopped()) {
    for await (const message of messages(resolvePath(new URL(url), "/events"), signal)) {
      if (away) log("info", "the daemon is back");
      away = false;
      news.hear(message);
    }
    if (!away && !stopped()) log("warn", "the daemon stopped; restart Vite to get hot reload back");
    away = true;
    await sleep(retryPause, undefined, { ref: false });
  }
}

/** Yields the messages of one stream. One that is refused or breaks off simply ends. */
async function* messages(url: URL, signal: AbortSignal): AsyncGenerator<Message> {
  try {
    const { body } = await fetch(url, { signal });
    if (!body) return;
    for await (const line of createInterface({ input: Readable.fromWeb(body as ReadableStream) })) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as Message;
    }
  } catch {
    return;
  }
}
