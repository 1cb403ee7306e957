/** Makes a value for its first user, and disposes it after its last. */
export class Pool<Key, Value extends { dispose(): void }> {
  readonly #entries = new Map<Key, { value: Value; users: number }>();

  acquire(key: Key, create: () => Value): Value {
    const entry = this.#entries.get(key) ?? { value: create(), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  release(key: Key): void {
    const entry = this.#entries.get(key);
    if (!entry || --entry.users > 0) return;
    this.#entries.delete(key);
    entry.value.dispose();
  }
}
