import { Absences } from "./absences.js";
import { Daemon } from "./daemon.js";
import type { Holding } from "./evidence.js";
import { type Notice } from "./notices.js";
/** One of those who share a link. */
export interface LinkUser {
    readonly wantsOverlay: boolean;
    notices(): Notice[];
    holdings(): Holding[];
    /** Reports whether the game has art that may be from an atlas, or with none given, any art. Without this, its holdings decide. */
    mayShow?(atlas: string | undefined): boolean;
}
/** The connection and the overlay that every session with one daemon shares. */
export declare class Link {
    #private;
    readonly daemon: Daemon;
    readonly absences: Absences | undefined;
    /** `address` is the one that the game gave, if any. */
    static join(address: string | undefined, user: LinkUser): Link;
    private constructor();
    /** The last to leave closes the connection. */
    leave(user: LinkUser): void;
    refreshOverlay(): void;
}
