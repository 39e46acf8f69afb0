import type { Message } from "../live/message.js";
export type Log = (level: "info" | "warn" | "error", text: string) => void;
/** Logs each of a daemon's errors and warnings when it arises, and again only after it has cleared. */
export declare class News {
    #private;
    constructor(log: Log);
    hear(message: Message): void;
}
