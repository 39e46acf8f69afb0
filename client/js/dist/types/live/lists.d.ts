export declare function sameList<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): boolean;
/** Gives `list` other items while whoever holds it keeps holding it. */
export declare function refill<T>(list: T[], items: readonly T[]): void;
