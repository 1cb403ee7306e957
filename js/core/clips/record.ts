// What a public Clip stands for.
import type { Owner } from "../memory.js";
import type { Model } from "../model.js";
import { createMotions, type Motion, type Recipe } from "../play/motion.js";
import type { Scope } from "../play/scope.js";
import type { Clip } from "../types.js";

export const clipRecords = new WeakMap<Clip, ClipRecord>();

export class ClipRecord {
  readonly model: Model;
  readonly recipe: Recipe;
  /** The scene's for one of its own clips. */
  readonly owner: Owner;
  /** One of the scene's own clips or a part of one, which a pose can play by itself. */
  readonly isPlain: boolean;
  #scope: Scope | undefined;
  #motion: Motion | undefined;

  constructor(model: Model, recipe: Recipe, owner: Owner, scope?: Scope) {
    this.model = model;
    this.recipe = recipe;
    this.owner = owner;
    this.isPlain = !recipe.transfer && !recipe.root;
    this.#scope = scope;
  }

  get scope(): Scope {
    this.#scope ??= this.model.scope;
    return this.#scope;
  }

  /** Every pose that mixes the clip shares it, since no result depends on what it played before. */
  get motion(): Motion {
    return this.#motion ?? this.prepare();
  }

  /** Makes the motion unless there is one. A plain clip needs it only once it is mixed. */
  prepare(): Motion {
    this.#motion ??= createMotions(this.model, this.owner, [this.recipe])[0];
    return this.#motion;
  }

  untrimmedTime(seconds: number): number {
    const { part } = this.recipe;
    return part === undefined ? seconds : Math.max(part.from, Math.min(part.from + seconds, part.to));
  }

  checkAlive(what: string): void {
    this.model.checkAlive(what);
    if (!this.owner.alive) throw new Error(`${what} needs a clip that has not been disposed`);
  }
}
