import { type Material, type Texture, TextureInfo } from "@gltf-transform/core";
import type { EmissiveStrength, PBRSpecularGlossiness, Transform } from "@gltf-transform/extensions";
import type { AlphaMode, Material as SceneMaterial, Texture as SceneTexture } from "rigreel";
import type { Omissions } from "./errors.js";
import { encodeColor } from "./numbers.js";

const { CLAMP_TO_EDGE, MIRRORED_REPEAT } = TextureInfo.WrapMode;

/** Scales, then turns, then moves. */
function uvMatrix(transform: Transform): SceneTexture["uvTransform"] {
  const [[u, v], [width, height], angle] = [transform.getOffset(), transform.getScale(), transform.getRotation()];
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return [cosine * width, 0 - sine * width, sine * height, cosine * height, u, v];
}

export function colorTransform(material: Material): Transform | undefined {
  return material.getBaseColorTextureInfo()?.getExtension<Transform>("KHR_texture_transform") ?? undefined;
}

export function emissiveStrength(material: Material): number {
  return material.getExtension<EmissiveStrength>("KHR_materials_emissive_strength")?.getEmissiveStrength() ?? 1;
}

/** glTF-Transform's texture is an image. A scene's is an image with the way that it is read. */
export class Materials {
  readonly textures: Partial<SceneTexture>[] = [];
  readonly #positions = new Map<Texture, Map<string, number>>();
  readonly #omissions: Omissions;
  /** Of the material that is being described. */
  #slidingMap: TextureInfo | undefined;

  constructor(omissions: Omissions) {
    this.#omissions = omissions;
  }

  #placing(info: TextureInfo, transform: Transform | null): SceneTexture["uvTransform"] {
    if (info === this.#slidingMap) return undefined;
    // A map with no matrix of its own would slide too.
    return transform ? uvMatrix(transform) : this.#slidingMap && [1, 0, 0, 1, 0, 0];
  }

  #texture(image: Texture | null, info: TextureInfo | null): number {
    if (!image || !info) return -1;
    const transform = info.getExtension<Transform>("KHR_texture_transform");
    const [wrapU, wrapV] = [info.getWrapS(), info.getWrapT()].map(
      (mode) => (mode === CLAMP_TO_EDGE ? "clamp" : "repeat") as SceneTexture["wrapU"],
    );
    const reading = {
      wrapU,
      wrapV,
      uvSet: `TEXCOORD_${transform?.getTexCoord() ?? info.getTexCoord()}`,
      uvTransform: this.#placing(info, transform),
    };
    const positions = this.#positions.get(image) ?? new Map<string, number>();
    this.#positions.set(image, positions);
    const key = JSON.stringify(reading);
    const [name, path] = [image.getName(), image.getURI()];
    if ([info.getWrapS(), info.getWrapT()].includes(MIRRORED_REPEAT))
      this.#omissions.add("these images repeat without being mirrored", path || name);
    if (info.getMagFilter() === TextureInfo.MagFilter.NEAREST)
      this.#omissions.add("these images are smoothed, though the file asks for sharp texels", path || name);
    if (image.getMimeType() === "image/ktx2") {
      this.#omissions.add(
        'these images are KTX2, which browsers do not decode; run "npx @gltf-transform/cli ktxdecompress IN OUT"',
        path || name,
      );
    }
    const position =
      positions.get(key) ?? this.textures.push({ name, path, bytes: image.getImage() ?? undefined, ...reading }) - 1;
    positions.set(key, position);
    return position;
  }

  #finish(material: Material): Partial<SceneMaterial> {
    const older = material.getExtension<PBRSpecularGlossiness>("KHR_materials_pbrSpecularGlossiness");
    if (older)
      this.#omissions.add(
        "these specular-glossiness materials keep only their diffuse colour and glossiness factor",
        material.getName(),
      );
    const color = older?.getDiffuseFactor() ?? material.getBaseColorFactor();
    const map = older
      ? -1
      : this.#texture(material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo());
    return {
      color: encodeColor(color),
      opacity: color[3],
      texture: older
        ? this.#texture(older.getDiffuseTexture(), older.getDiffuseTextureInfo())
        : this.#texture(material.getBaseColorTexture(), material.getBaseColorTextureInfo()),
      roughness: older ? 1 - older.getGlossinessFactor() : material.getRoughnessFactor(),
      metalness: older ? 0 : material.getMetallicFactor(),
      roughnessTexture: map,
      metalnessTexture: map,
    };
  }

  /** Clips cannot change a texture's matrix. So a colour map that `slides` is placed by its material's own fields. */
  describe(material: Material, slides: boolean): Partial<SceneMaterial> {
    const transform = slides ? colorTransform(material) : undefined;
    this.#slidingMap = (slides && material.getBaseColorTextureInfo()) || undefined;
    if (material.getOcclusionTexture())
      this.#omissions.add("the occlusion maps of these materials are not applied", material.getName());
    return {
      name: material.getName(),
      shading: material.getExtension("KHR_materials_unlit") ? "unlit" : "lit",
      doubleSided: material.getDoubleSided(),
      alphaMode: material.getAlphaMode().toLowerCase() as AlphaMode,
      alphaCutoff: material.getAlphaCutoff(),
      ...this.#finish(material),
      ...(transform && { uvOffset: transform.getOffset(), uvScale: transform.getScale() }),
      emissive: encodeColor(material.getEmissiveFactor(), emissiveStrength(material)),
      emissiveTexture: this.#texture(material.getEmissiveTexture(), material.getEmissiveTextureInfo()),
      normalTexture: this.#texture(material.getNormalTexture(), material.getNormalTextureInfo()),
      normalScale: material.getNormalScale(),
    };
  }
}
