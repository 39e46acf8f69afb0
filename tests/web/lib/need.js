/**
 * Returns a test's `skip` option: the reason if the machine lacks what the test needs, or else false.
 * With PACKRAT_TEST_ALL set, as .ci/run sets it, the test runs anyway, and fails.
 */
export function skipWithout(what, present) {
  return !present && !process.env.PACKRAT_TEST_ALL && `needs ${what}`;
}

export const skipWithoutRoot = skipWithout("root, to make network namespaces", process.getuid?.() === 0);
