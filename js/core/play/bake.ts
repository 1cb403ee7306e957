import type { BakeChannel, Baked, BakeOptions, ClipReference } from "../api.js";
import { checkFinite, checkIndex, checkType, show } from "../checks.js";
import type { ClipRecord } from "../clips/record.js";
import { allocating } from "../errors.js";
import { rr_bake_channel, rr_bake_job, rr_bake_kind_names } from "../generated/shared.js";
import { addressOf, Layout, type Lease } from "../memory.js";
import type { Model } from "../model.js";
import { findNode } from "../nodes.js";
import { createMotions, type Motion } from "./motion.js";
import type { PoseLayout } from "./pose-layout.js";

type ArrayType = Float32ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
type Channel = [Type: ArrayType, width: number, kind: (typeof rr_bake_kind_names)[number], part?: keyof PoseLayout];

const CHANNELS: Record<BakeChannel, Channel> = {
  translations: [Float32Array, 3, "translation"],
  rotations: [Float32Array, 4, "rotation"],
  scales: [Float32Array, 3, "scale"],
  worldTranslations: [Float32Array, 3, "world-translation"],
  worldRotations: [Float32Array, 4, "world-rotation"],
  worldScales: [Float32Array, 3, "world-scale"],
  worldMatrices: [Float32Array, 16, "copy", "worldMatrices"],
  visible: [Uint8Array, 1, "copy", "visible"],
  deleted: [Uint8Array, 1, "copy", "deleted"],
  drawn: [Uint8Array, 1, "copy", "drawn"],
  parents: [Int32Array, 1, "copy", "parents"],
  meshes: [Int32Array, 1, "copy", "meshes"],
  // As wide as scene.materialLayout says.
  materialValues: [Float32Array, 0, "material", "materials"],
};

// Each time is one division, so none drifts. A frame within a thousandth of a frame of the end is the end.
function frameTimes(duration: number, fps: number): Float64Array {
  checkFinite("fps", fps);
  if (fps <= 0) throw new RangeError(`fps must be above 0, got ${fps}`);
  const last = Math.max(duration > 0 ? 1 : 0, Math.ceil(duration * fps - 1e-3));
  const times = allocating(() => new Float64Array(last + 1));
  for (let frame = 0; frame < last; frame++) times[frame] = frame / fps;
  if (last > 0) times[last] = Math.abs(last / fps - duration) < 1e-8 ? last / fps : duration;
  return times;
}

function givenTimes(times: ArrayLike<number>): Float64Array {
  checkType("times", times, "object");
  const listed = times instanceof Float64Array ? times : Array.from(times);
  for (let i = 0; i < listed.length; i++) if (!Number.isFinite(listed[i])) checkFinite(`times[${i}]`, listed[i]);
  return new Float64Array(listed);
}

/** Those that the host lists, or else all. */
function chooseItems<Item>(
  name: string,
  items: ArrayLike<Item> | undefined,
  count: number,
  find: (item: Item) => number,
): Int32Array {
  if (items === undefined) return new Int32Array(count).map((_, index) => index);
  checkType(name, items, "object");
  return Int32Array.from(items, find);
}

interface Request {
  record: ClipRecord | undefined;
  times: Float64Array;
  nodes: Int32Array;
  rows: Int32Array;
  names: readonly BakeChannel[];
}

function readRequest(model: Model, reference: ClipReference | null, options: BakeOptions): Request {
  checkType("options", options, "object");
  const clip = reference === null ? undefined : model.findClip(reference);
  if (options.times !== undefined && options.fps !== undefined) throw new TypeError("give fps or times, not both");
  const times =
    options.times === undefined
      ? frameTimes(clip?.duration ?? 0, options.fps ?? model.data.file.frameRate ?? 30)
      : givenTimes(options.times);
  const { channels = ["translations", "rotations", "scales"] } = options;
  if (!Array.isArray(channels)) throw new TypeError(`channels must be an array, got ${show(channels)}`);
  const names: BakeChannel[] = Array.from(channels);
  for (const name of names) {
    if (!Object.hasOwn(CHANNELS, name))
      throw new RangeError(`channel ${show(name)} is not one of ${Object.keys(CHANNELS).join(", ")}`);
  }
  const nodes = chooseItems("nodes", options.nodes, model.nodeCount, (node) => findNode(model.nodes, node));
  const rowCount = model.data.animatedMaterials.length;
  const rows = chooseItems(
    "materialRows",
    options.materialRows,
    names.includes("materialValues") ? rowCount : 0,
    (row) => {
      checkIndex("material row", row, rowCount);
      return row;
    },
  );
  return { record: clip && model.record(clip), times, nodes, rows, names };
}

