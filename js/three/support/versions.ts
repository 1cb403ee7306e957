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
export function determinant(matrices: ArrayLike<number>, at = 0): number {
  const xx = matrices[at];
  const xy = matrices[at + 1];
  const xz = matrices[at + 2];
  const yx = matrices[at + 4];
  const yy = matrices[at + 5];
  const yz = matrices[at + 6];
  return (
    (xy * yz - xz * yy) * matrices[at + 8] +
    (xz * yx - xx * yz) * matrices[at + 9] +
    (xx * yy - xy * yx) * matrices[at + 10]
  );
}
