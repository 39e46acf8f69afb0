type Context = CanvasRenderingContext2D;
export declare const pathMethods: string[];
export declare class Cover {
    #private;
    constructor(ctx: Context);
    /** Forgets what has been covered, since old pixels were drawn again. */
    restart(): void;
    /** Repeats one of the `pathMethods`. */
    trace(method: string, args: unknown[]): void;
    /** Repeats an unclipped `drawImage`, `fill`, `fillRect` or `clearRect`. */
    paint(method: string, args: unknown[]): void;
    /** Reports whether what was painted since the last call has completed the cover. */
    check(): boolean;
}
export {};
