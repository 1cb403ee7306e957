import { Group, Matrix4 } from "three";

/**
 * A playback's root. A Three.js scene forces every object to update its world matrix in every frame, whether or not
 * anything moved. This group passes that on only when it has moved itself.
 */
export class PlaybackGroup extends Group {
  /** The world matrix that the children last followed. */
  readonly #followed = new Matrix4();
  #isStale = true;

  override updateMatrixWorld(force = false): void {
    if (this.matrixAutoUpdate) this.updateMatrix();
    if (this.matrixWorldAutoUpdate && (force || this.matrixWorldNeedsUpdate)) {
      if (this.parent) this.matrixWorld.multiplyMatrices(this.parent.matrixWorld, this.matrix);
      else this.matrixWorld.copy(this.matrix);
    }
    this.matrixWorldNeedsUpdate = false;
    const moved = this.#isStale || !this.#followed.equals(this.matrixWorld);
    if (moved) this.#followed.copy(this.matrixWorld);
    this.#isStale = false;
    const { children } = this;
    for (let i = 0; i < children.length; i++) children[i].updateMatrixWorld(moved);
  }

  /** Box3 and others update the group and single children, which may then be left at a place where it never draws. */
  override updateWorldMatrix(...options: Parameters<Group["updateWorldMatrix"]>) {
    this.#isStale = true;
    return super.updateWorldMatrix(...options);
  }

  /** A copy would never move, and the binding's own objects cannot make one. */
  override clone(): never {
    throw new Error("a playback's group cannot be cloned: call createPlayback(playback.scene) for each copy");
  }
}
