/** Tells listeners what kind of thing changed. They read the new state from its owner. */
export class Emitter<Change extends string> {
  readonly #listeners = new Map<Change, (() => void)[]>();

  on(changes: Change | readonly Change[], listener: () => void): void {
    for (const change of [changes].flat() as Change[]) {
      this.#listeners.set(change, [...(this.#listeners.get(change) ?? []), listener]);
    }
  }

  /** Calls each listener once, however many of the changes it listens to. */
  protected emit(...changes: Change[]): void {
    const listeners = new Set(changes.flatMap((change) => this.#listeners.get(change) ?? []));
    for (const listener of listeners) listener();
  }
}