// A converter bakes one clip in thousands of small calls, and setting a motion up costs as much as the scene is large.
// So each scene keeps the motion of the last plain clip that it baked.
const lastMotions = new WeakMap<Model, { record: ClipRecord; motion: Motion }>();

function keptMotion(model: Model, record: ClipRecord): Motion {
  const last = lastMotions.get(model);
  if (last?.record === record) return last.motion;
  if (last) model.owner.release(last.motion.lease);
  lastMotions.delete(model);
  const [motion] = createMotions(model, model.owner, [record.recipe]);
  lastMotions.set(model, { record, motion });
  return motion;
}

/** Leases the layout in one heap with a motion. */
function leaseWithMotion(
  model: Model,
  record: ClipRecord | undefined,
  layout: Layout,
): { lease: Lease; motion: number } {
  const kept = record?.isPlain ? keptMotion(model, record) : undefined;
  const beside = kept && model.owner.leaseBeside(kept.lease, layout.size);
  if (kept && beside) return { lease: beside, motion: kept.address };
  const [{ lease, address }] = createMotions(model, model.owner, [record?.recipe ?? { clip: -1 }], layout);
  return { lease, motion: address };
}

export function bake<Name extends BakeChannel>(
  model: Model,
  reference: ClipReference | null,
  options: BakeOptions<Name>,
): Baked<Name> {
  const { record, times, nodes, rows, names } = readRequest(model, reference, options);
  const isDerived = record !== undefined && !record.isPlain;
  const partSize = record?.isPlain
    ? model.home.heap.wasm.bakeScratchSize(addressOf(model.block, model.home), record.recipe.clip)
    : 0;
  const layout = new Layout();
  const at = {
    job: layout.add(rr_bake_job.sizeof),
    pose: layout.add(isDerived ? model.data.pose.size : 0),
    scratch: layout.add(Math.max(partSize, model.nodeCount)),
    times: layout.add(times.byteLength),
    nodes: layout.add(nodes.byteLength),
    rows: layout.add(rows.byteLength),
    channels: layout.add(rr_bake_channel.sizeof * names.length),
  };
  const channels = names.map((name) => {
    const [Type, nodeWidth, kind, part] = CHANNELS[name];
    const [width, itemCount] =
      kind === "material" ? [model.data.tables.material.stride, rows.length] : [nodeWidth, nodes.length];
    const length = times.length * itemCount * width;
    return { name, Type, kind, part, width, length, out: layout.add(length * Type.BYTES_PER_ELEMENT) };
  });

  const { lease, motion } = leaseWithMotion(model, record, layout);
  try {
    const { heap, address: base } = lease;
    if (isDerived) {
      heap.wasm.poseInit(addressOf(model.block, lease), base + at.pose);
      record.scope.applyTo(heap, addressOf(model.block, lease), base + at.pose, base + at.scratch);
    }
    heap.doubles.set(times, (base + at.times) / 8);
    heap.integers.set(nodes, (base + at.nodes) / 4);
    heap.integers.set(rows, (base + at.rows) / 4);
    channels.forEach(({ Type, kind, part, width, out }, index) => {
      heap.writeStruct(base + at.channels + index * rr_bake_channel.sizeof, rr_bake_channel, {
        kind: rr_bake_kind_names.indexOf(kind),
        offset: part ? model.data.pose[part] : 0,
        item_size: width * Type.BYTES_PER_ELEMENT,
        out: base + out,
      });
    });
    heap.writeStruct(base + at.job, rr_bake_job, {
      motion,
      pose: isDerived ? base + at.pose : 0,
      time_count: times.length,
      node_count: nodes.length,
      row_count: rows.length,
      channel_count: channels.length,
      times: base + at.times,
      nodes: base + at.nodes,
      rows: base + at.rows,
      channels: base + at.channels,
      scratch: base + at.scratch,
    });
    heap.wasm.bake(base + at.job);
    const arrays = channels.map(({ name, Type, out, length }) => [
      name,
      allocating(() => new Type(heap.buffer, base + out, length).slice()),
    ]);
    return { times, nodes, ...Object.fromEntries(arrays) };
  } finally {
    model.owner.release(lease);
  }
}
