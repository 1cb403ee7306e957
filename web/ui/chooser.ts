// Asks which model to open when several arrive together, and keeps the list one click away.
import { hasJoints } from "../../js/viewer/state/motion.js";
import type { Player } from "../../js/viewer/state/player.js";
import { button, element, fill } from "../../js/viewer/ui/dom.js";
import { byteSize } from "../../js/viewer/ui/format.js";
import { isRecordingName, type LocalModel } from "../files/local.js";
import { byId, onClick } from "./dom.js";

interface Choices {
  open(model: LocalModel, all: readonly LocalModel[]): void;
  addClips(models: readonly LocalModel[]): void;
}

export class Chooser {
  readonly #dialog = byId<HTMLDialogElement>("chooser");
  readonly #reopen = onClick("choose", () => this.ask());
  readonly #addAll = onClick("add-all", () => this.#choices.addClips(this.#possibleMotions));
  readonly #player: Player;
  readonly #choices: Choices;
  #models: readonly LocalModel[] = [];

  constructor(player: Player, choices: Choices) {
    this.#player = player;
    this.#choices = choices;
    this.#dialog.addEventListener(
      "click",
      ({ target }) => (target as Element).closest("button") && this.#dialog.close(),
    );
  }

  get #possibleMotions(): LocalModel[] {
    return this.#models.filter((model) => !isRecordingName(model) && model !== this.#player.model?.origin?.input);
  }

  /** The list stays until another takes its place, whatever else is opened. */
  keep(models: readonly LocalModel[]): void {
    this.#models = models;
    this.#reopen.hidden = false;
    const choices = models.map((model) => {
      const folder = model.path.slice(0, model.path.lastIndexOf("/") + 1);
      const details = element("small", "", [byteSize(model.file.size), folder].filter(Boolean).join(" · "));
      return button("", () => this.#choices.open(model, models), element("b", "", model.name), details);
    });
    fill(byId("choices"), choices);
  }

  ask(): void {
    const { model } = this.#player;
    this.#addAll.hidden = !model?.origin || !hasJoints(model.scene) || this.#possibleMotions.length === 0;
    this.#addAll.textContent = `Add their motions to ${model?.name}`;
    if (!this.#dialog.open) this.#dialog.showModal();
    byId("choices").querySelector("button")?.focus();
  }
}
