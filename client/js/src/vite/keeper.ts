import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { running, serve, type Project, type Served } from "./cli.js";
import type { Log } from "./news.js";

/**
 * Gives a dev server a daemon. One that a dev server started stops with that server, and then any
 * other that used it starts the next. A daemon that the user started or stopped is the user's to start again.
 *
 * Ctrl+C leaves a server no time to say that it is going. So it names its daemon in a file from the
 * start, and takes that back if it outlives the daemon.
 */
export class Keeper {
  readonly #project: Project;
  readonly #addr: string | undefined;
  readonly #log: Log;
  readonly #onExit: () => void;
  /** The daemon that this server started last, or is starting. */
  #own: Promise<Served | undefined> = Promise.resolve(undefined);
  /** The process ID of the daemon that was found last. */
  #pid: number | undefined;
  #stopped = false;

  /** `onExit` is called if a daemon that this server started ends by itself. */
  constructor(project: Project, addr: string | undefined, log: Log, onExit: () => void) {
    this.#project = project;
    this.#addr = addr;
    this.#log = log;
    this.#onExit = onExit;
  }

  /** Returns the address of the project's daemon, which it starts if there is none. */
  async start(): Promise<string> {
    const serving = this.#serve();
    this.#own = serving.catch(() => undefined);
    return (await serving).url;
  }

  /** Returns the address of the project's daemon, which it starts only if the last went with another dev server. */
  async find(): Promise<string | undefined> {
    const daemon = await running(this.#project);
    if (daemon) this.#pid = daemon.pid;
    else if (!this.#stopped && this.#pid !== undefined && this.#named() === this.#pid) return this.start();
    return daemon?.url;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await (await this.#own)?.stop();
  }

  async #serve(): Promise<Served> {
    const served = await serve(this.#project, this.#addr, (cause) => {
      this.#name(undefined);
      if (cause !== undefined) this.#log("error", cause);
      this.#onExit();
    });
    this.#pid = served.pid;
    if (!served.isOwn) return served;
    this.#name(served.pid);
    return {
      ...served,
      stop: () => {
        // A signal to the whole process group may have ended the daemon first.
        if (this.#pid === served.pid) this.#name(served.pid);
        return served.stop();
      },
    };
  }

  #named(): number | undefined {
    const file = markOf(this.#project.dir);
    return existsSync(file) ? Number(readFileSync(file, "utf8")) : undefined;
  }

  #name(pid: number | undefined): void {
    const file = markOf(this.#project.dir);
    if (pid === undefined) rmSync(file, { force: true });
    else if (existsSync(dirname(file))) writeFileSync(file, String(pid));
  }
}

function markOf(dir: string): string {
  const isProject = existsSync(join(dir, "packrat.toml")) || dir === dirname(dir);
  return isProject ? join(dir, ".packrat", "vite.pid") : markOf(dirname(dir));
}
