import { type Accessor, type Buffer, Extension, type GLTF, PropertyType, WriterContext } from "@gltf-transform/core";

const NAME = "RIGREEL_vertex_views";

function boundsOf(points: ArrayLike<number>): { min: number[]; max: number[] } {
  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let at = 0; at < points.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      if (points[at + axis] < min[axis]) min[axis] = points[at + axis];
      if (points[at + axis] > max[axis]) max[axis] = points[at + axis];
    }
  }
  return { min, max };
}

/**
 * Gives each vertex attribute a buffer view of its array as it is, where glTF-Transform would copy it one number at a
 * time. This is a hook into its writer, and no extension of the file. Every element must be a multiple of four bytes.
 */
export class VertexViews extends Extension {
  static override readonly EXTENSION_NAME = NAME;
  override readonly extensionName = NAME;
  override readonly prewriteTypes = [PropertyType.ACCESSOR];
  readonly #written = new Map<Uint8Array, GLTF.IAccessor>();

  read(): this {
    return this;
  }

  override prewrite(context: WriterContext): this {
    const accessors = context.jsonDoc.json.accessors as GLTF.IAccessor[];
    for (const primitive of this.document
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives())) {
      for (const holder of [primitive, ...primitive.listTargets()]) {
        const positions = holder.getAttribute("POSITION");
        for (const accessor of holder.listAttributes()) {
          if (context.accessorIndexMap.has(accessor) || accessor.getSparse()) continue;
          context.accessorIndexMap.set(
            accessor,
            accessors.push(this.#add(context, accessor, accessor === positions)) - 1,
          );
        }
      }
    }
    return this;
  }

  #add({ otherBufferViews }: WriterContext, accessor: Accessor, needsBounds: boolean): GLTF.IAccessor {
    const array = accessor.getArray() as Float32Array;
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    const buffer = accessor.getBuffer() as Buffer;
    if (!otherBufferViews.get(buffer)?.push(bytes)) otherBufferViews.set(buffer, [bytes]);
    const written: GLTF.IAccessor = {
      type: accessor.getType(),
      componentType: accessor.getComponentType(),
      count: accessor.getCount(),
      normalized: accessor.getNormalized() || undefined,
    };
    this.#written.set(bytes, needsBounds ? Object.assign(written, boundsOf(array)) : written);
    return written;
  }

  write({ jsonDoc: { json }, otherBufferViewsIndexMap }: WriterContext): this {
    for (const [bytes, accessor] of this.#written) {
      accessor.bufferView = otherBufferViewsIndexMap.get(bytes) as number;
      (json.bufferViews as GLTF.IBufferView[])[accessor.bufferView].target =
        WriterContext.BufferViewTarget.ARRAY_BUFFER;
    }
    json.extensionsUsed = json.extensionsUsed?.filter((name) => name !== NAME);
    return this;
  }
}
