import { type Camera, Matrix4, type Object3D, Quaternion, Vector3 } from "three";

const placed = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

/**
 * Makes an object turn its +Z to whichever camera draws or picks it, or its -Z in a left-handed scene. Only its
 * world matrix changes, and only for that moment.
 */
export function makeBillboard(object: Object3D, leftHanded: boolean): void {
  const turn = (camera: Camera) => {
    if (!object.parent) return;
    camera.matrixWorld.decompose(position, rotation, scale);
    placed.multiplyMatrices(object.parent.matrixWorld, object.matrix);
    scale.setFromMatrixScale(placed);
    if (object.matrix.determinant() < 0) scale.x = -scale.x;
    if (leftHanded) scale.z = -scale.z;
    object.matrixWorld.compose(position.setFromMatrixPosition(placed), rotation, scale);
    for (const child of object.children) child.matrixWorld.copy(object.matrixWorld);
  };
  const { raycast } = object;
  object.raycast = (raycaster, hits) => {
    if (raycaster.camera) turn(raycaster.camera);
    raycast.call(object, raycaster, hits);
  };
  object.traverse((part) => {
    part.onBeforeRender = (_renderer, _scene, camera) => turn(camera);
    // Culling and shadows come before the turn.
    part.frustumCulled = false;
    part.castShadow = false;
  });
}
