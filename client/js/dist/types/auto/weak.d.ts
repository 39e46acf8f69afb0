/** A set that can be listed, and keeps nothing alive. */
export declare class WeakList<T extends object> {
    #private;
    add(member: T): void;
    list(): T[];
}
/** Returns what a map has for a key, which is made first if need be. */
export declare function ensure<K, V>(map: {
    get(key: K): V | undefined;
    set(key: K, value: V): unknown;
}, key: K, make: () => V): V;
