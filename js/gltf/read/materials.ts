import type { GLTF } from "@gltf-transform/core";
import type { AlphaMode, Material, Texture, Vec2 } from "rigreel";
import { encodeColor } from "./color.js";
import type { Omissions } from "./errors.js";
import { extensionOf, type GltfFile, nameOf } from "./file.js";

const [CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST] = [33071, 33648, 9728];
const WHITE = [1, 1, 1, 1];

interface Transform {
  offset?: Vec2;
  rotation?: number;
  scale?: Vec2;
  texCoord?: number;
}

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
  glossinessFactor?: number;
}

/** Scales, then turns, then moves. */
function uvMatrix({ offset: [u, v] = [0, 0], scale: [width, height] = [1, 1], rotation = 0 }: Transform) {
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  return [cosine * width, 0 - sine * width, sine * height, cosine * height, u, v] as const;
}

const transformOf = (info: GLTF.ITextureInfo | undefined) =>
  extensionOf<Transform>(info as GLTF.IProperty, "KHR_texture_transform");

export const colorTransform = (material: GLTF.IMaterial): Transform | undefined =>
  transformOf(material.pbrMetallicRoughness?.baseColorTexture);

export function emissiveStrength(material: GLTF.IMaterial | undefined): number {
  return extensionOf<{ emissiveStrength?: number }>(material, "KHR_materials_emissive_strength")?.emissiveStrength ?? 1;
}

/** A scene's texture is an image with the way that it is read. */
export class Materials {
  readonly textures: Partial<Texture>[] = [];
  readonly #positions = new Map<string, number>();
  readonly #file: GltfFile;
  readonly #omissions: Omissions;
  /** Of the material that is being described. */
  #slidingMap: GLTF.ITextureInfo | undefined;

  constructor(file: GltfFile, omissions: Omissions) {
    this.#file = file;
    this.#omissions = omissions;
  }

  #placing(info: GLTF.ITextureInfo, transform: Transform | undefined): Texture["uvTransform"] {
    if (info === this.#slidingMap) return undefined;
    // A map with no matrix of its own would slide too.
    return transform ? uvMatrix(transform) : this.#slidingMap && [1, 0, 0, 1, 0, 0];
  }

  #texture(info: GLTF.ITextureInfo | undefined): number {
    const { json, images, budget } = this.#file;
    const { source, sampler = -1 } = json.textures?.[info?.index ?? -1] ?? {};
    if (!info || source === undefined) return -1;
    const { wrapS, wrapT, magFilter } = json.samplers?.[sampler] ?? {};
    const transform = transformOf(info);
    const [wrapU, wrapV] = [wrapS, wrapT].map((mode): Texture["wrapU"] =>
      mode === CLAMP_TO_EDGE ? "clamp" : "repeat",
    );
    const reading = {
      wrapU,
      wrapV,
      uvSet: `TEXCOORD_${transform?.texCoord ?? info.texCoord ?? 0}`,
      uvTransform: this.#placing(info, transform),
    };
    const image = json.images?.[source] ?? {};
    const [name, { path, bytes }] = [nameOf(image), images[source]];
    if (wrapS === MIRRORED_REPEAT || wrapT === MIRRORED_REPEAT)
      this.#omissions.add("these images repeat without being mirrored", path || name);
    if (magFilter === NEAREST)
      this.#omissions.add("these images are smoothed, though the file asks for sharp texels", path || name);
    if (image.mimeType === "image/ktx2" || /\.ktx2$/i.test(path)) {
      this.#omissions.add(
        'these images are KTX2, which browsers do not decode; run "npx @gltf-transform/cli ktxdecompress IN OUT"',
        path || name,
      );
    }
    const key = `${source} ${JSON.stringify(reading)}`;
    if (!this.#positions.has(key)) {
      budget.describe(1);
      this.#positions.set(key, this.textures.push({ name, path, bytes, ...reading }) - 1);
    }
    return this.#positions.get(key) as number;
  }

  #finish(material: GLTF.IMaterial): Partial<Material> {
    const older = extensionOf<SpecularGlossiness>(material, "KHR_materials_pbrSpecularGlossiness");
    if (older) {
      this.#omissions.add(
        "these specular-glossiness materials keep only their diffuse colour and glossiness factor",
        nameOf(material),
      );
    }
    const finish = older
      ? {
          baseColorFactor: older.diffuseFactor,
          baseColorTexture: older.diffuseTexture,
          roughnessFactor: 1 - (older.glossinessFactor ?? 1),
          metallicFactor: 0,
        }
      : (material.pbrMetallicRoughness ?? {});
    const color = finish.baseColorFactor ?? WHITE;
    const map = this.#texture(finish.metallicRoughnessTexture);
    return {
      color: encodeColor(color),
      opacity: color[3],
      texture: this.#texture(finish.baseColorTexture),
      roughness: finish.roughnessFactor ?? 1,
      metalness: finish.metallicFactor ?? 1,
      roughnessTexture: map,
      metalnessTexture: map,
    };
  }

  /** Clips cannot change a texture's matrix. So a colour map that `slides` is placed by its material's own fields. */
  describe(material: GLTF.IMaterial, slides: boolean): Partial<Material> {
    const transform = slides ? colorTransform(material) : undefined;
    this.#slidingMap = slides ? material.pbrMetallicRoughness?.baseColorTexture : undefined;
    if (material.occlusionTexture)
      this.#omissions.add("the occlusion maps of these materials are not applied", nameOf(material));
    return {
      name: nameOf(material),
      shading: extensionOf(material, "KHR_materials_unlit") ? "unlit" : "lit",
      doubleSided: material.doubleSided ?? false,
      alphaMode: (material.alphaMode ?? "OPAQUE").toLowerCase() as AlphaMode,
      alphaCutoff: material.alphaCutoff ?? 0.5,
      ...this.#finish(material),
      ...(transform && { uvOffset: transform.offset ?? [0, 0], uvScale: transform.scale ?? [1, 1] }),
      emissive: encodeColor(material.emissiveFactor ?? [0, 0, 0], emissiveStrength(material)),
      emissiveTexture: this.#texture(material.emissiveTexture),
      normalTexture: this.#texture(material.normalTexture),
      normalScale: material.normalTexture?.scale ?? 1,
    };
  }
}
