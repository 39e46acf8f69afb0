type Method = (...args: never[]) => unknown;

/**
 * Sends the calls of an engine's method through `wrap(original)`, until the returned function is
 * called. If another wrapper has been put on top by then, this one stays in place and only forwards.
 */
export function intercept<Name extends string, Owner extends Record<Name, Method>>(
  owner: Owner,
  name: Name,
  wrap: (original: Owner[Name]) => Owner[Name],
): () => void {
  const original = owner[name];
  let current = wrap(original);
  const forward = function (this: unknown, ...args: never[]) {
    return current.apply(this, args);
  } as Owner[Name];
  owner[name] = forward;
  return () => {
    current = original;
    if (owner[name] === forward) owner[name] = original;
  };
}
