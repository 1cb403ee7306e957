// Turns an encoded image into pixels, in Node and in a browser. Each library is loaded when first needed.
import { alphaKind } from "../../../images/alpha.js";
import { decodeTga, looksLikeTga, type Pixels } from "../../../images/tga.js";

/** 8,192 squared. More is refused before memory is taken for it. */
export const MOST_PIXELS = 2 ** 26;

const SIGNATURES = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "image/ktx2": /^\xabKTX 20/,
  "image/bmp": /^BM/,
  "image/tiff": /^(II\*\0|MM\0\*)/,
} as const;

export type MediaType = keyof typeof SIGNATURES;

/** By the bytes alone, since a file's name may lie and glTF's type must not. */
export function mediaTypeOf(bytes: Uint8Array): MediaType | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  return (Object.keys(SIGNATURES) as MediaType[]).find((type) => SIGNATURES[type].test(head));
}

/** False where the header rules alpha out, which spares decoding most images. */
export function mayHaveAlpha(bytes: Uint8Array): boolean {
  const type = mediaTypeOf(bytes);
  if (type !== "image/png") return type !== "image/jpeg";
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const [TRNS, IDAT, COLOR_TYPE, WITH_ALPHA] = [0x74524e53, 0x49444154, 25, 4];
  for (let at = 8; at + 8 <= bytes.length && view.getUint32(at + 4) !== IDAT; at += view.getUint32(at) + 12) {
    if (view.getUint32(at + 4) === TRNS) return true;
  }
  return (bytes[COLOR_TYPE] & WITH_ALPHA) !== 0;
}

function checkSize(width: number, height: number): void {
  if (!(width * height > 0 && width * height <= MOST_PIXELS)) throw new Error(`it is ${width} by ${height} pixels`);
}

/** From grey or rgb, each with or without alpha. `full` is the value of white. */
function toRgba(width: number, height: number, channels: number, samples: ArrayLike<number>, full: number): Pixels {
  const data = new Uint8ClampedArray(width * height * 4);
  const scale = 255 / full;
  const step = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  for (let to = 0, at = 0; to < data.length; to += 4, at += channels) {
    data[to] = samples[at] * scale;
    data[to + 1] = samples[at + step] * scale;
    data[to + 2] = samples[at + 2 * step] * scale;
    data[to + 3] = hasAlpha ? samples[at + channels - 1] * scale : 255;
  }
  return { width, height, data: new Uint8Array(data.buffer), hasAlpha };
}

async function decodePng(bytes: Uint8Array): Promise<Pixels> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  checkSize(header.getUint32(16), header.getUint32(20));
  const { decode, convertIndexedToRgb } = await import("fast-png");
  const png = decode(bytes);
  const { width, height, depth, channels, transparency } = png;
  const isIndexed = png.palette && channels === 1;
  if (isIndexed) return toRgba(width, height, png.palette?.[0].length ?? 3, convertIndexedToRgb(png), 255);
  // Grey of under 8 bits is packed as indices are, so a palette that changes nothing unpacks it.
  const palette = Array.from({ length: 2 ** Math.min(depth, 4) }, (_, level) => [level]);
  const samples = depth < 8 ? convertIndexedToRgb({ ...png, palette }) : png.data;
  const pixels = toRgba(width, height, channels, samples, 2 ** depth - 1);
  if (!transparency) return pixels;
  for (let i = 0; i < width * height; i++) {
    if (transparency.every((value, k) => samples[i * channels + k] === value)) pixels.data[i * 4 + 3] = 0;
  }
  return { ...pixels, hasAlpha: true };
}

async function decodeJpeg(bytes: Uint8Array): Promise<Pixels> {
  const { default: jpeg } = await import("jpeg-js");
  const limits = { maxResolutionInMP: MOST_PIXELS / 1e6, maxMemoryUsageInMB: 2048 };
  const { width, height, data } = jpeg.decode(bytes, { useTArray: true, ...limits });
  return { width, height, data, hasAlpha: false };
}

async function decodeBmp(bytes: Uint8Array): Promise<Pixels> {
  const { decode } = await import("bmp-ts");
  const { width, height, data, bitPP } = decode(Buffer.from(bytes), { toRGBA: true });
  // Many writers leave zeros in a fourth byte that they do not use.
  const hasAlpha = bitPP === 32 && alphaKind(data) !== "opaque" && data.some((value, i) => i % 4 === 3 && value > 0);
  for (let at = 3; !hasAlpha && at < data.length; at += 4) data[at] = 255;
  return { width, height, data, hasAlpha };
}

async function decodeTiff(bytes: Uint8Array): Promise<Pixels> {
  const { decode } = await import("tiff");
  const [header] = decode(bytes, { pages: [0], ignoreImageData: true });
  checkSize(header.width, header.height);
  const [{ width, height, data, components, bitsPerSample, palette, type }] = decode(bytes, { pages: [0] });
  const [PALETTE, FLOAT_BITS] = [3, 32];
  if (type > PALETTE || components > 4) throw new Error("this kind of TIFF is not read");
  if (palette && type === PALETTE) return toRgba(width, height, 3, Array.from(data, (i) => palette[i]).flat(), 65535);
  return toRgba(width, height, components, data, bitsPerSample >= FLOAT_BITS ? 1 : 2 ** bitsPerSample - 1);
}

async function decodeInBrowser(bytes: Uint8Array): Promise<Pixels> {
  if (typeof createImageBitmap !== "function") throw new Error("only PNG, JPEG, TGA, BMP and TIFF are read here");
  const bitmap = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]), {
    colorSpaceConversion: "none",
  });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const data = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  return { width, height, data, hasAlpha: data.some((value, i) => i % 4 === 3 && value < 255) };
}

/** Rejects with the cause. */
export async function decodeImage(bytes: Uint8Array): Promise<Pixels> {
  const type = mediaTypeOf(bytes);
  if (type === "image/png") return decodePng(bytes);
  if (type === "image/jpeg") return decodeJpeg(bytes);
  if (type === "image/tiff") return decodeTiff(bytes);
  // That library needs Node's Buffer, and every browser reads BMP itself.
  if (type === "image/bmp" && typeof createImageBitmap !== "function") return decodeBmp(bytes);
  return !type && looksLikeTga(bytes) ? decodeTga(bytes) : decodeInBrowser(bytes);
}
