// Plain copies of a pose's state, for reading and logging.
import { checkIndex } from "../checks.js";
import { RR_NO_MATERIAL, rr_interpolation_names, rr_order_names } from "../generated/shared.js";
import { stringAt } from "../load/decode.js";
import { addressOf } from "../memory.js";
import { type Placement, readCamera, readLight, readMaterial, vec3 } from "../states.js";
import type { CameraState, EulerOrder, LightState, Material, NodeState, Quaternion, Vec3 } from "../types.js";
import type { FlagPart, IntegerPart } from "./pose-layout.js";
import type { PoseMemory } from "./pose-memory.js";

// Where poseTransform() writes each part.
const [TRANSLATION, ROTATION, SCALE, EULER] = [0, 3, 7, 10];

/** A local pose has no angles, so for a clip that is held in place the file's own come from where that plays. */
function heldAngles(
  { heldClip, heldSeconds, model }: PoseMemory,
  node: number,
  rotation: Quaternion,
): Vec3 | undefined {
  if (!heldClip?.owner.alive) return undefined;
  const { address, lease, scratch } = heldClip.motion;
  const { wasm, floats } = lease.heap;
  wasm.poseTransform(addressOf(model.block, lease), wasm.motionPlay(address, heldSeconds), node, scratch);
  const isUnedited = rotation.every((value, i) => value === floats[scratch / 4 + ROTATION + i]);
  return isUnedited ? vec3(floats, scratch / 4 + EULER) : undefined;
}

export function nodeState(pose: PoseMemory, node: number): NodeState {
  pose.checkNode("node", node);
  const { floats, integers, bytes } = pose.heap;
  const { strings, pose: layout } = pose.model.data;
  const integer = (part: IntegerPart): number => integers[pose.word(part) + node];
  const flag = (part: FlagPart): boolean => bytes[pose.address + layout[part] + node] !== 0;
  const order = pose.wasm.poseTransform(pose.block, pose.address, node, pose.scratch);
  const start = pose.scratch / 4;
  const rotation: Quaternion = [...vec3(floats, start + ROTATION), floats[start + ROTATION + 3]];
  return {
    translation: vec3(floats, start + TRANSLATION),
    rotation,
    euler: heldAngles(pose, node, rotation) ?? vec3(floats, start + EULER),
    eulerOrder: rr_order_names[order].toUpperCase() as EulerOrder,
    scale: vec3(floats, start + SCALE),
    visible: flag("visible"),
    deleted: flag("deleted"),
    parent: integer("parents"),
    mesh: integer("meshes"),
    layer: integer("layers"),
    interpolation: rr_interpolation_names[integer("interpolations")],
    interactionMode: integer("interactionModes"),
    highlight: integer("highlights"),
    optimized: flag("optimized"),
    billboard: flag("billboards"),
    decal: flag("decals"),
    userData: stringAt(strings, integer("userData")),
    clientOwner: stringAt(strings, integer("clientOwners")),
  };
}

export function slotMaterial(pose: PoseMemory, node: number, slot: number): Material | undefined {
  pose.checkNode("material", node);
  checkIndex("slot", slot, 2 ** 31);
  const { floats, integers } = pose.heap;
  const { data } = pose.model;
  const { stride } = data.tables.material;
  const base = pose.wasm.poseBaseMaterial(pose.block, pose.address, node, slot);
  const row = pose.model.materialRow(node, slot, base);
  if (row === undefined) return base < 0 ? undefined : readMaterial(data, base, data.materialValues, base * stride);
  if (integers[pose.word("materialBases") + row] === RR_NO_MATERIAL) return undefined;
  return readMaterial(data, base, floats, pose.word("materials") + row * stride);
}

function placement(pose: PoseMemory, index: number): Placement {
  const { floats } = pose.heap;
  const node = pose.wasm.posePlacement(pose.block, pose.address, index, pose.scratch);
  const start = pose.scratch / 4;
  return { node, position: vec3(floats, start), direction: vec3(floats, start + 3), up: vec3(floats, start + 6) };
}

export function lightStates(pose: PoseMemory): LightState[] {
  pose.checkAlive("lights");
  const { data } = pose.model;
  return Array.from({ length: data.lightCount }, (_, i) =>
    readLight(data, pose.heap.floats, pose.word("lights") + i * data.tables.light.stride, placement(pose, i)),
  );
}

export function cameraStates(pose: PoseMemory): CameraState[] {
  pose.checkAlive("cameras");
  const { data } = pose.model;
  return Array.from({ length: data.cameraCount }, (_, i) =>
    readCamera(
      data,
      pose.heap.floats,
      pose.word("cameras") + i * data.tables.camera.stride,
      placement(pose, data.lightCount + i),
    ),
  );
}
