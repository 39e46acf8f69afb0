export declare function sameList<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): boolean;
/** Gives `list` other items while whoever holds it keeps holding it. */
export declare function refill<T>(list: T[], items: readonly T[]): void;
/** Gives parsed JSON other content while whoever holds it keeps holding it. Reports whether their shapes allow that. */
export declare function refillJSON(held: unknown, content: unknown): boolean;
export declare function isPlainObject(value: unknown): value is Record<string, unknown>;
