/** A file that the game asked for, whatever the query. Nothing here knows yet whether it is packrat's. */
export declare class Origin {
    /** The latest of its URLs. */
    url: string;
    /** When the first request began, and when the last one began or ended, by `Date.now()`. */
    first: number;
    last: number;
    /** Whether any request has ended. */
    answered: boolean;
    /** Whether something loaded or read it whose pixels cannot be followed, such as a style sheet. */
    untraced: boolean;
    /** The answers to `fetch` and `XMLHttpRequest` that have not been seen to become a picture. */
    undecoded: number;
    /** The picture that stands in for a page which has changed. */
    replacement: Blob | undefined;
    /** Names the replacement's pixels. */
    content: string | undefined;
    /** How often it has been replaced. */
    version: number;
    constructor(url: string);
    /** Whether all of its pixels went where marks follow them. */
    get isFollowed(): boolean;
}
export declare const loads: {
    origins: Map<string, Origin>;
    /** Since when something that cannot be watched, such as a worker, may have loaded any file. */
    unwatchedSince: number;
    /** Hears of each request, and of each worker. */
    listener: ((origin?: Origin) => void) | undefined;
};
/** Returns the file behind a URL or an object URL. */
export declare function originAt(url: string): Origin | undefined;
/** Returns the file that a blob holds, and notes that it is becoming a picture. */
export declare function decodeBlob(blob: Blob): Origin | undefined;
/** Notes a request, which is under way if it has not `ended`. */
export declare function noteLoad(url: string, began: number, ended?: number): Origin | undefined;
export declare function noteUnwatched(): void;
export declare function watchLoads(): void;
/** Returns "" for what is no URL. */
export declare function absolute(url: unknown, base?: string): string;
