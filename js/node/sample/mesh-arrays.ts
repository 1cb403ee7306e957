// The arrays of --vertices, and those that --rig adds to them. They count the vertices of all rows as one mesh.
import type { Mesh } from "rigreel";
import { quoteList } from "../terminal.js";
import { type NpyArray, numbers, transposed } from "./arrays.js";
import type { Sampler } from "./sampler.js";

const IDENTITY = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

/** A row that has a mesh in some frame. */
interface Surface {
  row: number;
  /** The first that it has. */
  mesh: Mesh;
  changes: boolean;
  /** Its first vertex, and room for the largest mesh that it has. */
  start: number;
  room: number;
}

function findSurfaces(sampler: Sampler): Surface[] {
  const byRow = new Map<number, Surface>();
  for (const { meshes } of sampler.chunks(["meshes"])) {
    meshes.forEach((index, at) => {
      if (index < 0) return;
      const [row, mesh] = [at % sampler.rows.nodes.length, sampler.scene.meshes[index]];
      const surface = byRow.get(row) ?? { row, mesh, changes: false, start: 0, room: 0 };
      surface.changes ||= mesh !== surface.mesh;
      surface.room = Math.max(surface.room, mesh.positions.length / 3);
      byRow.set(row, surface);
    });
  }
  const surfaces = [...byRow.values()].sort((a, b) => a.row - b.row);
  for (let i = 1; i < surfaces.length; i++) surfaces[i].start = surfaces[i - 1].start + surfaces[i - 1].room;
  return surfaces;
}

/** `values`, and then `filler` up to `length`. */
function* padded(values: Float32Array | Int32Array, length: number, filler: number): Generator<ArrayBufferView> {
  yield values;
  const Values = values instanceof Float32Array ? Float32Array : Int32Array;
  if (length > values.length) yield new Values(length - values.length).fill(filler);
}

function restArrays(surfaces: Surface[], vertexCount: number): NpyArray[] {
  const solids = surfaces.filter(({ mesh }) => mesh.topology === "triangles");
  const faceCount = solids.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
  return [
    numbers("rest_vertices", "<f4", [vertexCount, 3], function* () {
      for (const { mesh, room } of surfaces) yield* padded(mesh.positions, 3 * room, Number.NaN);
    }),
    numbers("faces", "<i4", [faceCount, 3], function* () {
      for (const { mesh, start } of solids) yield mesh.indices.map((vertex) => start + vertex);
    }),
    numbers("source_vertices", "<i4", [vertexCount], function* () {
      for (const { mesh, room } of surfaces) yield* padded(Int32Array.from(mesh.sourceVertices), room, -1);
    }),
  ];
}

/** A mesh with no skin gets one joint, its own node, so that one formula places every vertex. */
function skinArrays({ scene, rows, job }: Sampler, surfaces: Surface[], vertexCount: number): NpyArray[] {
  const width = surfaces.reduce((most, { mesh }) => Math.max(most, mesh.skin?.maxInfluences ?? 1), 1);
  const drivers = surfaces.map(({ row, mesh }) =>
    Array.from(mesh.skin?.joints ?? [-1], (node) => (node < 0 ? row : rows.rowOf(node))),
  );
  const skinNodes = Int32Array.from(drivers.flat());
  if (skinNodes.includes(-1)) job.warn("some joints of the skins were not chosen, and are -1 in skin_nodes");

  function* influences(part: "joints" | "weights"): Generator<ArrayBufferView> {
    let firstJoint = 0;
    for (const [i, { mesh, room }] of surfaces.entries()) {
      const out = new (part === "joints" ? Int32Array : Float32Array)(room * width);
      const base = part === "joints" ? firstJoint : 0;
      const given = mesh.skin?.influences;
      out.fill(base);
      for (let vertex = 0; 3 * vertex < mesh.positions.length; vertex++) {
        if (!given) out[vertex * width] = part === "joints" ? base : 1;
        else {
          const [start, end] = [given.offsets[vertex], given.offsets[vertex + 1]];
          for (let k = start; k < end; k++) out[vertex * width + k - start] = base + given[part][k];
        }
      }
      yield out;
      firstJoint += drivers[i].length;
    }
  }
  return [
    numbers("skin_nodes", "<i4", [skinNodes.length], skinNodes),
    numbers("inverse_bind_matrices", "<f4", [skinNodes.length, 4, 4], function* () {
      for (const { row, mesh } of surfaces) {
        yield transposed(mesh.skin?.inverseBindMatrices ?? scene.nodes.meshTransform(rows.nodes[row]) ?? IDENTITY);
      }
    }),
    numbers("skin_joints", "<i4", [vertexCount, width], () => influences("joints")),
    numbers("skin_weights", "<f4", [vertexCount, width], () => influences("weights")),
  ];
}

export function meshArrays(sampler: Sampler): NpyArray[] {
  const { rows, job } = sampler;
  const surfaces = findSurfaces(sampler);
  const offsets = new BigInt64Array(rows.nodes.length + 1);
  for (const { row, room } of surfaces) offsets[row + 1] = BigInt(room);
  for (let row = 1; row < offsets.length; row++) offsets[row] += offsets[row - 1];
  const vertexCount = Number(offsets[rows.nodes.length]);

  const warnOfWeights = (cause: string, applies: (surface: Surface) => unknown): void => {
    const names = surfaces.filter(applies).map(({ row }) => rows.names[row]);
    if (sampler.settings.rig && names.length > 0) {
      job.warn(`the skin weights alone do not give the vertices of ${quoteList(names)}, because of ${cause}`);
    }
  };
  warnOfWeights("a change of mesh", ({ changes }) => changes);
  warnOfWeights("dual-quaternion skinning", ({ mesh }) => mesh.skin?.dualQuaternionWeights);

  function* positions(): Generator<ArrayBufferView> {
    const morphed = new Set<number>();
    for (const { take, times } of sampler.chunks([])) {
      for (const seconds of times) {
        const pose = sampler.poseAt(take, seconds);
        for (const { row, room, mesh } of surfaces) {
          const used = sampler.verticesOf(pose, row);
          if (used && mesh.morphs.length > 0 && pose.shapeWeights(rows.nodes[row]).some(Boolean)) morphed.add(row);
          yield* padded(used ?? new Float32Array(), 3 * room, Number.NaN);
        }
      }
    }
    warnOfWeights("morphs", ({ row }) => morphed.has(row));
  }
  return [
    numbers("vertex_offsets", "<i8", [offsets.length], offsets),
    numbers("vertices", "<f4", [sampler.frameCount, vertexCount, 3], positions),
    ...(sampler.settings.rig
      ? [...restArrays(surfaces, vertexCount), ...skinArrays(sampler, surfaces, vertexCount)]
      : []),
  ];
}
