// NumPy's archive of arrays. An array must lie in one piece, so each large one takes its own pass over the frames.
import type { InPlaceClip } from "rigreel";
import type { Piece } from "../batch/files.js";
import { type ItemType, mapped, type NpyArray, npyHeader, numbers, strings, transposed } from "./arrays.js";
import { meshArrays } from "./mesh-arrays.js";
import type { Channel, Chunk, Sampler } from "./sampler.js";
import { REST_TAKE } from "./takes.js";
import { encodeZip } from "./zip.js";

const PIECE_BYTES = 1 << 18;
/** Up to this many frames times nodes, 8 MB or with every flag 35 MB, one pass is kept and serves every array. */
const MOST_KEPT_ROWS = 200_000;

/** `axes` are those after frames and nodes. */
type FrameArray = [name: string, channel: Channel, type: ItemType, axes: number[]];

const TRANSFORMS: FrameArray[] = [
  ["translations", "translations", "<f4", [3]],
  ["rotations", "rotations", "<f4", [4]],
  ["scales", "scales", "<f4", [3]],
  ["visible", "visible", "|b1", []],
  ["drawn", "drawn", "|b1", []],
];
const VELOCITIES: FrameArray[] = [
  ["linear_velocities", "linearVelocities", "<f4", [3]],
  ["angular_velocities", "angularVelocities", "<f4", [3]],
];
const RIG: FrameArray[] = [
  ["local_translations", "localTranslations", "<f4", [3]],
  ["local_rotations", "localRotations", "<f4", [4]],
  ["local_scales", "localScales", "<f4", [3]],
  ["world_matrices", "worldMatrices", "<f4", [4, 4]],
  ["frame_parents", "parentRows", "<i4", []],
];
const REST: FrameArray[] = [
  ["rest_translations", "localTranslations", "<f4", [3]],
  ["rest_rotations", "localRotations", "<f4", [4]],
  ["rest_scales", "localScales", "<f4", [3]],
  ["rest_world_matrices", "worldMatrices", "<f4", [4, 4]],
];

const channelsOf = (arrays: FrameArray[]): Channel[] => arrays.map(([, channel]) => channel);
const itemsOf = (chunk: Chunk<Channel>, channel: Channel): ArrayBufferView =>
  channel === "worldMatrices" ? transposed(chunk[channel]) : chunk[channel];

function frameArrays(sampler: Sampler): NpyArray[] {
  const { velocities, rig } = sampler.settings;
  const wanted = [...TRANSFORMS, ...(velocities ? VELOCITIES : []), ...(rig ? RIG : [])];
  const shape = [sampler.frameCount, sampler.rows.nodes.length];
  const kept = shape[0] * shape[1] <= MOST_KEPT_ROWS ? [...sampler.chunks(channelsOf(wanted))] : undefined;
  return wanted.map(([name, channel, type, axes]) =>
    numbers(name, type, [...shape, ...axes], () =>
      mapped(kept ?? sampler.chunks([channel]), (chunk) => itemsOf(chunk, channel)),
    ),
  );
}

function restPose(sampler: Sampler): NpyArray[] {
  const [chunk] = sampler.chunks(channelsOf(REST), [REST_TAKE]);
  const { length } = sampler.rows.nodes;
  return REST.map(([name, channel, type, axes]) => numbers(name, type, [length, ...axes], itemsOf(chunk, channel)));
}

/** What the numbers mean, so that the file can be understood without the command that made it. */
function facts({ scene, settings, job, fps }: Sampler): NpyArray[] {
  const isSource = scene.space === "source";
  return [
    strings("space", [scene.space], []),
    strings("up_axis", [isSource ? scene.file.axes.up : "+y"], []),
    numbers("meters_per_unit", "<f8", [], Float64Array.of(isSource ? scene.file.metersPerUnit : 1)),
    numbers("frame_rate", "<f8", [], Float64Array.of(settings.times ? Number.NaN : fps)),
    strings("source_file", [job.input], []),
    numbers("local", "|b1", [], Uint8Array.of(+settings.local)),
  ];
}

function bodyArrays({ scene, rows: { nodes } }: Sampler): NpyArray[] {
  const present = Uint8Array.from(nodes, (node) => +(node >= 0));
  const names = Array.from(nodes, (node) => scene.nodes.names[node] ?? "");
  return [numbers("present", "|b1", [nodes.length], present), strings("source_names", names)];
}

function travel(sampler: Sampler): NpyArray {
  return numbers("travel", "<f4", [sampler.frameCount, 3], () =>
    mapped(sampler.chunks([]), ({ take, times }) => {
      const clip = take.clip as InPlaceClip | undefined;
      return Float32Array.from([...times].flatMap((time) => clip?.travel(time) ?? [0, 0, 0]));
    }),
  );
}

function listArrays(sampler: Sampler): NpyArray[] {
  const { rows, takes, frameCount, settings } = sampler;
  const labels = takes.map(({ label }) => label);
  return [
    numbers("times", "<f8", [frameCount], () => mapped(sampler.chunks([]), ({ times }) => times)),
    strings("names", rows.names),
    numbers("parents", "<i4", [rows.nodes.length], rows.parents),
    numbers("indices", "<i4", [rows.nodes.length], rows.nodes),
    strings("clip_names", labels),
    numbers("clips", "<i4", [frameCount], () =>
      mapped(sampler.chunks([]), ({ take, times }) => new Int32Array(times.length).fill(takes.indexOf(take))),
    ),
    ...frameArrays(sampler),
    ...(settings.vertices ? meshArrays(sampler) : []),
    ...(settings.rig ? restPose(sampler) : []),
    ...(settings.skeleton === "humanoid" ? bodyArrays(sampler) : []),
    ...(settings.inPlace ? [travel(sampler)] : []),
    ...facts(sampler),
  ];
}

/** Joins small pieces, since each piece costs a write. */
function* gathered(pieces: Iterable<Piece>): Generator<Piece> {
  const buffer = new Uint8Array(PIECE_BYTES);
  let size = 0;
  const patches: Piece[] = [];
  for (const piece of pieces) {
    if (!(piece instanceof Uint8Array)) {
      patches.push(piece);
      continue;
    }
    if (size > 0 && size + piece.length > buffer.length) {
      yield buffer.subarray(0, size);
      size = 0;
    }
    if (piece.length > buffer.length) yield piece;
    else {
      buffer.set(piece, size);
      size += piece.length;
    }
  }
  yield buffer.subarray(0, size);
  yield* patches;
}

export function encodeNpz(sampler: Sampler): Iterable<Piece> {
  const arrays = listArrays(sampler);
  const canSeek = sampler.job.destination?.partial !== undefined;
  const work = (canSeek ? 1 : 2) * arrays.reduce((sum, { byteCount }) => sum + byteCount, 0);
  const entries = arrays.map((array) => {
    const header = npyHeader(array);
    function* pieces(): Generator<Uint8Array> {
      yield header;
      for (const { buffer, byteOffset, byteLength } of array.pieces()) {
        sampler.job.advance(byteLength / work);
        yield new Uint8Array(buffer, byteOffset, byteLength);
      }
    }
    return { name: `${array.name}.npy`, size: header.length + array.byteCount, pieces };
  });
  return gathered(encodeZip(entries, canSeek));
}
