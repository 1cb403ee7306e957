// The primitives' vertices and indices wait here as plain arrays. A document needs an Accessor for each. A GLB that is
// not compressed takes them as they are, which spares it most of glTF-Transform's time: that goes on making objects, and
// on copying vertices one number at a time.
import { Accessor, type GLTF, type Primitive, WriterContext } from "@gltf-transform/core";
import type { Numbers } from "../array-ids.js";
import type { Parts } from "../file/container.js";
import type { Output } from "../output.js";

const { ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER } = WriterContext.BufferViewTarget;
const { FLOAT, UNSIGNED_INT, UNSIGNED_SHORT, UNSIGNED_BYTE } = Accessor.ComponentType;
/** Only compression brings the signed types. */
const COMPONENT_TYPES: Record<string, GLTF.AccessorComponentType> = {
  Float32Array: FLOAT,
  Uint32Array: UNSIGNED_INT,
  Uint16Array: UNSIGNED_SHORT,
  Uint8Array: UNSIGNED_BYTE,
};

export interface VertexArray {
  readonly type: GLTF.AccessorType;
  readonly values: Numbers;
  readonly normalized?: boolean;
}

export interface PrimitiveData {
  readonly indices: VertexArray;
  readonly attributes: Readonly<Record<string, VertexArray>>;
}

function boundsOf(points: Numbers): { min: number[]; max: number[] } {
  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let at = 0; at < points.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      if (points[at + axis] < min[axis]) min[axis] = points[at + axis];
      if (points[at + axis] > max[axis]) max[axis] = points[at + axis];
    }
  }
  return { min, max };
}

export function addVerticesToDocument(output: Output): void {
  const accessors = new Map<VertexArray, Accessor>();
  const accessorOf = (array: VertexArray): Accessor => {
    const accessor = accessors.get(array) ?? output.accessor(array.type, array.values, array.normalized);
    accessors.set(array, accessor);
    return accessor;
  };
  for (const [primitive, { indices, attributes }] of output.primitives) {
    primitive.setIndices(accessorOf(indices));
    for (const [semantic, array] of Object.entries(attributes)) primitive.setAttribute(semantic, accessorOf(array));
  }
  output.primitives.clear();
}

/** `json` and `parts` are the written document. */
export function addVerticesToFile({ document, primitives }: Output, json: GLTF.IGLTF, parts: Parts): void {
  if (primitives.size === 0) return;
  const [accessors, bufferViews] = [json.accessors ?? [], json.bufferViews ?? []];
  const known = new Map<VertexArray, number>();
  const indexOf = (array: VertexArray, semantic?: string): number => {
    if (known.has(array)) return known.get(array) as number;
    const { type, values, normalized } = array;
    const { byteLength } = values;
    const byteOffset = parts.add(new Uint8Array(values.buffer, values.byteOffset, byteLength));
    const target = semantic ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER;
    const accessor: GLTF.IAccessor = {
      type,
      componentType: COMPONENT_TYPES[values.constructor.name],
      count: values.length / Accessor.getElementSize(type),
      normalized: normalized || undefined,
      bufferView: bufferViews.push({ buffer: 0, byteOffset, byteLength, target }) - 1,
    };
    known.set(array, accessors.length);
    return accessors.push(semantic === "POSITION" ? Object.assign(accessor, boundsOf(values)) : accessor) - 1;
  };
  const written = (json.meshes ?? []).flatMap((mesh) => mesh.primitives);
  const own: Primitive[] = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  for (const [i, primitive] of own.entries()) {
    const { indices, attributes } = primitives.get(primitive) as PrimitiveData;
    written[i].indices = indexOf(indices);
    for (const [semantic, array] of Object.entries(attributes))
      written[i].attributes[semantic] = indexOf(array, semantic);
  }
  Object.assign(json, { accessors, bufferViews, buffers: [{ byteLength: parts.byteLength }] });
}
