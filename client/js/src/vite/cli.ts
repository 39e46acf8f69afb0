import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";

/** A packrat program and the project it works on. */
export interface Project {
  binary: string;
  dir: string;
}

interface Result {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** One line of `packrat serve --json`. */
export interface ServeEvent {
  type?: string;
  url?: string;
  file?: string;
  line?: number;
  message?: string;
}

/** A daemon, and the way to stop it if it is ours. */
export interface Served {
  url: string;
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
      const advice = 'put packrat on the PATH, or give its path as the plugin\'s "binary" option';
      reject(new Error(`cannot run ${binary} (${cause.message}); ${advice}`, { cause }));
    });
    child.on("close", (code) => {
      resolve({ ok: code === 0, ...output });
    });
  });
  return { child, done };
}

function failure(command: string, { stdout, stderr }: Result): Error {
  return new Error(`packrat ${command} failed:\n${[stdout.trim(), stderr.trim()].filter(Boolean).join("\n")}`);
}

function parse(text: string): ServeEvent & { running?: boolean } {
  try {
    return (JSON.parse(text) as ServeEvent | null) ?? {};
  } catch {
    return {};
  }
}

/** Runs `packrat build` and returns its warnings. It throws, with the program's own words, if the build fails. */
export async function build(project: Project): Promise<string> {
  const result = await launch(project, ["build"]).done;
  if (!result.ok) throw failure("build", result);
  return result.stderr.trim();
}

/** Returns the address of the project's daemon, if it has one. */
export async function running(project: Project): Promise<string | undefined> {
  const status = parse((await launch(project, ["status", "--json"]).done).stdout);
  return status.running ? status.url : undefined;
}

/** Returns the project's daemon, starting one if there is none, once its first build is done. */
export async function serve(
  project: Project,
  addr: string | undefined,
  hear: (event: ServeEvent) => void,
): Promise<Served> {
  const theirs = async () => {
    const url = await running(project);
    return url === undefined ? undefined : { url, stop: () => Promise.resolve() };
  };
  try {
    return (await theirs()) ?? (await start(project, addr, hear));
  } catch (error) {
    // Another program may have started one meanwhile, or another project may hold the usual port.
    const served = await theirs();
    if (served) return served;
    if (addr !== undefined) throw error;
    return start(project, "127.0.0.1:0", hear);
  }
}

async function start(project: Project, addr: string | undefined, hear: (event: ServeEvent) => void): Promise<Served> {
  const { child, done } = launch(project, ["serve", "--json", ...(addr === undefined ? [] : ["--addr", addr])]);
  const kill = () => child.kill();
  process.once("exit", kill);
  const ended = done.finally(() => process.off("exit", kill));

  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parse(line);
      if (event.type === "ready" && event.url !== undefined) resolve(event.url);
      else hear(event);
    });
    ended.then((result) => {
      reject(failure("serve", result));
    }, reject);
  });

  let stopping = false;
  void ended.then(({ stderr }) => {
    const message = `the daemon stopped; restart Vite to get hot reload back\n${stderr}`.trim();
    if (!stopping) hear({ type: "exit", message });
  });
  return {
    url,
    async stop() {
      stopping = true;
      const timer = setTimeout(() => child.kill("SIGKILL"), stopGrace);
      // Windows has no SIGTERM, and a daemon that is killed leaves its live layout on disk.
      if (process.platform === "win32" && child.exitCode === null) await launch(project, ["stop"]).done;
      kill();
      await ended;
      clearTimeout(timer);
    },
  };
}
