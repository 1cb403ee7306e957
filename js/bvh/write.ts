import type { ClipReference, Scene, Vec3 } from "rigreel";
import { type Motion, sampleMotion, VALUES_PER_JOINT } from "./motion.js";
import { findJoints, type Joint } from "./skeleton.js";

export interface BvhOptions {
  /** scene.defaultClip by default. Null gives the rest pose, as one frame. */
  clip?: ClipReference | null;
  /** Frames a second: by default the file's frame rate, else 30. */
  fps?: number;
  /** Writes only this node and the joints below it. */
  root?: number | string;
  /** The length of the written unit: 1 by default, and 0.01 for centimetres. */
  metersPerUnit?: number;
}

/** Something that BVH cannot hold. */
export interface BvhWarning {
  readonly code: "BVH_NAME_CHANGED" | "BVH_SCALE_DROPPED";
  readonly message: string;
}

// Deeper joints are indented no further, so that a long chain's text does not grow with the square of its length.
const MOST_TABS = 64;
const MOST_NAMES_SHOWN = 5;

function checkPositive(name: string, value: number): void {
  if (Number.isFinite(value) && value > 0) return;
  throw new (typeof value === "number" ? RangeError : TypeError)(`${name} must be a number above 0, got ${value}`);
}

/** Six decimals are a micrometre. */
function print(value: number): string {
  if (!Number.isFinite(value)) throw new RangeError("the clip gives a pose that is not finite, which BVH cannot hold");
  return `${Math.round(value * 1e6) / 1e6}`;
}

/** The reader's own ends become End Sites again, so that they do not pile up. */
function isEndSite(joints: Joint[], motion: Motion, index: number): boolean {
  const { name, parent, childCount } = joints[index];
  return (
    childCount === 0 &&
    !motion.slides[index] &&
    joints[parent].childCount === 1 &&
    name === `${joints[parent].name}_End`
  );
}

function printHierarchy(joints: Joint[], motion: Motion, scale: number): string[] {
  const lines = ["HIERARCHY"];
  const add = (depth: number, ...texts: string[]) =>
    lines.push(...texts.map((text) => "\t".repeat(Math.min(depth, MOST_TABS)) + text));
  const offset = (vector: Vec3, share = 1) =>
    `\tOFFSET ${vector.map((value) => print(value * scale * share)).join(" ")}`;
  joints.forEach(({ name, depth, childCount }, i) => {
    if (isEndSite(joints, motion, i)) {
      add(depth, "End Site", "{", offset(motion.offsets[i]));
    } else {
      const channels = `${motion.slides[i] ? "6 Xposition Yposition Zposition" : "3"} Zrotation Xrotation Yrotation`;
      add(depth, `${depth === 0 ? "ROOT" : "JOINT"} ${name}`, "{", offset(motion.offsets[i]), `\tCHANNELS ${channels}`);
      // A last bone needs some length to be drawn, so it goes on in line with the one before.
      if (childCount === 0) add(depth + 1, "End Site", "{", offset(motion.offsets[i], 0.5), "}");
    }
    for (let open = depth; open >= (joints[i + 1]?.depth ?? 0); open--) add(open, "}");
  });
  return lines;
}

function printFrames(joints: Joint[], motion: Motion, scale: number): string[] {
  const columns = joints.flatMap((_, i) => {
    const parts = isEndSite(joints, motion, i) ? [] : motion.slides[i] ? [0, 1, 2, 3, 4, 5] : [3, 4, 5];
    return parts.map((part) => ({ at: i * VALUES_PER_JOINT + part, factor: part < 3 ? scale : 1 }));
  });
  const stride = joints.length * VALUES_PER_JOINT;
  return Array.from({ length: motion.values.length / stride }, (_, frame) =>
    columns.map(({ at, factor }) => print(motion.values[frame * stride + at] * factor)).join(" "),
  );
}

function warn(code: BvhWarning["code"], joints: Joint[], text: string): BvhWarning[] {
  if (joints.length === 0) return [];
  const names = joints.slice(0, MOST_NAMES_SHOWN).map(({ name }) => JSON.stringify(name));
  const more = joints.length > names.length ? ` and ${joints.length - names.length} more` : "";
  return [{ code, message: `${text}: ${names.join(", ")}${more}` }];
}

/**
 * The scene's skeleton and one clip, as the text of a BVH file.
 *
 * ```js
 * const { text, warnings } = toBVH(scene, { clip: "Walk", fps: 60 });
 * ```
 */
export function toBVH(scene: Scene, options: BvhOptions = {}): { text: string; warnings: BvhWarning[] } {
  if (typeof scene?.bake !== "function") throw new TypeError("scene must be a scene of rigreel");
  if (typeof options !== "object" || options === null) throw new TypeError(`options must be an object, got ${options}`);
  const {
    clip: reference = scene.defaultClip ?? null,
    fps = scene.file.frameRate ?? 30,
    root,
    metersPerUnit = 1,
  } = options;
  checkPositive("fps", fps);
  checkPositive("metersPerUnit", metersPerUnit);
  if (scene.nodes.count === 0) throw new RangeError("the scene has no nodes, and BVH needs one");
  const clip = reference === null ? null : scene.findClip(reference);
  const joints = findJoints(scene, root === undefined ? -1 : scene.bake(null, { times: [], nodes: [root] }).nodes[0]);

  // Frames are evenly spaced, so the last is the nearest to the clip's end.
  const duration = clip?.duration ?? 0;
  const times = Array.from({ length: Math.round(duration * fps) + 1 }, (_, frame) => Math.min(frame / fps, duration));
  const motion = sampleMotion(scene, clip, joints, times);
  const scale = (scene.space === "source" ? scene.file.metersPerUnit : 1) / metersPerUnit;
  const lines = printHierarchy(joints, motion, scale).concat(
    ["MOTION", `Frames: ${times.length}`, `Frame Time: ${1 / fps}`],
    printFrames(joints, motion, scale),
  );

  const renamed = joints.filter(({ node, name }) => node >= 0 && name !== scene.nodes.names[node]);
  const rescaled = joints.filter((_, i) => motion.rescales[i]);
  return {
    text: `${lines.join("\n")}\n`,
    warnings: [
      ...warn("BVH_NAME_CHANGED", renamed, "BVH names are single words and differ from each other, so some became"),
      ...warn(
        "BVH_SCALE_DROPPED",
        rescaled,
        "BVH has no scale, so these joints keep their places but not their changing size",
      ),
    ],
  };
}
