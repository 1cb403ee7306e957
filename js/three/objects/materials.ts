// Stock materials for a scene's materials at rest.
import type { Material as FileMaterial, Mesh, Scene } from "rigreel";
import {
  DoubleSide,
  LineBasicMaterial,
  type Material,
  MeshBasicMaterial,
  MeshStandardMaterial,
  PointsMaterial,
  SRGBColorSpace,
  type Texture,
} from "three";
import { alphaUse } from "../materials/alpha.js";
import type { ImageRole, Images } from "../materials/images.js";
import { DEFAULT_MATERIAL } from "../materials/materials.js";
import type { Traits } from "../nodes/geometry.js";
import { UV_ATTRIBUTES } from "../nodes/geometry.js";
import type { AlphaOption } from "../types.js";

const WHITE = [1, 1, 1] as const;
const MAPS = [
  "texture",
  "opacityTexture",
  "emissiveTexture",
  "normalTexture",
  "roughnessTexture",
  "metalnessTexture",
] as const;

export interface MaterialStyle {
  readonly alpha?: AlphaOption | undefined;
  /** An empty material for lit triangles, in place of a MeshStandardMaterial. */
  litMaterial?(source: FileMaterial): Material;
  /** For one of scene.textures whose image is missing or was not decoded. It must give a new texture each time. */
  otherTexture?(index: number, role: ImageRole): Texture | undefined;
}

/** What any of the stock materials may have. */
type AnyMaterial = Material & Partial<Omit<MeshStandardMaterial, keyof Material> & Pick<PointsMaterial, "size">>;

export interface Made {
  readonly material: Material;
  readonly usesVertexAlpha: boolean;
}

export class Materials {
  readonly #scene: Scene;
  readonly #images: Images;
  readonly #style: MaterialStyle;
  readonly #made = new Map<string, Made>();
  readonly #textures = new Map<string, Texture | null>();

  constructor(scene: Scene, images: Images, style: MaterialStyle) {
    this.#scene = scene;
    this.#images = images;
    this.#style = style;
  }

  /** Meshes share a material unless they need different settings of it. */
  get(index: number, mesh: Mesh, traits: Traits): Made {
    const { materials, textures, conventions } = this.#scene;
    const source = materials[index] ?? {
      ...DEFAULT_MATERIAL,
      ...conventions,
      color: mesh.colors ? WHITE : DEFAULT_MATERIAL.color,
    };
    const channelOf = (texture: number) => {
      if (texture < 0 || mesh.uvs.length === 0) return -1;
      const set = mesh.uvSetNames.indexOf(textures[texture].uvSet);
      return set > 0 && set < UV_ATTRIBUTES.length ? set : 0;
    };
    let key = `${index} ${mesh.topology} ${traits.normals} ${traits.colors}`;
    if (source.normalTexture >= 0) key += traits.tangents;
    for (const map of MAPS) if (source[map] >= 0) key += ` ${channelOf(source[map])}`;
    const made = this.#made.get(key) ?? this.#make(source, mesh, traits, channelOf);
    this.#made.set(key, made);
    return made;
  }

