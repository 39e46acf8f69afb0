type Method = (...args: unknown[]) => unknown;
/** Stands between the game and a browser's method, which `call` runs. */
export type Wrapper<Self> = (self: Self, args: unknown[], call: Method) => unknown;
/** Returns the prototype of a global class, if this browser has it. */
export declare function prototypeOf(name: string): object | undefined;
/** Sends the calls of some methods through `wrapper`. Those that this browser lacks are left out. */
export declare function around<Self>(owner: object | undefined, names: string[], wrapper: Wrapper<Self>): void;
/** Tells `observer` of each call that did not throw. */
export declare function after<Self>(owner: object | undefined, names: string[], observer: Observer<Self>): void;
export type Observer<Self> = (self: Self, args: unknown[], result: unknown) => void;
/** Tells `observer` each time that a property has been read, or has been written. */
export declare function afterAccess<Self>(owner: object | undefined, name: string, access: "get" | "set", observer: Observer<Self>): void;
/** Tells `observer` of each object that a global class makes. */
export declare function afterNew(name: string, observer: (args: unknown[]) => void): void;
export declare function onUnhook(restore: () => void): void;
/** Leaves the browser as it was found. */
export declare function unhook(): void;
export {};
