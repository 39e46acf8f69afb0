#!/usr/bin/env node

// src/npm/launcher.ts
import { spawn } from "node:child_process";
import { isatty } from "node:tty";

// src/npm/binary.ts
import { createRequire } from "node:module";
var systemPackage = `@packrat/${process.platform}-${process.arch}`;
function installedBinary(from) {
  const file = process.platform === "win32" ? "packrat.exe" : "packrat";
  try {
    const owner = createRequire(from).resolve("packrat/package.json");
    return createRequire(owner).resolve(`${systemPackage}/${file}`);
  } catch {
    return void 0;
  }
}

// src/npm/launcher.ts
function fail(message) {
  console.error(`packrat: ${message}`);
  process.exit(2);
}
var binary = installedBinary(import.meta.url) ?? fail(
  `${systemPackage}, which holds the program for this system, is not installed. Install packrat again without --omit=optional, and do not copy node_modules from another system. If there is no such package, build packrat with Go.`
);
var child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", ({ message }) => fail(`cannot run ${binary} (${message}); install packrat again`));
var inTerminal = [0, 1, 2].some((descriptor) => isatty(descriptor));
process.on("SIGINT", () => {
  if (!inTerminal) child.kill("SIGINT");
});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
