// A scene's images, decoded once, and the Three.js textures over them.
import type { Texture as FileTexture, Scene } from "rigreel";
import { ClampToEdgeWrapping, NoColorSpace, RepeatWrapping, SRGBColorSpace, Texture } from "three";
import type { PlaybackWarning } from "../types.js";
import { alphaAsGrey, canDecode, type DecodedImage, decodeImage } from "./decode.js";

export type ImageRole = "color" | "data" | "opacity";
type Sampling = Pick<FileTexture, "wrapU" | "wrapV" | "uvTransform">;

const STREAM_SAMPLING: Sampling = { wrapU: "repeat", wrapV: "repeat", uvTransform: undefined };
export const WRAPPING = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping };
export const ANISOTROPY = 4;
/** What WebGPU guarantees outside compatibility mode. */
export const LONGEST_SIDE = 8192;

export class Images {
  readonly warnings: PlaybackWarning[] = [];
  /** Never rejects. */
  readonly ready: Promise<unknown>;
  readonly #scene: Scene;
  readonly #pictures = new Map<Uint8Array | undefined, DecodedImage>();
  readonly #masks = new Map<DecodedImage, ImageBitmap>();
  readonly #textures = new Map<ImageBitmap, Map<string, Texture>>();

  /** Larger images are scaled down to `longestSide`. */
  constructor(scene: Scene, longestSide = LONGEST_SIDE) {
    this.#scene = scene;
    const paths = new Map<Uint8Array, string>();
    for (const { bytes, path, name } of [...scene.textures, ...scene.streamTextures]) {
      if (bytes && canDecode()) paths.set(bytes, path || name);
    }
    this.ready = Promise.all([...paths].map(([bytes, path]) => this.#decode(bytes, path, longestSide)));
  }

  async #decode(bytes: Uint8Array, path: string, longestSide: number): Promise<void> {
    const { conventions, materials, textures } = this.#scene;
    try {
      const picture = await decodeImage(bytes, conventions.uvOrigin === "bottom", longestSide);
      const isMask =
        picture.alpha !== "opaque" && materials.some((each) => textures[each.opacityTexture]?.bytes === bytes);
      if (isMask) this.#masks.set(picture, await alphaAsGrey(picture));
      this.#pictures.set(bytes, picture);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const message = `The image ${JSON.stringify(path)} is drawn as a plain colour: ${cause}`;
      this.warnings.push({ code: "IMAGE_UNDECODABLE", message });
    }
  }

  /** For an index into scene.textures. */
  picture(index: number): DecodedImage | undefined {
    return this.#pictures.get(this.#scene.textures[index]?.bytes);
  }

  /** Where nothing is decoded, as in Node, an image counts as present when the scene has its bytes. */
  isMissing(index: number): boolean {
    return !(canDecode() ? this.picture(index) : this.#scene.textures[index]?.bytes);
  }

  stillPicture(stream: number): DecodedImage | undefined {
    return this.#pictures.get(this.#scene.streamTextures[stream]?.bytes);
  }

  texture(index: number, role: ImageRole, channel: number): Texture | null {
    const picture = this.picture(index);
    const bitmap = picture && role === "opacity" && picture.hasAlpha ? this.#masks.get(picture) : picture?.bitmap;
    return bitmap ? this.#textureOver(bitmap, this.#scene.textures[index], role, channel) : null;
  }

  stillTexture(stream: number): Texture | null {
    const picture = this.stillPicture(stream);
    return picture ? this.#textureOver(picture.bitmap, STREAM_SAMPLING, "color", 0) : null;
  }

  #textureOver(
    bitmap: ImageBitmap,
    { wrapU, wrapV, uvTransform }: Sampling,
    role: ImageRole,
    channel: number,
  ): Texture {
    const variants = this.#textures.get(bitmap) ?? new Map<string, Texture>();
    this.#textures.set(bitmap, variants);
    const key = `${role === "color"} ${channel} ${wrapU} ${wrapV} ${uvTransform}`;
    const known = variants.get(key);
    if (known) return known;

    const texture = new Texture(bitmap);
    texture.colorSpace = role === "color" ? SRGBColorSpace : NoColorSpace;
    texture.channel = channel;
    texture.wrapS = WRAPPING[wrapU];
    texture.wrapT = WRAPPING[wrapV];
    texture.flipY = false;
    texture.anisotropy = ANISOTROPY;
    if (uvTransform) {
      const [a, b, c, d, e, f] = uvTransform;
      texture.matrixAutoUpdate = false;
      texture.matrix.set(a, c, e, b, d, f, 0, 0, 1);
    }
    texture.needsUpdate = true;
    variants.set(key, texture);
    return texture;
  }

  dispose(): void {
    for (const variants of this.#textures.values()) for (const texture of variants.values()) texture.dispose();
    for (const { bitmap } of this.#pictures.values()) bitmap.close();
    for (const bitmap of this.#masks.values()) bitmap.close();
  }
}
