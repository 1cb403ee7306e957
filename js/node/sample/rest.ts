// bake() needs a clip, so a scene without one has its rest pose laid out here in the same way.
import type { BakeChannels, Pose, Quaternion, Vec3 } from "rigreel";

const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

function unit<T extends number[]>(vector: T, length = Math.hypot(...vector)): T | undefined {
  return length === 0 ? undefined : (vector.map((value) => value / length) as T);
}

function quaternionFromAxes(x: Vec3, y: Vec3, z: Vec3): Quaternion {
  // Each row is the quaternion times four of one of its components. The largest component gives the most exact row.
  const rows: Quaternion[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const largest = rows.reduce((best, row, i) => (row[i] > rows[best][best] ? i : best), 3);
  return unit(rows[largest]) ?? [0, 0, 0, 1];
}

/** Shear is lost, a mirror shows as a negative x scale, and a collapsed axis is rebuilt from the other two. */
function decompose(matrix: Float32Array): { rotation: Quaternion; scale: Vec3 } {
  const [a, b, c] = [0, 4, 8].map((at): Vec3 => [matrix[at], matrix[at + 1], matrix[at + 2]]);
  const mirrored = cross(a, b).reduce((sum, value, i) => sum + value * c[i], 0) < 0;
  const scale: Vec3 = [Math.hypot(...a) * (mirrored ? -1 : 1), Math.hypot(...b), Math.hypot(...c)];
  const x = unit(a, scale[0]) ?? unit(cross(b, c)) ?? [1, 0, 0];
  const y = unit(b) ?? unit(cross(c, x)) ?? unit(cross([0, 0, 1], x)) ?? [0, 1, 0];
  return { rotation: quaternionFromAxes(x, y, unit(c) ?? cross(x, y)), scale };
}

export function bakeRest(pose: Pose, nodes: Int32Array): BakeChannels {
  const floats = (width: number, read: (node: number, row: number) => ArrayLike<number>): Float32Array => {
    const array = new Float32Array(nodes.length * width);
    for (const [row, node] of nodes.entries()) array.set(read(node, row), row * width);
    return array;
  };
  const part = (array: Float32Array, width: number) => (node: number) =>
    array.subarray(node * width, (node + 1) * width);
  const matrix = part(pose.worldMatrices, 16);
  const world = Array.from(nodes, (node) => decompose(matrix(node)));
  return {
    translations: floats(3, part(pose.translations, 3)),
    rotations: floats(4, part(pose.rotations, 4)),
    scales: floats(3, part(pose.scales, 3)),
    worldTranslations: floats(3, (node) => matrix(node).subarray(12, 15)),
    worldRotations: floats(4, (_, row) => world[row].rotation),
    worldScales: floats(3, (_, row) => world[row].scale),
    worldMatrices: floats(16, matrix),
    visible: Uint8Array.from(nodes, (node) => pose.visible[node]),
    deleted: Uint8Array.from(nodes, (node) => pose.deleted[node]),
    drawn: Uint8Array.from(nodes, (node) => pose.drawn[node]),
    parents: nodes.map((node) => pose.parents[node]),
    meshes: nodes.map((node) => pose.meshes[node]),
  };
}
