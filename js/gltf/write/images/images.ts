// A scene's images as glTF textures: as they are where glTF allows that, else converted or packed into a PNG.
import { ImageUtils, type Texture } from "@gltf-transform/core";
import { EXTTextureWebP, KHRTextureBasisu } from "@gltf-transform/extensions";
import type { Texture as FileTexture } from "rigreel";
import { type AlphaKind, alphaKind } from "../../../images/alpha.js";
import type { Pixels } from "../../../images/tga.js";
import type { Output } from "../output.js";
import { decodeImage, mayHaveAlpha, mediaTypeOf } from "./decode.js";

/** Decoded images are large, and a material packs at most two into one. */
const KEPT_DECODED = 2;

export type Picture = Pick<FileTexture, "name" | "path" | "bytes" | "wrapU" | "wrapV">;

interface Packing {
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly data: Uint8Array;
}

/** Where one channel of a packed image comes from. Without one it is white. */
export interface ChannelSource {
  readonly picture: Picture;
  /** "opacity" is the image's alpha, or its green when it has none. */
  readonly channel: 0 | 1 | 2 | 3 | "opacity";
  readonly inverted?: boolean;
}

function labelOf({ path, name }: Picture): string {
  return path || name;
}

function stemOf(picture: Picture): string {
  return labelOf(picture).replace(/^.*[\\/]|\.\w{2,4}$/gs, "");
}

/** For each of `size` texels, the two of `ownSize` that a GPU would blend there, and the share of the second. */
function stretch(size: number, ownSize: number, wrap: Picture["wrapU"]) {
  const within = (texel: number) =>
    wrap === "clamp" ? Math.min(Math.max(texel, 0), ownSize - 1) : (texel + ownSize) % ownSize;
  return Array.from({ length: size }, (_, texel) => {
    const at = ((texel + 0.5) * ownSize) / size - 0.5;
    return { first: within(Math.floor(at)), second: within(Math.ceil(at)), share: at - Math.floor(at) };
  });
}

/** Copies one channel into channel `to` of `target`. A smaller source is stretched over it. */
function copyChannel(source: Pixels, { wrapU, wrapV }: Picture, from: number, target: Packing, to: number): void {
  const { width, height, data, channels } = target;
  if (source.width === width && source.height === height) {
    for (let i = 0; i < width * height; i++) data[i * channels + to] = source.data[i * 4 + from];
    return;
  }
  const columns = stretch(width, source.width, wrapU);
  const read = (row: number, { first, second, share }: (typeof columns)[number]) => {
    const start = row * source.width * 4 + from;
    return (1 - share) * source.data[start + first * 4] + share * source.data[start + second * 4];
  };
  let at = to;
  for (const { first, second, share } of stretch(height, source.height, wrapV)) {
    for (const column of columns) {
      data[at] = Math.round((1 - share) * read(first, column) + share * read(second, column));
      at += channels;
    }
  }
}

export class Images {
  readonly #output: Output;
  readonly #ids = new Map<Uint8Array | undefined, number>();
  readonly #usable = new Map<Uint8Array, boolean>();
  readonly #alphas = new Map<Uint8Array | undefined, { kind: AlphaKind; isPresent: boolean }>();
  readonly #decoded = new Map<Uint8Array | undefined, Pixels | undefined>();
  readonly #textures = new Map<string, Texture | null>();

  constructor(output: Output) {
    this.#output = output;
  }

  #idOf({ bytes }: Picture): number {
    if (!this.#ids.has(bytes)) this.#ids.set(bytes, this.#ids.size);
    return this.#ids.get(bytes) as number;
  }

  async #pixels(picture: Picture): Promise<Pixels | undefined> {
    const { bytes } = picture;
    if (!bytes || this.#decoded.has(bytes)) return this.#decoded.get(bytes);
    const pixels = await decodeImage(bytes).catch((error: Error) => {
      this.#output.warnings.add("GLTF_IMAGE_DROPPED", labelOf(picture), error.message);
      return undefined;
    });
    if (this.#decoded.size >= KEPT_DECODED) this.#decoded.delete(this.#decoded.keys().next().value);
    this.#decoded.set(bytes, pixels);
    return pixels;
  }

  /** The image's type, if glTF can take its bytes as they are. */
  #ownType(bytes: Uint8Array): string | undefined {
    const type = mediaTypeOf(bytes);
    if (type === "image/webp" || type === "image/ktx2") return type;
    try {
      return (type === "image/png" || type === "image/jpeg") && ImageUtils.getSize(bytes, type) ? type : undefined;
    } catch {
      return undefined;
    }
  }

