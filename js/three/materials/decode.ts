// Turns an encoded image into something that a GPU can take.
import { type AlphaKind, alphaKind } from "../../images/alpha.js";
import { decodeTga, looksLikeTga } from "../../images/tga.js";

/** Enough pixels to judge alpha by, and few enough to read back at once. */
const PROBE_SIDE = 256;
const UNCHANGED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

export interface DecodedImage {
  readonly bitmap: ImageBitmap;
  /** Whether the file has an alpha channel, used or not. */
  readonly hasAlpha: boolean;
  readonly alpha: AlphaKind;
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

function readPixels(bitmap: ImageBitmap, width: number, height: number, smooth = true): ImageData {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("no 2D canvas is available");
  context.imageSmoothingEnabled = smooth;
  context.imageSmoothingQuality = "medium";
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function probeAlpha(bitmap: ImageBitmap): AlphaKind {
  const [width, height] = [Math.min(bitmap.width, PROBE_SIDE), Math.min(bitmap.height, PROBE_SIDE)];
  // Averages find the smallest hole, but blur the strands of a cut-out, which single pixels do not.
  if (alphaKind(readPixels(bitmap, width, height).data) === "opaque") return "opaque";
  return alphaKind(readPixels(bitmap, width, height, false).data) === "cut-out" ? "cut-out" : "graded";
}

/** Rejects when the bytes are no image that this browser knows. `flip` puts the bottom row first. */
export async function decodeImage(bytes: Uint8Array, flip: boolean, longestSide: number): Promise<DecodedImage> {
  const tga = looksLikeTga(bytes) ? decodeTga(bytes) : undefined;
  const source = tga
    ? new ImageData(new Uint8ClampedArray(tga.data.buffer as ArrayBuffer), tga.width, tga.height)
    : new Blob([bytes as Uint8Array<ArrayBuffer>]);
  let bitmap = await createImageBitmap(source, { ...UNCHANGED, ...(flip && { imageOrientation: "flipY" }) });
  if (Math.max(bitmap.width, bitmap.height) > longestSide) {
    const large = bitmap;
    const [resizeWidth, resizeHeight] = [large.width, large.height].map((side) => Math.min(side, longestSide));
    bitmap = await createImageBitmap(large, { ...UNCHANGED, resizeWidth, resizeHeight, resizeQuality: "high" });
    large.close();
  }
  const declared = tga ? tga.hasAlpha : declaresAlpha(bytes);
  const alpha = declared === false ? "opaque" : probeAlpha(bitmap);
  return { bitmap, hasAlpha: declared ?? alpha !== "opaque", alpha };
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
