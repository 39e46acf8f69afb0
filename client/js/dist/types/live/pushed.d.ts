/** The latest patches that the daemon sent ahead of its messages. A request for one would take a frame's time. */
export declare class Pushed {
    #private;
    /** Takes a binary message: a path, a line feed and a PNG. */
    add(message: ArrayBuffer): void;
    get(path: string): Blob | undefined;
}
