/** Calls `listener` for each request that the web page has finished or will finish, until `signal` aborts. */
export function watchRequests(listener: (request: PerformanceResourceTiming) => void, signal: AbortSignal): void {
  const note = (entries: PerformanceEntryList) => {
    for (const entry of entries as PerformanceResourceTiming[]) {
      // What the client itself asks of a daemon says nothing about the game.
      if (/^https?:/.test(entry.name) && !/\/blob\/|\/(status|follow|inspect)(\?|$)/.test(entry.name)) listener(entry);
    }
  };
  note(performance.getEntriesByType("resource"));
  const observer = new PerformanceObserver((list) => {
    note(list.getEntries());
  });
  observer.observe({ type: "resource" });
  signal.addEventListener("abort", () => {
    observer.disconnect();
  });
}

/** Reports whether an answer is a file of art or data. Many dev servers answer with the game's HTML for one that they lack. */
export function isServed(response: Response): boolean {
  return response.ok && !response.headers.get("Content-Type")?.includes("html");
}

export function isCode(url: string): boolean {
  return /\.([cm]?[jt]sx?|css|html|wasm)$/.test(fileName(url));
}

export function fileName(url: string): string {
  return plainPath(url).replace(/.*\//, "");
}

/** Returns a URL without its query and its escapes. */
export function plainPath(url: string): string {
  const path = url.replace(/[?#].*/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
