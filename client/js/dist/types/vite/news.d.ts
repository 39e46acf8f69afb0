export type Log = (level: "info" | "warn" | "error", text: string) => void;
/** Logs what the daemon at `url` has to say, whoever started it and through its restarts, until `signal` aborts. */
export declare function followNews(url: string, log: Log, signal: AbortSignal): Promise<void>;
