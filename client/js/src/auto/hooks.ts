import { intercept } from "../intercept.js";

type Method = (...args: unknown[]) => unknown;

/** Stands between the game and a browser's method, which `call` runs. */
export type Wrapper<Self> = (self: Self, args: unknown[], call: Method) => unknown;

const restorers: (() => void)[] = [];

/** Returns the prototype of a global class, if this browser has it. */
export function prototypeOf(name: string): object | undefined {
  return (Reflect.get(globalThis, name) as { prototype: object } | undefined)?.prototype;
}

/** Sends the calls of some methods through `wrapper`. Those that this browser lacks are left out. */
export function around<Self>(owner: object | undefined, names: string[], wrapper: Wrapper<Self>): void {
  const methods = owner as Record<string, Method> | undefined;
  for (const name of names) {
    if (typeof methods?.[name] !== "function") continue;
    const wrap = (original: Method) =>
      function (this: Self, ...args: unknown[]) {
        return wrapper(this, args, (...given) => original.apply(this, given));
      };
    restorers.push(intercept(methods, name, wrap));
  }
}

/** Tells `observer` of each call that did not throw. */
export function after<Self>(owner: object | undefined, names: string[], observer: Observer<Self>): void {
  around<Self>(owner, names, (self, args, call) => {
    const result = call(...args);
    observer(self, args, result);
    return result;
  });
}

export type Observer<Self> = (self: Self, args: unknown[], result: unknown) => void;

/** Tells `observer` each time that a property has been read, or has been written. */
export function afterAccess<Self>(owner: object | undefined, name: string, access: "get" | "set", observer: Observer<Self>): void {
  const descriptor = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor) return;
  const hooked = { ...descriptor };
  after(hooked, [access], observer);
  Object.defineProperty(owner, name, hooked);
  restorers.push(() => Object.defineProperty(owner, name, descriptor));
}

/** Tells `observer` of each object that a global class makes. */
export function afterNew(name: string, observer: (args: unknown[]) => void): void {
  const original = Reflect.get(globalThis, name) as (new (...args: unknown[]) => object) | undefined;
  if (!original) return;
  const proxy = new Proxy(original, {
    construct(target, args, newTarget) {
      const made = Reflect.construct(target, args, newTarget) as object;
      observer(args);
      return made;
    },
  });
  const { prototype } = original as { prototype: object };
  const install = (value: object) => {
    Reflect.set(globalThis, name, value);
    Reflect.set(prototype, "constructor", value);
  };
  install(proxy);
  onUnhook(() => {
    install(original);
  });
}

export function onUnhook(restore: () => void): void {
  restorers.push(restore);
}

/** Leaves the browser as it was found. */
export function unhook(): void {
  for (const restore of restorers.splice(0).reverse()) restore();
}
