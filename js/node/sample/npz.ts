// NumPy's archive of arrays. An array must lie in one piece, so each large one takes its own pass over the frames.
import type { Channel, Sampler } from "./sampler.js";
import { encodeZip } from "./zip.js";

const PIECE_BYTES = 1 << 18;
/** Up to this many frames times nodes, about 8 MB, one pass is kept and serves every array. */
const MOST_KEPT_ROWS = 200_000;
const ITEM_BYTES = { "<f8": 8, "<f4": 4, "<i4": 4, "<i8": 8, "|b1": 1 };

type ItemType = keyof typeof ITEM_BYTES;

interface NpyArray {
  name: string;
  type: string;
  shape: number[];
  byteCount: number;
  data: Iterable<ArrayBufferView>;
}

/** Channel, type, and the axes after frames and nodes. */
const FRAME_ARRAYS: [Channel, ItemType, number[]][] = [
  ["translations", "<f4", [3]],
  ["rotations", "<f4", [4]],
  ["scales", "<f4", [3]],
  ["visible", "|b1", []],
  ["drawn", "|b1", []],
];

function* mapped<T, U>(items: Iterable<T>, change: (item: T) => U): Generator<U> {
  for (const item of items) yield change(item);
}

function numbers(name: string, type: ItemType, shape: number[], data: Iterable<ArrayBufferView>): NpyArray {
  return { name, type, shape, byteCount: shape.reduce((count, size) => count * size, ITEM_BYTES[type]), data };
}

/** Fixed-width UTF-32, which loads without pickle. */
function strings(name: string, texts: string[]): NpyArray {
  const width = texts.reduce((most, text) => Math.max(most, [...text].length), 1);
  const item = new Uint32Array(width);
  const data = mapped(texts, (text) => {
    item.fill(0).set(Array.from(text, (character) => character.codePointAt(0) as number));
    return item;
  });
  return { name, type: `<U${width}`, shape: [texts.length], byteCount: 4 * width * texts.length, data };
}

/** Each node gets room for the largest mesh that it has in any frame, and NaN where it uses less. */
function vertexArrays(sampler: Sampler): NpyArray[] {
  const { scene, nodes } = sampler;
  const room = new Float64Array(nodes.length);
  for (const { meshes } of sampler.chunks(["meshes"])) {
    meshes.forEach((mesh, row) => {
      const i = row % nodes.length;
      if (mesh >= 0) room[i] = Math.max(room[i], scene.meshes[mesh].positions.length / 3);
    });
  }
  const offsets = [0];
  for (const [i, count] of room.entries()) offsets.push(offsets[i] + count);

  function* positions(): Generator<Float32Array> {
    for (const { take, times } of sampler.chunks([])) {
      for (const seconds of times) {
        const pose = sampler.poseAt(take, seconds);
        for (const [i, node] of nodes.entries()) {
          const used = pose.meshes[node] < 0 ? undefined : pose.deform(node).positions;
          if (used) yield used;
          const unused = 3 * room[i] - (used?.length ?? 0);
          if (unused > 0) yield new Float32Array(unused).fill(Number.NaN);
        }
      }
    }
  }
  return [
    numbers("vertex_offsets", "<i8", [offsets.length], [BigInt64Array.from(offsets, BigInt)]),
    numbers("vertices", "<f4", [sampler.frameCount, offsets[nodes.length], 3], positions()),
  ];
}

function frameArrays(sampler: Sampler): NpyArray[] {
  const shape = [sampler.frameCount, sampler.nodes.length];
  const channels = FRAME_ARRAYS.map(([channel]) => channel);
  const kept = shape[0] * shape[1] <= MOST_KEPT_ROWS ? [...sampler.chunks(channels)] : undefined;
  return FRAME_ARRAYS.map(([channel, type, axes]) => {
    const data = mapped(kept ?? sampler.chunks([channel]), (chunk) => chunk[channel]);
    return numbers(channel, type, [...shape, ...axes], data);
  });
}

function listArrays(sampler: Sampler): NpyArray[] {
  const { scene, nodes, takes, frameCount } = sampler;
  const positionOf = new Map(Array.from(nodes, (node, i) => [node, i]));
  const names = Array.from(nodes, (node) => scene.nodes.names[node]);
  const parents = nodes.map((node) => positionOf.get(scene.nodes.parents[node]) ?? -1);
  const labels = takes.map(({ label }) => label);
  const times = mapped(sampler.chunks([]), (chunk) => chunk.times);
  const clips = mapped(sampler.chunks([]), (chunk) =>
    new Int32Array(chunk.times.length).fill(takes.indexOf(chunk.take)),
  );
  return [
    numbers("times", "<f8", [frameCount], times),
    strings("names", names),
    numbers("parents", "<i4", [nodes.length], [parents]),
    numbers("indices", "<i4", [nodes.length], [nodes]),
    strings("clip_names", labels),
    numbers("clips", "<i4", [frameCount], clips),
    ...frameArrays(sampler),
    ...(sampler.settings.vertices ? vertexArrays(sampler) : []),
  ];
}

/** Version 1.0 of the format, padded so that the data starts at a multiple of 64 bytes. */
function npyHeader({ type, shape }: NpyArray): Uint8Array {
  const start = `\x93NUMPY\x01\x00\0\0{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const header = Buffer.from(`${start.padEnd(start.length | 63)}\n`, "latin1");
  header.writeUInt16LE(header.length - 10, 8);
  return header;
}

/** Joins small pieces, since each piece costs a write. */
function* gathered(pieces: Iterable<Uint8Array>): Generator<Uint8Array> {
  const buffer = new Uint8Array(PIECE_BYTES);
  let size = 0;
  for (const piece of pieces) {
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
}

export function encodeNpz(sampler: Sampler): Iterable<Uint8Array> {
  const arrays = listArrays(sampler);
  const total = arrays.reduce((sum, { byteCount }) => sum + byteCount, 0);
  function* pieces(array: NpyArray): Generator<Uint8Array> {
    yield npyHeader(array);
    for (const { buffer, byteOffset, byteLength } of array.data) {
      sampler.advance(byteLength / total);
      yield new Uint8Array(buffer, byteOffset, byteLength);
    }
  }
  return gathered(encodeZip(arrays.map((array) => ({ name: `${array.name}.npy`, pieces: pieces(array) }))));
}
