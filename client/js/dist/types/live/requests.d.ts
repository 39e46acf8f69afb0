/** Calls `listener` for each request that the web page has finished or will finish, until `signal` aborts. */
export declare function watchRequests(listener: (request: PerformanceResourceTiming) => void, signal: AbortSignal): void;
/** Reports whether an answer is a file of art or data. Many dev servers answer with the game's HTML for one that they lack. */
export declare function isServed(response: Response): boolean;
export declare function isCode(url: string): boolean;
export declare function fileName(url: string): string;
/** Returns a URL without its query and its escapes. */
export declare function plainPath(url: string): string;
