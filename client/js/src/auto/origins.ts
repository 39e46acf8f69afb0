// Which files the game has loaded, and how.
import { pageTime, wallTime } from "../clock.js";
import { after, afterAccess, around, onUnhook, prototypeOf } from "./hooks.js";

/** A file that the game asked for, whatever the query. Nothing here knows yet whether it is packrat's. */
export class Origin {
  /** The latest of its URLs. */
  url: string;
  /** When the first request began, and when the last one began or ended, by `Date.now()`. */
  first = Infinity;
  last = 0;
  /** Whether any request has ended. */
  answered = false;
  /** Whether something loaded or read it whose pixels cannot be followed, such as a style sheet. */
  untraced = false;
  /** The answers to `fetch` and `XMLHttpRequest` that have not been seen to become a picture. */
  undecoded = 0;
  /** The picture that stands in for a page which has changed. */
  replacement: Blob | undefined;
  /** Names the replacement's pixels. */
  content: string | undefined;
  /** How often it has been replaced. */
  version = 0;

  constructor(url: string) {
    this.url = url;
  }

  /** Whether all of its pixels went where marks follow them. */
  get isFollowed(): boolean {
    return !this.untraced && this.undecoded <= 0;
  }
}

/** Keeps a game that asks for ever new files, as a map does, from filling the memory. */
const mostOrigins = 20_000;

export const loads = {
  origins: new Map<string, Origin>(),
  /** Since when something that cannot be watched, such as a worker, may have loaded any file. */
  unwatchedSince: Infinity,
  /** Hears of each request, and of each worker. */
  listener: undefined as ((origin?: Origin) => void) | undefined,
};

const responses = new WeakMap<Response, Origin>();
const blobs = new WeakMap<Blob, { origin: Origin; decoded: boolean }>();
const objectURLs = new Map<string, Origin>();

