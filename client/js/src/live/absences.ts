import type { Daemon } from "./daemon.js";
import { fileAt } from "./files.js";
import { absentNotice, type Notice } from "./notices.js";
import { fileName, isCode, isServed, plainPath, watchRequests } from "./requests.js";

const mostRequests = 4000;

/**
 * Finds the files that a game asked for in vain, whoever loaded them. Such a file is in a folder
 * with the name of a group, that group does not have it, and nor does the game's own server.
 */
export class Absences {
  readonly #daemon: Daemon;
  readonly #signal: AbortSignal;
  readonly #seen = new Set<string>();
  readonly #unchecked = new Set<string>();
  /** By URL. */
  readonly #absent = new Map<string, { group: string; path: string }>();
  #anyFailed = false;
  #groups: Promise<string[]> | undefined;
  #checks = Promise.resolve();

  constructor(daemon: Daemon, signal: AbortSignal) {
    this.#daemon = daemon;
    this.#signal = signal;
    watchRequests((request) => {
      // Not every browser tells these.
      const { responseStatus = 0, contentType = "" } = request as { responseStatus?: number; contentType?: string };
      this.noteRequest(request.name, responseStatus >= 400 || contentType.includes("html"));
    }, signal);
    daemon.subscribe(({ type }) => {
      if (type === "hello") this.#groups = undefined;
      for (const url of this.#absent.keys()) this.#unchecked.add(url);
      this.#checkSoon();
    });
  }

  get notices(): Notice[] {
    return [...this.#absent.values()].map(({ group, path }) => absentNotice(group, path));
  }

  /** Reports whether the game lacks a file of a group. */
  concern(group: string): boolean {
    return [...this.#absent.values()].some((file) => file.group === group);
  }

  /** The web page's own requests are seen without this, but not those of a worker. */
  noteRequest(requested: string, failed: boolean): void {
    const url = requested.replace(/[?#].*/, "");
    const isData = /^[^.].*\./.test(fileName(url)) && !isCode(url);
    if (!isData || this.#seen.has(url) || this.#seen.size >= mostRequests) return;
    this.#anyFailed ||= failed;
    this.#seen.add(url);
    this.#unchecked.add(url);
    this.#checkSoon();
  }

  #checkSoon(): void {
    this.#checks = this.#checks.then(() => this.#check()).catch(reportError);
  }

  async #check(): Promise<void> {
    if (!this.#daemon.connected || this.#unchecked.size === 0) return;
    const urls = [...this.#unchecked];
    this.#unchecked.clear();
    // A group with no files is not in hello, and is worth a request only once a load is known to have failed.
    const all = this.#anyFailed ? await (this.#groups ??= this.#daemon.groups()) : [];
    const groups = [...new Set([...all, ...this.#daemon.files.map(({ group }) => group)])];
    for (const url of urls) {
      const path = plainPath(new URL(url).pathname);
      const group = groups.find((name) => path.includes(`/${name}/`));
      if (group !== undefined && !fileAt(url, this.#daemon.files) && (await this.#isLacking(url))) {
        this.#absent.set(url, { group, path: path.slice(path.indexOf(`/${group}/`) + `/${group}/`.length) });
      } else {
        this.#absent.delete(url);
      }
    }
  }

  /** Only the game's own server is asked again, and no answer proves nothing. */
  async #isLacking(url: string): Promise<boolean> {
    if (new URL(url).origin !== location.origin) return false;
    const response = await fetch(url, { method: "HEAD", cache: "no-store", signal: this.#signal }).catch(() => undefined);
    return response !== undefined && (response.status === 404 || (response.ok && !isServed(response)));
  }
}
