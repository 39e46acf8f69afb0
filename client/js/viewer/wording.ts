import type { Size } from "../src/index.js";

export function number(n: number, decimals = 0): string {
  return n.toLocaleString("en", { maximumFractionDigits: decimals });
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${number(n)} ${n === 1 ? noun : plural}`;
}

export function size({ width, height }: Size): string {
  return `${String(width)} × ${String(height)}`;
}

export function bytes(n: number): string {
  if (n < 1 << 10) return `${number(n)} B`;
  return n < 1 << 20 ? `${number(n / (1 << 10), 1)} KiB` : `${number(n / (1 << 20), 1)} MiB`;
}

export function duration(ms: number): string {
  return ms < 999.5 ? `${number(ms, ms < 10 ? 1 : 0)} ms` : `${number(ms / 1000, 2)} s`;
}

export function timeOfDay(time: Date): string {
  return time.toLocaleTimeString(undefined, { hourCycle: "h23" });
}

/** Joins the parts that are not empty. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
