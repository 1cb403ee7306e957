// Small scenes for the command line's tests.
import { line } from "./core.mjs";
import { Fbx } from "./fbx-writer.mjs";

/** For each bone, its names in two schemes, its parent, and its offset in metres on the left side of a T-pose. */
const TRUNK = [
  ["Hips", "pelvis", undefined, [0, 1, 0]],
  ["Spine", "spine_01", "Hips", [0, 0.2, 0]],
  ["Neck", "neck_01", "Spine", [0, 0.3, 0]],
  ["Head", "head", "Neck", [0, 0.1, 0]],
];
const LIMBS = [
  ["Arm", "upperarm", "Spine", [0.2, 0.25, 0]],
  ["ForeArm", "lowerarm", "Arm", [0.3, 0, 0]],
  ["Hand", "hand", "ForeArm", [0.25, 0, 0]],
  ["UpLeg", "thigh", "Hips", [0.1, -0.05, 0]],
  ["Leg", "calf", "UpLeg", [0, -0.45, 0]],
  ["Foot", "foot", "Leg", [0, -0.45, 0]],
];

/**
 * A figure `size` times the size of the table, with Mixamo's names or Unreal's. With `raises`, its one clip turns the
 * left arm from level to straight up in a second. With `stillTake`, a clip whose keys move nothing comes first.
 */
export function human({ unreal = false, size = 1, raises = false, stillTake = false } = {}) {
  const fbx = new Fbx({ unit: 100 });
  const joints = {};
  const add = (key, name, parent, [x, y, z]) => {
    joints[key] = fbx.joint(name, { parent, translation: [x * size, y * size, z * size] });
  };
  for (const [name, other, parent, offset] of TRUNK) add(name, unreal ? other : name, joints[parent], offset);
  for (const side of ["Left", "Right"]) {
    for (const [name, other, parent, [x, y, z]] of LIMBS) {
      const written = unreal ? `${other}_${side[0].toLowerCase()}` : side + name;
      add(side + name, written, joints[side + parent] ?? joints[parent], [side === "Left" ? x : -x, y, z]);
    }
  }
  if (stillTake) fbx.clip("Take 001").animate(joints.LeftArm, "Lcl Rotation", { z: line(0, 0) });
  if (raises) fbx.clip("mixamo.com").animate(joints.LeftArm, "Lcl Rotation", { z: line(0, 90) });
  return fbx.binary();
}

/** Where the left hand of a figure of that size is once its arm is up. */
export const raisedHand = (size) => [0.2 * size, 2 * size, 0];

/** A triangle whose image is "wall.tga" in another folder. */
export function wall() {
  const fbx = new Fbx();
  const materials = [fbx.material("Wall", {}, { maps: { DiffuseColor: fbx.texture("..\\maps\\wall.tga") } })];
  fbx.mesh("Wall", { points: [0, 0, 0, 1, 0, 0, 1, 1, 0], polygons: [[0, 1, 2]], uvs: [0, 0, 1, 0, 1, 1], materials });
  return fbx.binary();
}
