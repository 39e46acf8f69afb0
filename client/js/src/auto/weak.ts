/** A set that can be listed, and keeps nothing alive. */
export class WeakList<T extends object> {
  readonly #members = new WeakSet<T>();
  readonly #references = new Set<WeakRef<T>>();
  readonly #registry = new FinalizationRegistry<WeakRef<T>>((reference) => this.#references.delete(reference));

  add(member: T): void {
    if (this.#members.has(member)) return;
    const reference = new WeakRef(member);
    this.#members.add(member);
    this.#references.add(reference);
    this.#registry.register(member, reference);
  }

  list(): T[] {
    return [...this.#references].flatMap((reference) => reference.deref() ?? []);
  }
}

/** Returns what a map has for a key, which is made first if need be. */
export function ensure<K, V>(map: { get(key: K): V | undefined; set(key: K, value: V): unknown }, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
