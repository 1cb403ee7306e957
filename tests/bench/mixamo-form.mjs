// A generated figure with the form of Mixamo's downloads: 65 joints, of which 52 have a cubic key on every frame, and a
// pre-rotation and a special inherit mode on each, although every scale is 1 but for rounding.
import { Fbx, KEY } from "../js/support/fbx-writer.mjs";

const FRAMES_PER_SECOND = 30;

/** Chains of joints, each after the one that it hangs from. The last joint of a chain that ends is not keyed. */
function chains() {
  const side = (s) => [
    ["Spine2", [`${s}Shoulder`, `${s}Arm`, `${s}ForeArm`, `${s}Hand`]],
    ...["Thumb", "Index", "Middle", "Ring", "Pinky"].map((finger) => [
      `${s}Hand`,
      [1, 2, 3, 4].map((k) => `${s}Hand${finger}${k}`),
    ]),
  ];
  const leg = (s) => ["Hips", [`${s}UpLeg`, `${s}Leg`, `${s}Foot`, `${s}ToeBase`, `${s}Toe_End`]];
  const trunk = [undefined, ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head", "HeadTop_End"]];
  return [trunk, ...side("Left"), ...side("Right"), leg("Left"), leg("Right")];
}

export function mixamoForm(seconds = 4) {
  const fbx = new Fbx();
  const clip = fbx.clip("mixamo.com", { stop: seconds });
  const times = Array.from({ length: seconds * FRAMES_PER_SECOND + 1 }, (_, frame) => frame / FRAMES_PER_SECOND);
  const wave = (size, phase, drift = 0) => ({
    times,
    values: times.map((time) => size * Math.sin(2 * Math.PI * time + phase) + drift * time),
    flags: KEY.auto | KEY.timeIndependent,
  });
  const joints = new Map();
  for (const [above, names] of chains()) {
    for (const [k, name] of names.entries()) {
      const n = joints.size;
      const joint = fbx.joint(`mixamorig:${name}`, {
        parent: joints.get(names[k - 1] ?? above),
        translation: [0, n === 0 ? 100 : 12, 0],
        scale: [1, 1 + (n % 3) * 2 ** -23, 1],
        properties: { PreRotation: [7 * n, 3, -5 * n], RotationActive: true, InheritType: 0 },
      });
      joints.set(name, joint);
      if (/(4|End)$/.test(name)) continue;
      clip.animate(joint, "Lcl Rotation", { x: wave(25, n), y: wave(10, 2 * n), z: wave(15, 3 * n) });
      if (n === 0) clip.animate(joint, "Lcl Translation", { x: wave(3, 0), y: wave(2, 1), z: wave(1, 2, 140) });
    }
  }
  return new Uint8Array(fbx.binary());
}
