// The change of axes and units that an exporter made to a whole rig.
import {
  aim,
  angleBetween,
  compose,
  cross,
  dot,
  IDENTITY,
  inverse,
  invert,
  length,
  multiply,
  NOWHERE,
  ORIGIN,
  type Placement,
  quantile,
  rotate,
  turnBetween,
  vectorOf,
  X,
  Y,
} from "../humanoid/geometry.js";
import type { RigSource } from "../humanoid/rig.js";
import type { Quaternion, Vec3 } from "../types.js";
import type { Pairing } from "./pairing.js";

/** What a node's frame is in the frame of its counterpart in the source. */
export interface Convention {
  rotation: Quaternion;
  scale: number;
  /** The source's world in the target's. */
  toTarget: Placement;
}

/** The turn from the file's axes to glTF's. A left-handed file has its Z negated first. */
function fileTurn({ file: { axes } }: RigSource): Quaternion {
  const [right, up, front] = [axes.right, axes.up, axes.front].map(vectorOf);
  const unmirrored = (v: Vec3): Vec3 => (dot(cross(right, up), front) < 0 ? [v[0], v[1], -v[2]] : v);
  return aim(unmirrored(up), Y, unmirrored(right), X);
}

function toGltf(scene: RigSource): Placement {
  return scene.space === "gltf"
    ? NOWHERE
    : { position: ORIGIN, rotation: fileTurn(scene), scale: scene.file.metersPerUnit };
}

/** `top` is the first node whose transform the clip drives. */
export function inferConvention({ target, source, sources, bones }: Pairing, top: number): Convention {
  const toTarget = compose(invert(toGltf(target.scene)), toGltf(source.scene));
  const [own, theirs] = [target.rest(top), compose(toTarget, source.rest(sources[top]))];

  // An exporter that changes axes turns either the top node alone or every joint. A bone tells which in any pose, and
  // the top node only if the rest poses agree, so its angle counts for a quarter of one bone's.
  const misfit = (turn: Quaternion): number =>
    bones.reduce((sum, bone) => sum + angleBetween(rotate(turn, bone.own), bone.theirs), 0) +
    turnBetween(multiply(theirs.rotation, turn), own.rotation) / 4;
  const turn = multiply(inverse(fileTurn(source.scene)), fileTurn(target.scene));
  const rounding = 1e-4;

  // An exporter that changes units scales either every length or the top node alone. The nearest two units in use,
  // inches and centimetres, are 2.54 apart, so a factor under 2 is the figure's own size.
  const [plain, scaled] = [1 / toTarget.scale, Math.abs(own.scale / theirs.scale)];
  const measured = quantile(
    bones.map((bone) => length(bone.theirs) / length(bone.own)),
    0.5,
  );
  const gap = (a: number, b: number): number => Math.abs(Math.log2(a / b));
  const isScaled =
    gap(scaled, plain) > 1 && Number.isFinite(gap(scaled, plain)) && !(gap(measured, plain) <= gap(measured, scaled));
  return {
    rotation: misfit(turn) < misfit(IDENTITY) - rounding ? turn : IDENTITY,
    scale: isScaled ? scaled : plain,
    toTarget,
  };
}
