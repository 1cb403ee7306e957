// A file's mesh as Three.js geometry. The arrays are the scene's own wherever they can be drawn as they are.
import type { Mesh, Scene } from "rigreel";
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  SRGBColorSpace,
  Vector3,
} from "three";

/** What a material must know of the geometry that it is drawn on. */
export interface Traits {
  readonly normals: boolean;
  readonly tangents: boolean;
  readonly colors: "none" | "opaque" | "see-through";
  /** The file's name for each of the attributes uv, uv1, uv2 and uv3. */
  readonly uvSets: readonly string[];
  /** Equal for equal traits. */
  readonly key: string;
}

export function withKey({ normals, tangents, colors, uvSets }: Omit<Traits, "key">): Traits {
  return {
    normals,
    tangents,
    colors,
    uvSets,
    key: `${normals} ${tangents} ${colors} ${uvSets.length} ${uvSets.join("\0")}`,
  };
}

export const PLAIN_TRAITS: Traits = withKey({ normals: true, tangents: false, colors: "none", uvSets: [""] });
export const UV_ATTRIBUTES = ["uv", "uv1", "uv2", "uv3"];
/** WebGPU takes eight vertex buffers. Position, normal and tangent are three, and a skin or instances up to three. */
const MOST_PAINT_BUFFERS = 2;

/** Whether the three numbers at `at` are finite and not all zero. */
export function isDirection(values: Float32Array, at: number): boolean {
  const size = Math.abs(values[at]) + Math.abs(values[at + 1]) + Math.abs(values[at + 2]);
  return size > 0 && size < Infinity;
}

function allDirections(values: Float32Array, stride: number): boolean {
  // Written out, because it reads every normal of a scene, mostly before the engine would inline a call.
  for (let at = 0, end = values.length; at < end; at += stride) {
    const x = values[at];
    const y = values[at + 1];
    const z = values[at + 2];
    const squared = x * x + y * y + z * z;
    if (!(squared > 0 && squared < Infinity)) return false;
  }
  return true;
}

function colorTrait(scene: Scene, { colors }: Mesh): Traits["colors"] {
  if (!colors) return "none";
  let [least, most] = [1, 0];
  for (let at = 3; at < colors.length; at += 4) {
    least = Math.min(least, colors[at]);
    most = Math.max(most, colors[at]);
  }
  // Where the meaning of alpha is open, exporters write 0 throughout for colours that have none.
  return least < 1 && (most > 0 || scene.conventions.alphaMode !== "auto") ? "see-through" : "opaque";
}

/** The first set, and those that a texture asks for by name. */
function usedUvSets(scene: Scene, mesh: Mesh): number[] {
  if (mesh.uvs.length <= 1) return mesh.uvs.map((_, set) => set);
  const isNamed = (set: number) => scene.textures.some(({ uvSet }) => uvSet === mesh.uvSetNames[set]);
  return [...mesh.uvs.keys()].filter((set) => set === 0 || isNamed(set)).slice(0, UV_ATTRIBUTES.length);
}

export function traitsOf(scene: Scene, mesh: Mesh): Traits {
  return withKey({
    normals: mesh.normals !== undefined,
    tangents: mesh.normals !== undefined && mesh.tangents !== undefined && allDirections(mesh.tangents, 4),
    colors: colorTrait(scene, mesh),
    uvSets: usedUvSets(scene, mesh).map((set) => mesh.uvSetNames[set] ?? ""),
  });
}

/** Real files hold NaN normals, which would draw black. Those vertices take the normal of their faces. */
function drawableNormals(mesh: Mesh, normals: Float32Array): Float32Array {
  if (allDirections(normals, 3)) return normals;
  const faces = new BufferGeometry().setAttribute("position", new BufferAttribute(mesh.positions, 3));
  faces.setIndex(new BufferAttribute(mesh.indices, 1)).computeVertexNormals();
  const mended = faces.getAttribute("normal").array as Float32Array;
  for (let at = 0; at < normals.length; at += 3) {
    if (isDirection(normals, at)) mended.set(normals.subarray(at, at + 3), at);
    else if (!isDirection(mended, at)) mended.set([0, 1, 0], at);
  }
  return mended;
}

