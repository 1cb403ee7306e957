// Cuts a mesh down to the parts that are drawn. Meshes may share one buffer of vertices, hidden ones among them.
import type { DeformedMesh, Mesh, MeshDescription } from "rigreel";

/** The rows of `values` for those vertices, of `vertexCount` in all. */
function gather(values: Float32Array, vertices: readonly number[], vertexCount: number): Float32Array {
  const width = values.length / vertexCount;
  const kept = new Float32Array(vertices.length * width);
  for (let at = 0; at < kept.length; at++) kept[at] = values[vertices[Math.floor(at / width)] * width + (at % width)];
  return kept;
}

/**
 * Those parts, as slots 0 and up, with only the vertices that they use, taken from `shape`.
 * `turnOver` reverses each triangle.
 */
export function trimMesh(mesh: Mesh, parts: Mesh["parts"], shape: DeformedMesh, turnOver: boolean): MeshDescription {
  const vertexCount = mesh.positions.length / 3;
  const places = new Int32Array(vertexCount).fill(-1);
  const vertices: number[] = [];
  const indices = new Uint32Array(parts.reduce((sum, { count }) => sum + count, 0));
  const reverses = turnOver && mesh.topology === "triangles";
  let next = 0;
  const keptParts = parts.map(({ start, count }, slot) => {
    for (let at = 0; at < count; at++) {
      const vertex = mesh.indices[start + (reverses ? at + 2 - 2 * (at % 3) : at)];
      if (places[vertex] < 0) places[vertex] = vertices.push(vertex) - 1;
      indices[next++] = places[vertex];
    }
    return { start: next - count, count, slot };
  });
  const keep = (values: Float32Array) => gather(values, vertices, vertexCount);
  return {
    topology: mesh.topology,
    positions: keep(shape.positions),
    normals: shape.normals && keep(shape.normals),
    tangents: shape.tangents && keep(shape.tangents),
    colors: mesh.colors && keep(mesh.colors),
    uvs: mesh.uvs.map(keep),
    indices,
    parts: keptParts,
  };
}
