// GLTFExporter writes invalid glTF from two things that Three.js itself plays well. These mend them.
import { type AnimationClip, type Object3D, type SkinnedMesh, VectorKeyframeTrack } from "three";

function holds(ancestor: Object3D, object: Object3D | null): boolean {
  while (object && object !== ancestor) object = object.parent;
  return object !== null;
}

/** It takes a skeleton's first bone for the root of all the others, and files list joints in any order. */
export function putRootBonesFirst(model: Object3D): void {
  const renumbered = new Set<unknown>();
  model.traverse((object) => {
    const { isSkinnedMesh, skeleton, geometry } = object as SkinnedMesh;
    if (!isSkinnedMesh) return;
    const { bones, boneInverses } = skeleton;
    const top = bones.reduce((best, bone, i) => (bone !== bones[best] && holds(bone, bones[best]) ? i : best), 0);
    if (top === 0) return;
    [bones[0], bones[top]] = [bones[top], bones[0]];
    [boneInverses[0], boneInverses[top]] = [boneInverses[top], boneInverses[0]];
    if (renumbered.has(geometry)) return;
    renumbered.add(geometry);
    const [joints, weights] = [geometry.attributes.skinIndex.array, geometry.attributes.skinWeight.array];
    for (let i = 0; i < joints.length; i++) {
      if (weights[i] !== 0 && (joints[i] === 0 || joints[i] === top)) joints[i] = top - joints[i];
    }
  });
}

/** glTF has no empty animations, and no tracks of visibility, so such a clip gets one key that holds `object` where it is. */
export function fillEmptyClips(clips: readonly AnimationClip[], object: Object3D | undefined): void {
  for (const { tracks } of clips) {
    if (object && tracks.every(({ name }) => name.endsWith(".visible")))
      tracks.push(new VectorKeyframeTrack(`${object.name}.position`, [0], object.position.toArray()));
  }
}
