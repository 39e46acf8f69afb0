import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";

/** A packrat program and the project it works on. */
export interface Project {
  binary: string;
  dir: string;
}

interface Result {
  /** Null if a signal ended the program. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** What the plugin reads of a line of `serve --json` or `status --json`. */
interface Line {
  type?: string;
  url?: string;
  running?: boolean;
  pid?: number;
}

/** Called if a daemon that the plugin started ends by itself, with its last words if it failed. */
type OnExit = (cause: string | undefined) => void;

interface Running {
  url: string;
  pid: number | undefined;
}

/** A daemon, and the way to stop it if it is ours. */
export interface Served extends Running {
  isOwn: boolean;
  stop(): Promise<void>;
}

// Only the end of a program's output is kept for error messages.
const longestOutput = 1 << 16;
const stopGrace = 30_000;

function launch(
  { binary, dir }: Project,
  args: string[],
): { child: ChildProcessWithoutNullStreams; done: Promise<Result> } {
  const child = spawn(binary, ["-C", dir, ...args], { windowsHide: true });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] = (output[stream] + text).slice(-longestOutput);
    });
  }
  const done = new Promise<Result>((resolve, reject) => {
    child.on("error", (cause) => {
      const advice = 'install the packrat package, put packrat on the PATH, or give its path as the plugin\'s "binary" option';
      reject(new Error(`cannot run ${binary} (${cause.message}); ${advice}`, { cause }));
    });
    child.on("close", (code) => {
      resolve({ code, ...output });
    });
  });
  return { child, done };
}

function failure(command: string, { stdout, stderr }: Result): Error {
  return new Error(`packrat ${command} failed:\n${[stdout.trim(), stderr.trim()].filter(Boolean).join("\n")}`);
}

function parse(text: string): Line {
  try {
    return (JSON.parse(text) as Line | null) ?? {};
  } catch {
    return {};
  }
}

/** Runs `packrat build` and returns its warnings. It throws, with the program's own words, if the build fails. */
export async function build(project: Project): Promise<string> {
  const result = await launch(project, ["build"]).done;
  if (result.code !== 0) throw failure("build", result);
  return result.stderr.trim();
}

/** Returns the project's daemon, if it has one. */
export async function running(project: Project): Promise<Running | undefined> {
  const status = parse((await launch(project, ["status", "--json"]).done).stdout);
  return status.running && status.url !== undefined ? { url: status.url, pid: status.pid } : undefined;
}

/** Returns the project's daemon, starting one if there is none, once its first build is done. */
export async function serve(project: Project, addr: string | undefined, onExit: OnExit): Promise<Served> {
  const theirs = async () => {
    const daemon = await running(project);
    return daemon && { ...daemon, isOwn: false, stop: () => Promise.resolve() };
  };
  // Another dev server may start one at the same moment.
  const startOrJoin = (at: string | undefined) =>
    start(project, at, onExit).catch(async (error: unknown) => {
      const served = await theirs();
      if (!served) throw error;
      return served;
    });
  try {
    return (await theirs()) ?? (await startOrJoin(addr));
  } catch (error) {
    if (addr !== undefined) throw error;
    // Another project may hold the usual port.
    return startOrJoin("127.0.0.1:0");
  }
}

/** Returns why a daemon failed. Before that, its standard error lists every problem that the art has had. */
function lastWords({ code, stderr }: Result): string | undefined {
  if (!code) return undefined;
  const text = stderr.trim();
  return /^(panic|fatal error): [^]*/m.exec(text)?.[0] ?? text.split("\n").at(-1);
}

async function start(project: Project, addr: string | undefined, onExit: OnExit): Promise<Served> {
  const { child, done } = launch(project, ["serve", "--json", ...(addr === undefined ? [] : ["--addr", addr])]);
  const kill = () => child.kill();
  process.once("exit", kill);
  const ended = done.finally(() => process.off("exit", kill));

  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parse(line);
      if (event.type === "ready" && event.url !== undefined) resolve(event.url);
    });
    ended.then((result) => {
      reject(failure("serve", result));
    }, reject);
  });

  // The program may be a script that runs the daemon.
  const pid = (await running(project))?.pid;
  let stopping = false;
  void ended.then((result) => {
    if (!stopping) onExit(lastWords(result));
  });
  return {
    url,
    pid,
    isOwn: true,
    async stop() {
      stopping = true;
      const timer = setTimeout(() => child.kill("SIGKILL"), stopGrace);
      // Windows has no SIGTERM, and a daemon that is killed leaves its slow encodings unwritten.
      if (process.platform === "win32" && child.exitCode === null) await launch(project, ["stop"]).done;
      kill();
      await ended;
      clearTimeout(timer);
    },
  };
}
