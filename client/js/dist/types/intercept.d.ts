type Method = (...args: never[]) => unknown;
/**
 * Sends the calls of an engine's method through `wrap(original)`, until the returned function is
 * called. If another wrapper has been put on top by then, this one stays in place and only forwards.
 */
export declare function intercept<Name extends string, Owner extends Record<Name, Method>>(owner: Owner, name: Name, wrap: (original: Owner[Name]) => Owner[Name]): () => void;
export {};
