// Turns an encoded image into something that a GPU can take.
import { decodeTga, looksLikeTga } from "../../images/tga.js";

/** The least that WebGPU guarantees. */
const LONGEST_SIDE = 8192;
const PROBE_SIDE = 256;
const UNCHANGED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

export interface DecodedImage {
  readonly bitmap: ImageBitmap;
  /** Whether the file has an alpha channel, used or not. */
  readonly hasAlpha: boolean;
  /** Whether some pixel is not opaque. */
  readonly seeThrough: boolean;
}

export function canDecode(): boolean {
  return typeof createImageBitmap === "function" && typeof OffscreenCanvas === "function";
}

/** Undefined for a format whose header does not tell. */
function declaresAlpha(bytes: Uint8Array): boolean | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (view.getUint16(0) === 0xffd8) return false;
  if (view.getUint32(0) !== 0x89504e47) return undefined;
  const [TRNS, IDAT] = [0x74524e53, 0x49444154];
  for (let at = 8; at + 8 <= bytes.length && view.getUint32(at + 4) !== IDAT; at += view.getUint32(at) + 12) {
    if (view.getUint32(at + 4) === TRNS) return true;
  }
  return (bytes[25] & 4) !== 0;
}

function readPixels(bitmap: ImageBitmap, width: number, height: number): ImageData {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("no 2D canvas is available");
  context.imageSmoothingQuality = "medium";
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function isSeeThrough(bitmap: ImageBitmap): boolean {
  const { data } = readPixels(bitmap, Math.min(bitmap.width, PROBE_SIDE), Math.min(bitmap.height, PROBE_SIDE));
  for (let at = 3; at < data.length; at += 4) if (data[at] < 254) return true;
  return false;
}

/** Rejects when the bytes are no image that this browser knows. `flip` puts the bottom row first. */
export async function decodeImage(bytes: Uint8Array, flip: boolean): Promise<DecodedImage> {
  const tga = looksLikeTga(bytes) ? decodeTga(bytes) : undefined;
  const source = tga
    ? new ImageData(new Uint8ClampedArray(tga.data.buffer as ArrayBuffer), tga.width, tga.height)
    : new Blob([bytes as Uint8Array<ArrayBuffer>]);
  let bitmap = await createImageBitmap(source, { ...UNCHANGED, ...(flip && { imageOrientation: "flipY" }) });
  if (Math.max(bitmap.width, bitmap.height) > LONGEST_SIDE) {
    const large = bitmap;
    const [resizeWidth, resizeHeight] = [large.width, large.height].map((side) => Math.min(side, LONGEST_SIDE));
    bitmap = await createImageBitmap(large, { ...UNCHANGED, resizeWidth, resizeHeight, resizeQuality: "high" });
    large.close();
  }
  const declared = tga ? tga.hasAlpha : declaresAlpha(bytes);
  const seeThrough = declared !== false && isSeeThrough(bitmap);
  return { bitmap, hasAlpha: declared ?? seeThrough, seeThrough };
}

/** The picture's alpha as a grey image, since Three.js reads opacity from a colour channel. */
export function alphaAsGrey({ bitmap }: DecodedImage): Promise<ImageBitmap> {
  const image = readPixels(bitmap, bitmap.width, bitmap.height);
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    data[at] = data[at + 1] = data[at + 2] = data[at + 3];
    data[at + 3] = 255;
  }
  return createImageBitmap(image, UNCHANGED);
}
