#!/usr/bin/env node
// The command of the `packrat` package. It runs the program for this system, and ends as that does.
import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { installedBinary, systemPackage } from "./binary.js";

function fail(message: string): never {
  console.error(`packrat: ${message}`);
  process.exit(2);
}

const binary =
  installedBinary(import.meta.url) ??
  fail(
    `${systemPackage}, which holds the program for this system, is not installed. Install packrat again without ` +
      "--omit=optional, and do not copy node_modules from another system. If there is no such package, build packrat with Go.",
  );

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", ({ message }) => fail(`cannot run ${binary} (${message}); install packrat again`));

// A terminal sends Ctrl-C to the program too, and a second signal would end it before its outputs are written.
const inTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));
process.on("SIGINT", () => {
  if (!inTerminal) child.kill("SIGINT");
});
for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));

child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
