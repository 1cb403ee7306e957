// The cards over the picture: progress, failures and remarks.
import { type ErrorCode, RigreelError } from "rigreel";
import type { Progress, Step } from "../../js/viewer/files/read.js";
import { button, element, setText } from "../../js/viewer/ui/dom.js";
import { reason, sentence } from "../../js/viewer/ui/format.js";
import { iconButton } from "../../js/viewer/ui/icons.js";
import { byId } from "./dom.js";

const ADVICE: Partial<Record<ErrorCode, string>> = {
  UNKNOWN_FORMAT: "The viewer opens FBX, glTF, VRM, BVH, RAW3D and Demo3D files.",
  GLTF_BUFFER_MISSING: "Drop both files together, or their folder.",
  TRUNCATED: "It may not have been copied or downloaded in full.",
  ZIP_CHECKSUM_MISMATCH: "It may have been damaged on its way here.",
  OUT_OF_MEMORY: "Closing other tabs may help.",
};

export interface Action {
  label: string;
  run(): unknown;
}

type Topic = "missing" | "saved";

interface Manner {
  actions?: Action[];
  /** It goes away by itself, since the user loses nothing by missing it. */
  fades?: boolean;
  /** It takes the place of the last remark on that. */
  topic?: Topic;
}

export interface Task {
  /** Whether the work ran to its end. A cancel settles it at once. */
  readonly done: Promise<boolean>;
  cancel(): void;
}

export class Notices {
  readonly #alerts = byId("alerts");
  readonly #notices = byId("notices");
  readonly #running: AbortController[] = [];

  /** Runs `work` under a progress bar of its own. Other work goes on. */
  track(step: Step, name: string, failure: string, work: (progress: Progress) => Promise<void>): Task {
    const running = new AbortController();
    const { signal } = running;
    const cancel = () => running.abort();
    const [title, bar] = [element("b"), element("progress")];
    const card = element("div", "card loading", element("div", "", title, bar), button("", cancel, "Cancel"));
    const report: Progress["report"] = (step, name, fraction) => {
      bar.ariaLabel = `${step} ${name}`;
      setText(title, bar.ariaLabel);
      if (fraction === undefined) bar.removeAttribute("value");
      else bar.value = fraction;
    };
    report(step, name);
    byId("tasks").append(card);
    this.#running.push(running);
    const done = new Promise<boolean>((settle) => {
      signal.addEventListener("abort", () => settle(false));
      work({ signal, report }).then(
        () => settle(true),
        (error) => {
          if (!signal.aborted) this.fail(failure, error);
          settle(false);
        },
      );
    }).finally(() => {
      card.remove();
      this.#running.splice(this.#running.indexOf(running), 1);
    });
    return { done, cancel };
  }

  fail(title: string, cause: unknown): void {
    const code = cause instanceof RigreelError ? cause.code : undefined;
    const text = element("p", "", `${sentence(reason(cause))} ${(code && ADVICE[code]) ?? ""}`.trim());
    const content = [element("b", "", title), text, ...(code ? [element("small", "", code)] : [])];
    this.#alerts.replaceChildren(createCard("failure", content, []));
  }

  tell(lines: readonly string[], { actions = [], fades = false, topic }: Manner = {}): void {
    if (topic) this.withdraw(topic);
    const paragraphs = lines.map((line) => element("p", "", line));
    this.#notices.appendChild(createCard(fades ? "fading" : "", paragraphs, actions)).dataset.topic = topic ?? "";
  }

  withdraw(topic: Topic): void {
    this.#notices.querySelector(`[data-topic="${topic}"]`)?.remove();
  }

  clear(): void {
    this.#alerts.replaceChildren();
    this.#notices.replaceChildren();
  }

  /** Cancels the newest work, else closes the cards. Gives false when there was neither. */
  dismiss(): boolean {
    const open = Boolean(this.#running.length || this.#alerts.firstChild || this.#notices.firstChild);
    if (this.#running.length > 0) this.#running.at(-1)?.abort();
    else this.clear();
    return open;
  }
}

function createCard(kind: string, content: readonly HTMLElement[], actions: readonly Action[]): HTMLElement {
  const buttons = actions.map(({ label, run }) => button("", run, label));
  const body = element("div", "", element("div", "text", ...content), element("div", "actions", ...buttons));
  const close = iconButton("close", "Dismiss", () => card.remove());
  const card = element("div", `card ${kind}`, body, close);
  card.addEventListener("animationend", () => card.remove());
  return card;
}
