// The cards over the picture: progress, failures and remarks.
import { type ErrorCode, RigreelError } from "rigreel";
import type { Progress } from "../files/read.js";
import { button, byId, element, onClick, setText } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./icons.js";

const ADVICE: Partial<Record<ErrorCode, string>> = {
  UNKNOWN_FORMAT: "The viewer opens FBX files, RAW3D recordings and Demo3D projects.",
  TRUNCATED: "It may not have been copied or downloaded in full.",
  ZIP_CHECKSUM_MISMATCH: "It may have been damaged on its way here.",
  OUT_OF_MEMORY: "Closing other tabs may help.",
};

export interface Action {
  label: string;
  run(): unknown;
}

export class Notices {
  readonly #loading = byId("loading");
  readonly #bar = byId<HTMLProgressElement>("progress");
  readonly #alerts = byId("alerts");
  readonly #notices = byId("notices");
  #running: AbortController | undefined;

  constructor() {
    onClick("cancel", () => this.#stop());
  }

  /** Runs `work` under a progress bar, in place of any that is running. Gives whether it ran to its end. */
  async track(step: string, failure: string, work: (progress: Progress) => Promise<void>): Promise<boolean> {
    this.#stop();
    this.#clear();
    const running = new AbortController();
    const { signal } = running;
    const report = (text: string, fraction?: number) => {
      if (signal.aborted) return;
      setText(byId("loading-name"), text);
      if (fraction === undefined) this.#bar.removeAttribute("value");
      else this.#bar.value = fraction;
    };
    this.#running = running;
    this.#loading.hidden = false;
    report(step);
    try {
      await work({ signal, report });
      return !signal.aborted;
    } catch (error) {
      if (!signal.aborted) this.fail(failure, error);
      return false;
    } finally {
      if (this.#running === running) this.#stop();
    }
  }

  fail(title: string, cause: unknown): void {
    const code = cause instanceof RigreelError ? cause.code : undefined;
    const message = sentence(cause instanceof Error ? cause.message : String(cause));
    const text = element("p", "", `${message} ${(code && ADVICE[code]) ?? ""}`.trim());
    this.#post(this.#alerts, "failure", element("b", "", title), text, ...(code ? [element("small", "", code)] : []));
  }

  tell(message: string, action?: Action): void {
    const offer = action ? [button("", action.run, action.label)] : [];
    this.#post(this.#notices, "", element("p", "", message), ...offer);
  }

  /** Cancels the load, else closes the card. Gives false when there was neither. */
  dismiss(): boolean {
    const open = Boolean(this.#running || this.#alerts.firstChild || this.#notices.firstChild);
    this.#stop();
    this.#clear();
    return open;
  }

  #post(region: HTMLElement, kind: string, ...content: HTMLElement[]): void {
    const close = button("quiet", () => this.#clear(), icon("close"));
    close.setAttribute("aria-label", "Dismiss");
    this.#clear();
    region.append(element("div", `card ${kind}`, element("div", "", ...content), close));
  }

  #clear(): void {
    this.#alerts.replaceChildren();
    this.#notices.replaceChildren();
  }

  #stop(): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#loading.hidden = true;
  }
}
