import type { ClipOptions } from "./options.js";

/** As in load(): short enough for a page to stay responsive. */
const SLICE_MILLISECONDS = 25;

/** Reports how far a conversion is, and lets other tasks run now and then if someone listens or may abort. */
export class Progress {
  readonly #options: ClipOptions;
  #sliceEnd = 0;

  constructor(options: ClipOptions) {
    this.#options = options;
    options.signal?.throwIfAborted();
  }

  get isDue(): boolean {
    return Boolean(this.#options.signal ?? this.#options.onProgress) && performance.now() >= this.#sliceEnd;
  }

  async report(fraction: number): Promise<void> {
    if (!this.isDue) return;
    this.#options.onProgress?.(fraction);
    await new Promise((resolve) => setTimeout(resolve));
    this.#options.signal?.throwIfAborted();
    this.#sliceEnd = performance.now() + SLICE_MILLISECONDS;
  }

  /** Runs work that tells its own progress from 0 to 1, as the part of the whole from `from` to `to`. */
  async run<Result>(steps: Generator<number, Result>, from: number, to: number): Promise<Result> {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      if (this.isDue) await this.report(from + step.value * (to - from));
    }
  }
}
