export function sameList<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): boolean {
  return a === b || (a?.length === b?.length && !!a?.every((item, i) => item === b?.[i]));
}

/** Gives `list` other items while whoever holds it keeps holding it. */
export function refill<T>(list: T[], items: readonly T[]): void {
  list.length = items.length;
  items.forEach((item, i) => (list[i] = item));
}

/** Gives parsed JSON other content while whoever holds it keeps holding it. Reports whether their shapes allow that. */
export function refillJSON(held: unknown, content: unknown): boolean {
  if (Array.isArray(held) && Array.isArray(content)) {
    refill(held, content);
    return true;
  }
  if (!isPlainObject(held) || !isPlainObject(content)) return false;
  for (const key of Object.keys(held)) Reflect.deleteProperty(held, key);
  Object.defineProperties(held, Object.getOwnPropertyDescriptors(content));
  return true;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
