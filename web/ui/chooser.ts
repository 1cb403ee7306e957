// Asks which model to open when several arrive together, and keeps the list one click away.
import type { LocalModel } from "../files/local.js";
import { button, byId, element, fill, onClick } from "./dom.js";
import { byteSize } from "./format.js";

type Choose = (model: LocalModel, all: readonly LocalModel[]) => void;

export class Chooser {
  readonly #dialog = byId<HTMLDialogElement>("chooser");
  readonly #reopen = onClick("choose", () => this.#dialog.showModal());
  readonly #choose: Choose;

  constructor(choose: Choose) {
    this.#choose = choose;
    this.#reopen.setAttribute("aria-label", "Dropped files");
    onClick("chooser-close", () => this.#dialog.close());
  }

  offer(models: readonly LocalModel[]): void {
    this.#dialog.close();
    this.#reopen.hidden = models.length < 2;
    const choices = models.map((model) => {
      const folder = model.path.slice(0, model.path.lastIndexOf("/") + 1);
      const pick = () => {
        this.#dialog.close();
        this.#choose(model, models);
      };
      const details = [byteSize(model.file.size), folder].filter(Boolean).join(" · ");
      return button("", pick, element("b", "", model.name), element("small", "", details));
    });
    fill(byId("choices"), choices);
    if (models.length < 2) return;
    this.#dialog.showModal();
    choices[0].focus();
  }
}
