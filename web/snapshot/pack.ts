// A snapshot as bytes: gzip over a length, that much JSON, and then the arrays that the JSON refers to.
import type { SceneDescription } from "rigreel";

const ARRAYS = { Float32Array, Uint32Array, Uint8Array };

interface ArrayReference {
  arrayType: keyof typeof ARRAYS;
  start: number;
  end: number;
}

function through(bytes: Blob, stream: CompressionStream | DecompressionStream): Promise<Blob> {
  return new Response(bytes.stream().pipeThrough(stream)).blob();
}

export function packSnapshot(snapshot: SceneDescription): Promise<Blob> {
  const references = new Map<ArrayBufferView, ArrayReference>();
  let size = 0;
  const json = JSON.stringify(snapshot, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    if (!references.has(value)) {
      const arrayType = value.constructor.name as keyof typeof ARRAYS;
      references.set(value, { arrayType, start: size, end: size + value.byteLength });
      size += value.byteLength;
    }
    return references.get(value);
  });
  const text = new Blob([json]);
  const arrays = [...references.keys()] as BlobPart[];
  return through(new Blob([Uint32Array.of(text.size), text, ...arrays]), new CompressionStream("gzip"));
}

export async function unpackSnapshot(packed: Blob): Promise<SceneDescription> {
  const bytes = await (await through(packed, new DecompressionStream("gzip"))).arrayBuffer();
  const base = 4 + new Uint32Array(bytes, 0, 1)[0];
  // Textures of one image must share their array again.
  const arrays = new Map<string, ArrayBufferView>();
  return JSON.parse(new TextDecoder().decode(bytes.slice(4, base)), (_, value) => {
    if (!value?.arrayType) return value;
    const { arrayType, start, end }: ArrayReference = value;
    const key = `${arrayType} ${start} ${end}`;
    if (!arrays.has(key)) arrays.set(key, new ARRAYS[arrayType](bytes.slice(base + start, base + end)));
    return arrays.get(key);
  });
}
