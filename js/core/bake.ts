import type { BakeChannel, Baked, BakeOptions, ClipReference } from "./api.js";
import { checkFinite, checkType, show } from "./checks.js";
import { allocating } from "./errors.js";
import type { PoseLayout } from "./imported.js";
import { Layout } from "./memory.js";
import type { Model } from "./model.js";
import { createMotions } from "./motion.js";
import { findNode } from "./nodes.js";

type ArrayType = Float32ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;

// A kind above 0 is the part of the world matrix that rr_bake_kind names; the others are copies of a pose's array.
const CHANNELS: Record<BakeChannel, [Type: ArrayType, width: number, kind?: number]> = {
  translations: [Float32Array, 3],
  rotations: [Float32Array, 4],
  scales: [Float32Array, 3],
  worldTranslations: [Float32Array, 3, 1],
  worldRotations: [Float32Array, 4, 2],
  worldScales: [Float32Array, 3, 3],
  worldMatrices: [Float32Array, 16],
  visible: [Uint8Array, 1],
  deleted: [Uint8Array, 1],
  drawn: [Uint8Array, 1],
  parents: [Int32Array, 1],
  meshes: [Int32Array, 1],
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
  for (let i = 0; i < times.length; i++) if (!Number.isFinite(times[i])) checkFinite(`times[${i}]`, times[i]);
  return Float64Array.from(times);
}

export function bake<Channel extends BakeChannel>(
  model: Model,
  reference: ClipReference | null,
  options: BakeOptions<Channel>,
): Baked<Channel> {
  checkType("options", options, "object");
  const clip = reference === null ? undefined : model.findClip(reference);
  if (options.times !== undefined && options.fps !== undefined) throw new TypeError("give fps or times, not both");
  const times =
    options.times === undefined
      ? frameTimes(clip?.duration ?? 0, options.fps ?? model.data.file.frameRate ?? 30)
      : givenTimes(options.times);
  if (options.nodes !== undefined) checkType("nodes", options.nodes, "object");
  if (options.channels !== undefined && !Array.isArray(options.channels))
    throw new TypeError(`channels must be an array, got ${show(options.channels)}`);
  const nodes = options.nodes
    ? Int32Array.from(options.nodes, (node) => findNode(model.nodes, node))
    : new Int32Array(model.nodes.count).map((_, node) => node);

  const layout = new Layout();
  const timesOffset = layout.add(times.byteLength);
  const nodesOffset = layout.add(nodes.byteLength);
  const names: readonly BakeChannel[] = options.channels ?? ["translations", "rotations", "scales"];
  const tableOffset = layout.add(model.home.heap.wasm.bakeChannelSize() * names.length);
  const channels = names.map((name) => {
    if (!Object.hasOwn(CHANNELS, name))
      throw new RangeError(`channel ${show(name)} is not one of ${Object.keys(CHANNELS).join(", ")}`);
    const [Type, width, kind = 0] = CHANNELS[name];
    const length = times.length * nodes.length * width;
    return {
      name,
      Type,
      kind,
      length,
      itemSize: width * Type.BYTES_PER_ELEMENT,
      offset: layout.add(length * Type.BYTES_PER_ELEMENT),
    };
  });

  const [{ lease, address }] = createMotions(
    model,
    model.owner,
    [clip ? model.record(clip).recipe : { clip: -1 }],
    layout,
  );
  try {
    const { heap, address: base } = lease;
    new Float64Array(heap.buffer, base + timesOffset, times.length).set(times);
    heap.integers.set(nodes, (base + nodesOffset) / 4);
    channels.forEach(({ name, kind, itemSize, offset }, index) => {
      heap.wasm.bakeSetChannel(
        base + tableOffset,
        index,
        kind,
        model.data.pose[name as keyof PoseLayout] ?? 0,
        itemSize,
        base + offset,
      );
    });
    heap.wasm.motionBake(
      address,
      base + timesOffset,
      times.length,
      base + nodesOffset,
      nodes.length,
      base + tableOffset,
      channels.length,
    );
    const arrays = channels.map(({ name, Type, offset, length }) => [
      name,
      allocating(() => new Type(heap.buffer, base + offset, length).slice()),
    ]);
    return { times, nodes, ...Object.fromEntries(arrays) };
  } finally {
    model.owner.release(lease);
  }
}