  #empty(source: FileMaterial, { topology }: Mesh): AnyMaterial {
    if (topology === "lines") return new LineBasicMaterial();
    if (topology === "points")
      return new PointsMaterial({ size: Math.max(1, source.pointSize), sizeAttenuation: false });
    if (source.shading !== "lit") return new MeshBasicMaterial({ side: DoubleSide });
    return (
      this.#style.litMaterial?.(source) ?? new MeshStandardMaterial(source.doubleSided ? { side: DoubleSide } : {})
    );
  }

  #make(source: FileMaterial, mesh: Mesh, traits: Traits, channelOf: (texture: number) => number): Made {
    const textureOf = (index: number, role: ImageRole) => this.#texture(source, index, role, channelOf(index));
    const material = this.#empty(source, mesh);
    material.name = source.name;
    material.color?.setRGB(...source.color, SRGBColorSpace);
    material.opacity = source.opacity;
    material.vertexColors = traits.colors !== "none";
    material.map = textureOf(source.texture, "color");
    if (material.emissive) this.#setLighting(material, source, traits, textureOf);

    const picture = material.map ? this.#images.picture(source.texture) : undefined;
    const imageIsOpacityMap = picture?.hasAlpha === true && picture === this.#images.picture(source.opacityTexture);
    if ("alphaMap" in material && !imageIsOpacityMap) material.alphaMap = textureOf(source.opacityTexture, "opacity");
    const image = picture?.alpha ?? "opaque";
    const hasOpacityMap = Boolean(material.alphaMap) || (imageIsOpacityMap && image !== "opaque");
    const hasVertexAlpha = traits.colors === "see-through";
    const sources = { opacity: source.opacity, image, hasOpacityMap, imageIsOpacityMap, hasVertexAlpha };
    const { transparent, depthWrite, alphaTest, ignoresVertexAlpha } = alphaUse(source, sources, this.#style.alpha);
    material.transparent = transparent;
    material.depthWrite = depthWrite;
    material.alphaTest = alphaTest;
    return { material, usesVertexAlpha: hasVertexAlpha && !ignoresVertexAlpha && (transparent || alphaTest > 0) };
  }

  #setLighting(
    material: AnyMaterial,
    source: FileMaterial,
    traits: Traits,
    textureOf: (index: number, role: ImageRole) => Texture | null,
  ): void {
    const { uvOrigin, normalMapGreen } = this.#scene.conventions;
    material.flatShading = !traits.normals;
    material.normalMap = textureOf(source.normalTexture, "data");
    // Without tangents, Three.js takes green to point the way that v grows.
    const isTurned = material.normalMap && !traits.tangents && normalMapGreen !== (uvOrigin === "top" ? "down" : "up");
    material.normalScale?.set(source.normalScale, isTurned ? -source.normalScale : source.normalScale);
    // Beside a map the value is only its factor, so without the image the surface would glow or be all metal.
    const emissiveMap = textureOf(source.emissiveTexture, "color");
    if (emissiveMap || source.emissiveTexture < 0) material.emissive?.setRGB(...source.emissive, SRGBColorSpace);
    material.emissiveMap = emissiveMap ?? (source.luminosity > 0 ? textureOf(source.texture, "color") : null);
    if (!material.isMeshStandardMaterial) return;
    material.roughnessMap = textureOf(source.roughnessTexture, "data");
    material.metalnessMap = textureOf(source.metalnessTexture, "data");
    material.roughness = source.roughness;
    material.metalness = material.metalnessMap || source.metalnessTexture < 0 ? source.metalness : 0;
  }

  #texture(source: FileMaterial, index: number, role: ImageRole, channel: number): Texture | null {
    if (channel < 0) return null;
    const { uvOffset, uvScale } = source;
    const { name, uvTransform } = this.#scene.textures[index];
    const [a, b, c, d, e, f] = uvTransform ?? [uvScale[0], 0, 0, uvScale[1], ...uvOffset];
    const key = [index, role, channel, a, b, c, d, e, f].join();
    let texture = this.#textures.get(key);
    if (texture !== undefined) return texture;
    texture = this.#images.texture(index, role, channel)?.clone() ?? this.#style.otherTexture?.(index, role) ?? null;
    this.#textures.set(key, texture);
    if (!texture) return null;
    // Offset, repeat and rotation are what hosts change and GLTFExporter reads. They cannot say a skew.
    const rotation = b === 0 && c === 0 ? 0 : Math.atan2(c, a);
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    Object.assign(texture, { name, channel, rotation });
    texture.offset.set(e, f);
    texture.repeat.set(a * cos + c * sin, d * cos - b * sin);
    texture.matrix.set(a, c, e, b, d, f, 0, 0, 1);
    texture.matrixAutoUpdate = Math.abs(b * cos + d * sin) < 1e-6;
    return texture;
  }
}
