// The GLB container and the buffers within it, at the level of JSON, where nothing that is not understood gets lost.
import type { GLTF } from "@gltf-transform/core";
import { RigreelError } from "rigreel";
import { Budget } from "../../read/budget.js";
import {
  BINARY_CHUNK,
  CHUNK_HEADER_BYTES,
  type Container,
  HEADER_BYTES,
  JSON_CHUNK,
  MAGIC,
  splitContainer,
  viewOf,
} from "../../read/container.js";

const MESHOPT_NAMES = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const SPACE = 0x20;

/** A buffer view, or the compressed bytes that stand for one. */
export interface Extent {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

function padded(byteLength: number): number {
  return Math.ceil(byteLength / 4) * 4;
}

export function extentsOf(json: GLTF.IGLTF): Extent[] {
  return (json.bufferViews ?? []).flatMap((view) => [
    view,
    ...MESHOPT_NAMES.flatMap((name) => (view.extensions?.[name] as Extent | undefined) ?? []),
  ]);
}

/** The pieces of a file's one buffer, each at a multiple of four bytes. */
export class Parts {
  byteLength = 0;
  readonly #offsets: [part: Uint8Array, offset: number][] = [];

  /** Gives the piece's offset. */
  add(part: Uint8Array): number {
    const offset = this.byteLength;
    this.#offsets.push([part, offset]);
    this.byteLength += padded(part.length);
    return offset;
  }

  /** All of them, after `lead` bytes of zeros. */
  join(lead = 0): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(lead + this.byteLength);
    for (const [part, offset] of this.#offsets) bytes.set(part, lead + offset);
    return bytes;
  }
}

export function packGLB(json: GLTF.IGLTF, parts: Parts): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(JSON.stringify(json));
  const textStart = HEADER_BYTES + CHUNK_HEADER_BYTES;
  const textEnd = textStart + padded(text.length);
  const bytes = parts.join(textEnd + (parts.byteLength > 0 ? CHUNK_HEADER_BYTES : 0));
  const view = new DataView(bytes.buffer);
  const writeWords = (at: number, words: number[]) => {
    for (const [i, word] of words.entries()) view.setUint32(at + 4 * i, word, true);
  };
  writeWords(0, [MAGIC, 2, bytes.length, textEnd - textStart, JSON_CHUNK]);
  bytes.fill(SPACE, textStart, textEnd).set(text, textStart);
  if (parts.byteLength > 0) writeWords(textEnd, [bytes.length - textEnd - CHUNK_HEADER_BYTES, BINARY_CHUNK]);
  return bytes;
}

/** Of a .glb or a .gltf file. */
export function openContainer(file: ArrayBuffer | ArrayBufferView): Container {
  const container = splitContainer(viewOf(file, "file must be an ArrayBuffer or a typed array"), new Budget());
  if (!container) throw new RigreelError("UNKNOWN_FORMAT", "the file is neither GLB nor glTF");
  return container;
}
