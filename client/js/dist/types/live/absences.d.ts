import type { Daemon } from "./daemon.js";
import { type Notice } from "./notices.js";
/**
 * Finds the files that a game asked for in vain, whoever loaded them. Such a file is in a folder
 * with the name of a group, that group does not have it, and nor does the game's own server.
 */
export declare class Absences {
    #private;
    constructor(daemon: Daemon, signal: AbortSignal);
    get notices(): Notice[];
    /** Reports whether the game lacks a file of a group. */
    concern(group: string): boolean;
    /** The web page's own requests are seen without this, but not those of a worker. */
    noteRequest(requested: string, failed: boolean): void;
}
