/** Reloads the web page, but not again and again for the same outputs. */
export declare class Reloader {
    #private;
    /** Notes the state of the outputs. Any change in them is a new reason to reload. */
    observe(state: string): void;
    /** Reports whether the page is being reloaded. */
    reload(state: string, reason: string): boolean;
}
