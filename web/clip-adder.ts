// Adds several files' motions to the model, and says how that went: first what was left out, then what was added.
import type { Input } from "../js/viewer/files/input.js";
import { type Loaded, type Progress, readInput } from "../js/viewer/files/read.js";
import type { ListedClip } from "../js/viewer/state/model.js";
import type { Player } from "../js/viewer/state/player.js";
import { count, reason, sentence, some } from "../js/viewer/ui/format.js";
import { prefersStillness } from "../js/viewer/viewer.js";
import type { Action, Notices } from "./ui/notices.js";

export class ClipAdder {
  readonly #player: Player;
  readonly #added: ListedClip[] = [];
  readonly #refusals: string[] = [];
  readonly #unfollowed = new Set<string>();
  #retargeted = 0;

  constructor(player: Player) {
    this.#player = player;
  }

  get addedNothing(): boolean {
    return this.#added.length === 0;
  }

  /** Gives nothing for a bad file, which then goes in the report. */
  async read(input: Input, progress: Progress): Promise<Loaded | undefined> {
    try {
      return await readInput(input, progress, this.#player.model?.origin?.span);
    } catch (error) {
      progress.signal.throwIfAborted();
      this.#refuse(input.name, error);
      return undefined;
    }
  }

  add(motion: Loaded): void {
    try {
      const { added, retargeted, leftOut } = this.#player.addMotion(motion);
      this.#added.push(...added);
      if (retargeted) this.#retargeted += added.length;
      for (const joint of leftOut) this.#unfollowed.add(joint);
    } catch (error) {
      this.#refuse(motion.name, error);
    }
  }

  /** Plays the first new clip. */
  report(notices: Notices, ...actions: Action[]): void {
    const [first] = this.#added;
    const lines = [...this.#refusals];
    if (first) {
      this.#player.setClip(first);
      this.#player.setPlaying(!prefersStillness());
      lines.push(this.#summary(first));
    }
    if (this.#unfollowed.size > 0) lines.push(`The character has nothing that follows ${some([...this.#unfollowed])}.`);
    if (lines.length > 0) notices.tell(lines, { actions, fades: this.#refusals.length === 0 });
  }

  #summary(first: ListedClip): string {
    const playing = `Playing ${first.label} on ${this.#player.model?.name}`;
    if (this.#added.length === 1) return `${playing}${this.#retargeted > 0 ? ", retargeted to its body" : ""}.`;
    const share = this.#retargeted === this.#added.length ? "all" : `${count(this.#retargeted)} of them`;
    const retargeted = this.#retargeted > 0 ? `, ${share} retargeted` : "";
    return `Added ${count(this.#added.length, "clip")}${retargeted}. ${playing}.`;
  }

  #refuse(name: string, error: unknown): void {
    this.#refusals.push(`${name} was left out. ${sentence(reason(error))}`);
  }
}
