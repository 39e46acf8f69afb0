import type { Message, Problem } from "../live/message.js";
import { repointedNotice } from "../live/notices.js";

export type Log = (level: "info" | "warn" | "error", text: string) => void;

/** Logs each of a daemon's errors and warnings when it arises, and again only after it has cleared. */
export class News {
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
