export function sameList<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): boolean {
  return a === b || (a?.length === b?.length && !!a?.every((item, i) => item === b?.[i]));
}

/** Gives `list` other items while whoever holds it keeps holding it. */
export function refill<T>(list: T[], items: readonly T[]): void {
  list.length = items.length;
  items.forEach((item, i) => (list[i] = item));
}
