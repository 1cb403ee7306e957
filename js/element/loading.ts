// One load of what an element's attributes name.
import type { Progress, Step } from "../viewer/files/read.js";
import type { Model } from "../viewer/state/model.js";
import type { Viewer } from "../viewer/viewer.js";
import { inputAt } from "./source.js";

/** Where each step of a load begins on the progress bar, and how much of it the step takes. Fetching is slowest. */
const STEP_SHARES: Partial<Record<Step, [start: number, share: number]>> = {
  Fetching: [0, 0.7],
  Reading: [0.7, 0.2],
  Preparing: [0.9, 0],
};
/** A lazy element starts to load this far before it scrolls into view. */
const LAZY_MARGIN = "300px";

function whenNear(target: Element, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: LAZY_MARGIN },
    );
    observer.observe(target);
    signal.addEventListener("abort", () => observer.disconnect());
  });
}

export class Loading {
  /** The file that it has got to: that of `src`, or one of `motions`. */
  fileName = "the file";
  /** Whether it is lazy, and has not begun. */
  waitsForSight = false;
  readonly #host: Element;
  readonly #onProgress: (fraction: number) => void;
  readonly #controller = new AbortController();
  #fraction = -1;

  /** `onProgress` hears fractions that rise from 0 to 1. */
  constructor(host: Element, onProgress: (fraction: number) => void) {
    this.#host = host;
    this.#onProgress = onProgress;
  }

  cancel(): void {
    this.#controller.abort();
  }

  /** After a cancel it neither calls `show` nor rejects. */
  async run(viewer: Viewer, show: (model: Model) => void): Promise<void> {
    const { signal } = this.#controller;
    const attribute = (name: string) => this.#host.getAttribute(name) ?? "";
    const report: Progress["report"] = (step, name, fraction = 0) => {
      const [start, share] = STEP_SHARES[step] ?? [0, 0];
      this.fileName = name;
      this.#advance(start + share * fraction);
    };
    try {
      // Other attributes that are being set now count for this load.
      await Promise.resolve();
      this.waitsForSight = !signal.aborted && attribute("loading") === "lazy";
      if (this.waitsForSight) await whenNear(this.#host, signal);
      this.waitsForSight = false;
      signal.throwIfAborted();
      const inputs = [attribute("src"), ...(attribute("motions").match(/\S+/g) ?? [])].map(inputAt);
      const span = attribute("span") === "keys" ? "keys" : "declared";
      const model = await viewer.read({ inputs, span }, { signal, report });
      // A listener may cancel it even now.
      this.#advance(1);
      if (signal.aborted) model.release();
      else show(model);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  #advance(fraction: number): void {
    if (this.#controller.signal.aborted || fraction <= this.#fraction) return;
    this.#fraction = fraction;
    this.#onProgress(fraction);
  }
}
