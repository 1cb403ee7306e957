import type { CameraState } from "rigreel";
import { type Camera, MathUtils, Matrix4, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from "three";

/** Radians. Rounding in a world matrix turns an axis by far less, and a real change of axes by far more. */
const LEAST_TURN = 1e-3;

/** The rotation from a node's axes to those of a camera that looks along -Z, or undefined if they are the same. */
export function cameraTurn({ direction, up }: CameraState, nodeWorld: Matrix4): Quaternion | undefined {
  const toNode = nodeWorld.clone().invert();
  const [ahead, above] = [direction, up].map((axis) => new Vector3(...axis).transformDirection(toNode));
  const turn = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(new Vector3(), ahead, above));
  return turn.angleTo(new Quaternion()) > LEAST_TURN ? turn : undefined;
}

export function createCamera({ projection, fieldOfView, height, aspectRatio, near, far }: CameraState): Camera {
  if (projection === "perspective")
    return new PerspectiveCamera(MathUtils.radToDeg(fieldOfView), aspectRatio, near, far);
  const [right, top] = [(height * aspectRatio) / 2, height / 2];
  return new OrthographicCamera(-right, right, top, -top, near, far);
}
