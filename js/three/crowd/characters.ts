// What the host says of each of a crowd's characters, and the squad that draws it.
import { Box3 } from "three";
import { Reach } from "../deform/reach.js";
import { moveBox } from "../support/arrays.js";
import { determinant } from "../support/versions.js";
import type { Figure } from "./figure.js";
import { Squad } from "./squad.js";

const box = new Box3();

export class Characters {
  readonly matrices: Float32Array;
  readonly tints: Float32Array;
  readonly visible: Uint8Array;
  readonly plain: Squad;
  /** Made for the first character whose matrix mirrors. */
  mirrored: Squad | undefined;
  readonly #figure: Figure;
  readonly #reach: Reach;

  constructor(figure: Figure, count: number) {
    this.#figure = figure;
    this.#reach = new Reach(figure.members, figure.joints.nodes.length);
    this.matrices = new Float32Array(count * 16).map((_, at) => +((at % 16) % 5 === 0));
    this.tints = new Float32Array(count * 3).fill(1);
    this.visible = new Uint8Array(count).fill(1);
    this.plain = new Squad(figure, this, false);
  }

  update(skinMatrices: Float32Array, shapeWeights: Float32Array): void {
    const reach = this.#reach;
    const { shapeCount, joints } = this.#figure;
    const { matrices, visible } = this;
    const jointCount = joints.nodes.length;
    this.plain.clear();
    this.mirrored?.clear();
    for (let character = 0; character < visible.length; character++) {
      if (visible[character] === 0) continue;
      reach.enclose(box, skinMatrices, character * jointCount * 16, reach.slack(shapeWeights, character * shapeCount));
      moveBox(box, matrices, character * 16);
      // One character with NaN in its matrix must not take the others' bounds with it.
      if (!Number.isFinite(box.min.distanceToSquared(box.max))) continue;
      if (determinant(matrices, character * 16) < 0) {
        this.mirrored ??= new Squad(this.#figure, this, true);
        this.mirrored.add(character, box, shapeWeights);
      } else this.plain.add(character, box, shapeWeights);
    }
    this.plain.close();
    this.mirrored?.close();
  }

  dispose(): void {
    this.plain.dispose();
    this.mirrored?.dispose();
  }
}
