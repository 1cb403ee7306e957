/** Where the engine lacks Symbol.dispose, compilers of `using` look for this one. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? (Symbol.for("Symbol.dispose") as never);

/** Runs every step, so that one failure leaks nothing else, and then throws the first error. */
export function runAll(...steps: (() => unknown)[]): void {
  const errors: unknown[] = [];
  for (const step of steps) {
    try {
      step();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/** Cleans up after `error` and throws it, even if the clean-up fails too. */
export function rethrowAfter(error: unknown, cleanUp: () => unknown): never {
  try {
    cleanUp();
  } catch {
    // The first error is the cause, and this one most likely follows from it.
  }
  throw error;
}