function finite(values: Float32Array): Float32Array {
  let sum = 0;
  for (let at = 0, end = values.length; at < end; at++) sum += values[at];
  return Number.isFinite(sum) ? values : values.map((value) => (Number.isFinite(value) ? value : 0));
}

function linearColors(colors: Float32Array, keepAlpha: boolean): Float32Array {
  const linear = finite(colors).slice();
  const color = new Color(0, 0, 0);
  let [red, green, blue] = [0, 0, 0];
  for (let at = 0; at < linear.length; at += 4) {
    // Neighbours mostly share a colour, and converting one takes three powers.
    if (linear[at] !== red || linear[at + 1] !== green || linear[at + 2] !== blue) {
      red = linear[at];
      green = linear[at + 1];
      blue = linear[at + 2];
      color.setRGB(red, green, blue, SRGBColorSpace);
    }
    color.toArray(linear, at);
    if (!keepAlpha) linear[at + 3] = 1;
  }
  return linear;
}

/** By Three.js's attribute names. */
export function vertexArrays(scene: Scene, mesh: Mesh, traits: Traits): Map<string, [Float32Array, number]> {
  const arrays = new Map<string, [Float32Array, number]>([["position", [mesh.positions, 3]]]);
  if (mesh.normals) arrays.set("normal", [drawableNormals(mesh, mesh.normals), 3]);
  if (mesh.tangents && traits.tangents) arrays.set("tangent", [mesh.tangents, 4]);
  if (mesh.colors) arrays.set("color", [linearColors(mesh.colors, traits.colors === "see-through"), 4]);
  for (const [channel, set] of usedUvSets(scene, mesh).entries()) {
    arrays.set(UV_ATTRIBUTES[channel], [finite(mesh.uvs[set]), 2]);
  }
  return arrays;
}

export function setBounds(geometry: BufferGeometry, box: Box3): void {
  geometry.boundingBox = box;
  geometry.boundingSphere = box.getBoundingSphere(geometry.boundingSphere ?? new Sphere());
}

export function boxOf(bounds: Mesh["bounds"]): Box3 {
  return bounds ? new Box3(new Vector3().fromArray(bounds.min), new Vector3().fromArray(bounds.max)) : new Box3();
}

/** Puts several attributes into one buffer. */
function interleave(geometry: BufferGeometry, arrays: [string, [Float32Array, number]][]): void {
  const stride = arrays.reduce((sum, [, [, width]]) => sum + width, 0);
  const { count } = geometry.getAttribute("position");
  const values = new Float32Array(count * stride);
  const buffer = new InterleavedBuffer(values, stride);
  let offset = 0;
  for (const [name, [array, width]] of arrays) {
    for (let vertex = 0; vertex < count; vertex++) {
      for (let i = 0; i < width; i++) values[vertex * stride + offset + i] = array[vertex * width + i];
    }
    geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, width, offset));
    offset += width;
  }
}

export function setVertexArrays(geometry: BufferGeometry, arrays: ReadonlyMap<string, [Float32Array, number]>): void {
  arrays.forEach((entry, name) => void geometry.setAttribute(name, new BufferAttribute(entry[0], entry[1])));
  if (arrays.size <= MOST_PAINT_BUFFERS + 1) return;
  const paint = [...arrays].filter(([name]) => name === "color" || UV_ATTRIBUTES.includes(name));
  if (paint.length > MOST_PAINT_BUFFERS) interleave(geometry, paint);
}

/** Group n is the mesh's part n. */
export function createGeometry(scene: Scene, mesh: Mesh, traits: Traits): BufferGeometry {
  const geometry = new BufferGeometry();
  geometry.name = mesh.name;
  setVertexArrays(geometry, vertexArrays(scene, mesh, traits));
  geometry.setIndex(new BufferAttribute(mesh.indices, 1));
  for (const [part, { start, count }] of mesh.parts.entries()) geometry.addGroup(start, count, part);
  setBounds(geometry, boxOf(mesh.bounds));
  return geometry;
}
