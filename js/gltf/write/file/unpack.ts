import { ImageUtils } from "@gltf-transform/core";
import { nameOf } from "../../read/file.js";
import { extentsOf, openContainer, Parts } from "./container.js";

/** Room for a number and an extension within the 255 bytes that file systems allow. */
const LONGEST_IMAGE_NAME = 40;

/**
 * A GLB as a .gltf file with its buffer and images beside it, each under its file name. The first is `name`.gltf, and
 * the others' names start with `name` too.
 */
export function unpackGLB(bytes: Uint8Array, name: string): Map<string, Uint8Array> {
  if (typeof name !== "string") throw new TypeError(`name must be a string, got ${String(name)}`);
  const { json, binary } = openContainer(bytes);
  const files = new Map<string, Uint8Array>([[`${name}.gltf`, new Uint8Array(0)]]);
  const addFile = (fileName: string, content: Uint8Array): string => {
    files.set(fileName, content);
    return encodeURIComponent(fileName);
  };
  if (binary && json.buffers) {
    const imageViews = new Set<object>();
    for (const [index, image] of (json.images ?? []).entries()) {
      const view = json.bufferViews?.[image.bufferView ?? -1];
      if (view?.buffer !== 0) continue;
      const stem = nameOf(image)
        .replace(/[^\p{L}\p{N}_-]+/gu, "_")
        .slice(0, LONGEST_IMAGE_NAME)
        .replace(/\p{Cs}/gu, "");
      const extension = ImageUtils.mimeTypeToExtension(String(image.mimeType ?? "image/png")).replace(/\W/g, "");
      const start = view.byteOffset ?? 0;
      image.uri = addFile(
        `${name}-${index}${stem && `-${stem}`}.${extension}`,
        binary.slice(start, start + view.byteLength),
      );
      image.bufferView = undefined;
      imageViews.add(view);
    }
    // An extension that is not understood may count on the views' numbers, so an image's view stays, with one byte.
    const parts = new Parts();
    for (const extent of extentsOf(json).filter(({ buffer }) => buffer === 0)) {
      if (imageViews.has(extent)) extent.byteLength = 1;
      const start = extent.byteOffset ?? 0;
      extent.byteOffset = parts.add(binary.subarray(start, start + extent.byteLength));
    }
    const content = parts.byteLength > 0 ? parts.join() : binary;
    Object.assign(json.buffers[0], { uri: addFile(`${name}.bin`, content), byteLength: content.length });
  }
  return files.set(`${name}.gltf`, new TextEncoder().encode(`${JSON.stringify(json, undefined, 1)}\n`));
}
