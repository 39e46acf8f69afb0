import type { Missing } from "../missing.js";
import type { Failure, Repointing } from "./message.js";

/** One paragraph of the overlay. */
export interface Notice {
  /**
   * A "failure" is a build's, and so is "unbuilt", where no earlier one succeeded. "missing" is the game's, and a
   * "change" needs only a look. A "stranger" is another project's daemon, and the game's own may be "away".
   */
  kind: "failure" | "unbuilt" | "missing" | "change" | "stranger" | "away";
  place: string;
  message: string;
}

const mostExamples = 3;

export function failureNotice({ atlas, group = "", file, line, message }: Failure): Notice {
  return { kind: "failure", place: (file || atlas || group) + (line ? `:${String(line)}` : ""), message };
}

/** `atlas` is undefined where the engine looks a name up in all atlases at once. */
export function missingNotice({ kind, name }: Missing, atlas: string | undefined): Notice {
  const lack = atlas === undefined ? "no loaded atlas has it" : `the atlas "${atlas}" does not have it`;
  const message = `The game asks for this ${kind}, but ${lack}. Restore its art, or correct the name in the game.`;
  return { kind: "missing", place: name, message };
}

export function absentNotice(group: string, path: string): Notice {
  const message = `The game asks for this file, but the group "${group}" does not have it. Restore it, or correct the name in the game.`;
  return { kind: "missing", place: path, message };
}

export function emptyNotice(atlas: string): Notice {
  return { kind: "missing", place: atlas, message: "The game asks for this atlas, but it has no sprites. Add some, or check its root in packrat.toml." };
}

export const awayNotice: Notice = { kind: "away", place: "daemon", message: "It has stopped. Run `packrat serve`, and the game catches up." };

/** Says that keys which a game may use now show the pictures of other files. */
export function repointedNotice(atlas: string, repointed: readonly Repointing[]): Notice {
  const lines = repointed.slice(0, mostExamples).map(({ key, was, now }) => `${key} now shows ${now}, not ${was}`);
  if (repointed.length > mostExamples) lines.push(`and ${String(repointed.length - mostExamples)} more keys`);
  lines.push('If the game asks for these frames by key, set keys = "path", which never renumbers.');
  return { kind: "change", place: atlas, message: lines.join("\n") };
}
