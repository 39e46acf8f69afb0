// Installs the examples' packages and compiles packrat, unless $PACKRAT names a program. Examples
// that start together take turns here, because two npm installs in one folder wreck each other.
// It is JavaScript because it runs before anything is installed.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

const turn = ".setup-pid";
const installed = "node_modules/.installed-lock";

/** Reports whether the process that has the turn was ended before it could give it up. */
function turnIsAbandoned() {
  try {
    // The file is empty for a moment after it is made, and 0 then stands for this process.
    process.kill(Number(readFileSync(turn, "utf8")), 0);
    return false;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "ESRCH";
  }
}

async function takeTurn() {
  for (;;) {
    try {
      writeFileSync(turn, String(process.pid), { flag: "wx" });
      return;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
    }
    if (turnIsAbandoned()) rmSync(turn, { force: true });
    await sleep(200);
  }
}

await takeTurn();
try {
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync("package-lock.json"))) {
    execSync("npm install --no-save --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
    copyFileSync("package-lock.json", installed);
  }
  if (process.env.PACKRAT === undefined) execSync("go build ./cmd/packrat", { cwd: "..", stdio: "inherit" });
} finally {
  rmSync(turn, { force: true });
}
