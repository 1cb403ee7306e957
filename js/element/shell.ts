// What the element shows until its picture is ready: the poster, the progress, or why it failed.
import baseStyle from "../viewer/style/base.css";
import stageStyle from "../viewer/style/stage.css";
import transportStyle from "../viewer/style/transport.css";
import { element } from "../viewer/ui/dom.js";
import elementStyle from "./element.css";

let sheet: CSSStyleSheet | undefined;

export class Shell {
  readonly root: ShadowRoot;
  readonly #poster = Object.assign(element("img", "poster"), { alt: "", hidden: true });
  readonly #bar = Object.assign(element("progress"), { ariaLabel: "Loading", hidden: true });
  readonly #failure = Object.assign(element("p", "failure"), { role: "alert" });
  readonly #cover = element("div", "cover", this.#poster, this.#bar, this.#failure);

  constructor(host: HTMLElement) {
    // Unlike a <style> element, this needs nothing of the page's content security policy.
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync([baseStyle, stageStyle, transportStyle, elementStyle].join("\n"));
    }
    this.root = host.attachShadow({ mode: "open" });
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.#cover);
  }

  setPoster(address: string): void {
    this.#poster.hidden = !address;
    if (address) this.#poster.src = address;
  }

  /** With neither, it shows the poster alone. */
  cover({ progress, failure = "" }: { progress?: number; failure?: string } = {}): void {
    this.#cover.hidden = false;
    this.#bar.hidden = progress === undefined;
    this.#bar.value = progress ?? 0;
    this.#failure.textContent = failure;
  }

  uncover(): void {
    this.#cover.hidden = true;
  }
}
