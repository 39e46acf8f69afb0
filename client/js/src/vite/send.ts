import type { BigIntStats } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { lookup } from "mrmime";
import parseRange from "range-parser";

/** Where Vite departs from mrmime. */
const viteTypes = new Map([
  [".ico", "image/x-icon"],
  [".cur", "image/x-icon"],
  [".flac", "audio/flac"],
  [".eot", "application/vnd.ms-fontobject"],
  [".html", "text/html;charset=utf-8"],
  [".ts", "text/javascript"],
]);

const encodings = new Map([
  [".gz", "gzip"],
  [".br", "br"],
]);

/** Returns a tag that changes whenever a file is replaced or written. */
export function tagOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `"${[ino, size, mtimeNs].map((part) => part.toString(36)).join("-")}"`;
}

/**
 * Answers with a file, or returns false if there is none to open. The length, the tag and the
 * bytes come from one descriptor, so they agree although a save replaces the file meanwhile.
 */
export async function sendFile(
  req: IncomingMessage,
  res: ServerResponse,
  file: string,
  configured: OutgoingHttpHeaders = {},
): Promise<boolean> {
  const handle = await open(file).catch(() => undefined);
  if (!handle) return false;
  try {
    const stats = await handle.stat({ bigint: true });
    if (!stats.isFile()) return false;
    const { status, headers, start, length } = answerTo(req, tagOf(stats), Number(stats.size));
    // As in Vite, the config and earlier middleware have the last word on what the content is.
    for (const [name, value] of Object.entries(describe(file))) if (!res.hasHeader(name)) res.setHeader(name, value);
    for (const [name, value] of Object.entries(configured)) if (value !== undefined) res.setHeader(name, value);
    res.writeHead(status, headers);
    if (req.method === "HEAD" || length === 0) res.end();
    else await stream(handle, start, length, res);
    return true;
  } finally {
    await handle.close();
  }
}

function describe(file: string): Record<string, string> {
  const encoding = encodings.get(extname(file));
  const extension = extname(encoding ? file.slice(0, -extname(file).length) : file).toLowerCase();
  return {
    "Cache-Control": "no-cache",
    "Content-Type": viteTypes.get(extension) ?? lookup(extension) ?? "application/octet-stream",
    ...(encoding && { "Content-Encoding": encoding }),
  };
}

interface Answer {
  status: number;
  headers: OutgoingHttpHeaders;
  /** The part of the file that is the body. */
  start: number;
  length: number;
}

function answerTo({ headers: asked }: IncomingMessage, tag: string, size: number): Answer {
  const answer = (status: number, start: number, length: number, range?: string): Answer => ({
    status,
    start,
    length,
    headers: {
      ETag: tag,
      "Accept-Ranges": "bytes",
      "Content-Length": length,
      ...(range && { "Content-Range": `bytes ${range}/${String(size)}` }),
    },
  });
  if (asked["if-none-match"]?.includes(tag)) return { status: 304, start: 0, length: 0, headers: { ETag: tag } };

  const whole = answer(200, 0, size);
  // A part of this version would not fit the parts that the client has of another.
  const sameVersion = (asked["if-range"] ?? tag) === tag;
  if (!asked.range?.startsWith("bytes=") || !sameVersion) return whole;
  const ranges = parseRange(size, asked.range, { combine: true });
  // The last N bytes of a shorter file are all of it.
  if (ranges === -1 && !asked.range.startsWith("bytes=-")) return answer(416, 0, 0, "*");
  const [range, another] = typeof ranges === "number" ? [] : ranges;
  if (!range || another) return whole;
  return answer(206, range.start, range.end - range.start + 1, `${String(range.start)}-${String(range.end)}`);
}

/** Breaks the connection if the bytes cannot all be sent, so that no client takes a part for the whole. */
async function stream(handle: FileHandle, start: number, length: number, res: ServerResponse): Promise<void> {
  const bytes = handle.createReadStream({ start, end: start + length - 1 });
  const sent = await pipeline(bytes, res, { end: false }).then(
    () => bytes.bytesRead,
    () => 0,
  );
  if (sent === length) res.end();
  else res.destroy();
}
