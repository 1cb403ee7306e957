// What the oldest supported versions of Three.js lack.
import { Object3D } from "three";

/** Tells the renderer and other listeners that an object is gone, as Object3D.dispose() does where it exists. */
export function announceDisposal(object: Object3D): void {
  if (Object3D.prototype.dispose) Object3D.prototype.dispose.call(object);
  else object.dispatchEvent({ type: "dispose" });
}

/** Takes an object out of its parent, and frees what it holds. */
export function discard(object: Object3D): void {
  object.removeFromParent();
  if (object.dispose) object.dispose();
  else announceDisposal(object);
}

/** Of the affine matrix at `at`. It is negative for a mirror. */
export function determinant(e: ArrayLike<number>, at = 0): number {
  return (
    e[at] * (e[at + 5] * e[at + 10] - e[at + 6] * e[at + 9]) -
    e[at + 4] * (e[at + 1] * e[at + 10] - e[at + 2] * e[at + 9]) +
    e[at + 8] * (e[at + 1] * e[at + 6] - e[at + 2] * e[at + 5])
  );
}