/** Returns the file behind a URL or an object URL. */
export function originAt(url: string): Origin | undefined {
  if (!url.startsWith("http")) return objectURLs.get(url);
  const key = url.replace(/[?#].*/, "");
  const { origins } = loads;
  if (origins.size < mostOrigins && !origins.has(key)) origins.set(key, new Origin(url));
  if (!origins.has(key)) noteUnwatched();
  return origins.get(key);
}

/** Returns the file that a blob holds, and notes that it is becoming a picture. */
export function decodeBlob(blob: Blob): Origin | undefined {
  const known = blobs.get(blob);
  if (known?.decoded === false) {
    known.decoded = true;
    known.origin.undecoded--;
  }
  return known?.origin;
}

/** Notes a request, which is under way if it has not `ended`. */
export function noteLoad(url: string, began: number, ended?: number): Origin | undefined {
  const origin = url.startsWith("http") ? originAt(url) : undefined;
  if (!origin) return undefined;
  origin.url = url;
  origin.first = Math.min(origin.first, began);
  origin.last = Math.max(origin.last, ended ?? began);
  origin.answered ||= ended !== undefined;
  loads.listener?.(origin);
  return origin;
}

export function noteUnwatched(): void {
  if (loads.unwatchedSince !== Infinity) return;
  loads.unwatchedSince = Date.now();
  loads.listener?.();
}

export function watchLoads(): void {
  watchFetch();
  watchRequests();
  watchBlobs();
  watchTimeline();
}

/** Returns "" for what is no URL. */
export function absolute(url: unknown, base = document.baseURI): string {
  try {
    return new URL(url instanceof Request ? url.url : String(url), base).href;
  } catch {
    return "";
  }
}

function isGet(method: unknown): boolean {
  return typeof method !== "string" || method.toUpperCase() === "GET";
}

function noteBlob(blob: unknown, origin: Origin | undefined): void {
  if (origin && blob instanceof Blob && !blobs.has(blob)) blobs.set(blob, { origin, decoded: false });
}

/** Notes an answer whose bytes the game may read as it likes. */
function noteAnswer(url: string): Origin | undefined {
  const origin = noteLoad(url, Date.now(), Date.now()) ?? objectURLs.get(url);
  if (origin) origin.undecoded++;
  return origin;
}

function watchFetch(): void {
  around(globalThis, ["fetch"], (_, args, call) => {
    const [input, init] = args as [unknown, RequestInit | undefined];
    const answer = call(...args) as Promise<Response>;
    if (!isGet(init?.method ?? (input instanceof Request ? input.method : undefined))) return answer;
    const url = absolute(input);
    noteLoad(url, Date.now());
    return answer.then((response) => {
      const origin = noteAnswer(url);
      if (origin) responses.set(response, origin);
      return response;
    });
  });
  after<Response>(Response.prototype, ["clone"], (response, _, copy) => {
    const origin = responses.get(response);
    if (!origin) return;
    origin.undecoded++;
    responses.set(copy as Response, origin);
  });
  around<Response>(Response.prototype, ["blob"], (response, _, call) =>
    (call() as Promise<Blob>).then((blob) => {
      noteBlob(blob, responses.get(response));
      return blob;
    }),
  );
}

function watchRequests(): void {
  const { prototype } = XMLHttpRequest;
  const urls = new WeakMap<XMLHttpRequest, string>();
  function noteEnd(this: XMLHttpRequest) {
    noteAnswer(urls.get(this) ?? "");
  }
  after<XMLHttpRequest>(prototype, ["open"], (request, [method, url]) => {
    urls.set(request, isGet(method) ? absolute(url) : "");
    noteLoad(urls.get(request) ?? "", Date.now());
    request.addEventListener("load", noteEnd);
  });
  afterAccess<XMLHttpRequest>(prototype, "response", "get", (request, _, response) => {
    if (response instanceof Blob) noteBlob(response, originAt(urls.get(request) ?? ""));
  });
}

function watchBlobs(): void {
  after(URL, ["createObjectURL"], (_, [blob], url) => {
    const origin = blob instanceof Blob ? decodeBlob(blob) : undefined;
    if (origin) objectURLs.set(url as string, origin);
  });
  // An image keeps its pixels after its URL is revoked, so entries stay. There is one for each load.
  onUnhook(() => {
    objectURLs.clear();
  });
  const noteRead = (blob: unknown) => {
    const known = blob instanceof Blob ? blobs.get(blob) : undefined;
    if (known) known.origin.untraced = true;
  };
  after(Blob.prototype, ["arrayBuffer", "bytes", "slice", "stream"], noteRead);
  after(prototypeOf("FileReader"), ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL"], (_, [blob]) => {
    noteRead(blob);
  });
}

/** The timeline lists what elements, style sheets and imports load, and whatever came before this script. */
function watchTimeline(): void {
  const hooked = pageTime();
  const note = (entries: PerformanceEntryList) => {
    for (const { name, initiatorType, startTime, responseEnd } of entries as PerformanceResourceTiming[]) {
      const isScripted = ["fetch", "xmlhttprequest", "beacon"].includes(initiatorType);
      if ((isScripted && startTime >= hooked) || isImportOfURL(name)) continue;
      const origin = noteLoad(name, wallTime(startTime), wallTime(responseEnd));
      // What ran before this script may have drawn the picture anywhere. A preload is followed by its use.
      const isTraced = ["img", "link"].includes(initiatorType) && responseEnd >= hooked;
      if (origin && !isTraced) origin.untraced = true;
    }
  };
  const observer = new PerformanceObserver((list) => {
    note(list.getEntries());
  });
  observer.observe({ type: "resource", buffered: true });
  onUnhook(() => {
    observer.disconnect();
  });
}

/** Vite answers the import of a picture with a module that holds only its URL. */
function isImportOfURL(url: string): boolean {
  return /\.(png|webp|jpg)\?(.*&)?import\b/.test(url) && !/[?&](inline|raw)\b/.test(url);
}