  /** Warns if it is not. */
  async isUsable(picture: Picture): Promise<boolean> {
    const { bytes } = picture;
    if (!bytes) {
      this.#output.warnings.add("GLTF_IMAGE_DROPPED", labelOf(picture), "not found");
      return false;
    }
    if (!this.#usable.has(bytes))
      this.#usable.set(bytes, Boolean(this.#ownType(bytes) ?? (await this.#pixels(picture))));
    return this.#usable.get(bytes) === true;
  }

  /** What its alpha looks like, and whether it has such a channel at all. */
  async alphaOf(picture: Picture): Promise<{ kind: AlphaKind; isPresent: boolean }> {
    const { bytes } = picture;
    let alpha = this.#alphas.get(bytes);
    if (!alpha) {
      const pixels = bytes && mayHaveAlpha(bytes) ? await this.#pixels(picture) : undefined;
      alpha = { kind: pixels?.hasAlpha ? alphaKind(pixels.data) : "opaque", isPresent: pixels?.hasAlpha ?? false };
      this.#alphas.set(bytes, alpha);
    }
    return alpha;
  }

  #create(name: string, type: string, bytes: Uint8Array): Texture {
    const output = this.#output;
    if (type === "image/webp") output.use(EXTTextureWebP).setRequired(true);
    if (type === "image/ktx2") output.use(KHRTextureBasisu).setRequired(true);
    // A GLB keeps its images in the buffer.
    void output.buffer;
    return output.document
      .createTexture(name)
      .setMimeType(type)
      .setImage(bytes as Uint8Array<ArrayBuffer>);
  }

  async whole(picture: Picture): Promise<Texture | null> {
    const { bytes } = picture;
    const type = bytes && this.#ownType(bytes);
    if (!type) {
      const channels = (await this.alphaOf(picture)).kind === "opaque" ? ([0, 1, 2] as const) : ([0, 1, 2, 3] as const);
      return this.packed(channels.map((channel) => ({ picture, channel })));
    }
    const key = String(this.#idOf(picture));
    if (!this.#textures.has(key)) this.#textures.set(key, this.#create(stemOf(picture), type, bytes));
    return this.#textures.get(key) ?? null;
  }

  /** An image of three or four channels, as large as the largest of its sources. */
  async packed(sources: readonly (ChannelSource | undefined)[]): Promise<Texture | null> {
    const key = sources
      .map((source) => source && `${this.#idOf(source.picture)} ${source.channel} ${source.inverted}`)
      .join();
    if (!this.#textures.has(key)) this.#textures.set(key, await this.#pack(sources));
    return this.#textures.get(key) ?? null;
  }

  async #pack(sources: readonly (ChannelSource | undefined)[]): Promise<Texture | null> {
    const images: (Pixels | undefined)[] = [];
    for (const source of sources) images.push(source && (await this.#pixels(source.picture)));
    const width = Math.max(...images.map((image) => image?.width ?? 0));
    const height = Math.max(...images.map((image) => image?.height ?? 0));
    if (width === 0) return null;
    const channels = sources.length;
    const data = new Uint8Array(width * height * channels).fill(255);
    for (const [to, source] of sources.entries()) {
      const image = images[to];
      if (!source || !image) continue;
      const from = source.channel !== "opacity" ? source.channel : image.hasAlpha ? 3 : 1;
      copyChannel(image, source.picture, from, { width, height, data, channels }, to);
      for (let at = to; source.inverted && at < data.length; at += channels) data[at] = 255 - data[at];
    }
    const { encode } = await import("fast-png");
    const stems = new Set(sources.flatMap((source) => (source ? stemOf(source.picture) : [])));
    return this.#create([...stems].join("+"), "image/png", encode({ width, height, data, channels }));
  }
}
