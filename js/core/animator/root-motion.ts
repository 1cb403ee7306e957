// Adds up how far the in-place clips of some actions would have moved the figure in their last step.
import { nearestTurn, type RootStep, readRootStep } from "../clips/root-step.js";
import type { Vec3 } from "../types.js";
import type { Action, Voice } from "./action.js";

const newStep = (): RootStep => [0, 0, 0, 0];

export class RootMotion {
  readonly travel: Vec3 = [0, 0, 0];
  turn = 0;
  readonly #up: Vec3;
  // Scratch, so that nothing is allocated.
  readonly #start = newStep();
  readonly #piece = newStep();
  readonly #lap = newStep();
  readonly #whole = newStep();

  constructor(up: Vec3) {
    this.#up = up;
  }

  /** Adds the travel of `step`, turned about the up axis, to that of `to`. They may be one. */
  #addTurned(to: RootStep, step: RootStep, radians: number): void {
    const up = this.#up;
    const x = step[0];
    const y = step[1];
    const z = step[2];
    const cosine = Math.cos(radians);
    const sine = Math.sin(radians);
    const rise = (x * up[0] + y * up[1] + z * up[2]) * (1 - cosine);
    to[0] += x * cosine + (up[1] * z - up[2] * y) * sine + up[0] * rise;
    to[1] += y * cosine + (up[2] * x - up[0] * z) * sine + up[1] * rise;
    to[2] += z * cosine + (up[0] * y - up[1] * x) * sine + up[2] * rise;
  }

  /** Makes `step` go on by `next`, which is in the axes that it ends in. */
  #append(step: RootStep, next: RootStep): void {
    this.#addTurned(step, next, step[3]);
    step[3] += next[3];
  }

  /** Appends the motion between two times of the playhead to `step`. */
  #appendPiece(step: RootStep, voice: Voice, from: number, to: number): void {
    const { record } = voice;
    const start = readRootStep(record, from * voice.timeScale, this.#start);
    const piece = readRootStep(record, to * voice.timeScale, this.#piece);
    for (let i = 0; i < piece.length; i++) piece[i] -= start[i];
    this.#addTurned(step, piece, step[3] - start[3]);
    step[3] += record.recipe.root?.steady ? piece[3] : nearestTurn(piece[3], 0);
  }

  #stepOf(action: Action, voice: Voice): RootStep {
    const { from, to, laps, length } = action.playhead;
    const whole = this.#whole.fill(0);
    if (laps === 0) {
      this.#appendPiece(whole, voice, from, to);
      return whole;
    }
    const exit = laps > 0 ? length : 0;
    this.#appendPiece(whole, voice, from, exit);
    const lap = this.#lap.fill(0);
    if (Math.abs(laps) > 1) this.#appendPiece(lap, voice, length - exit, exit);
    // By doubling, so that any number of laps takes few steps.
    for (let left = Math.abs(laps) - 1; left >= 1 && Number.isFinite(left); left = Math.floor(left / 2)) {
      if (left % 2 === 1) this.#append(whole, lap);
      this.#append(lap, lap);
    }
    this.#appendPiece(whole, voice, length - exit, to);
    return whole;
  }

  measure(actions: readonly Action[]): void {
    const { travel } = this;
    travel.fill(0);
    this.turn = 0;
    for (let i = 0; i < actions.length; i++) {
      const action = actions[i];
      for (let k = 0; k < action.voices.length; k++) {
        const voice = action.voices[k];
        const weight = voice.rootWeight;
        if (weight === 0 || !voice.record.recipe.root) continue;
        voice.record.checkAlive("animator.travel");
        const step = this.#stepOf(action, voice);
        for (let axis = 0; axis < 3; axis++) travel[axis] += step[axis] * weight;
        this.turn += step[3] * weight;
      }
    }
  }
}
