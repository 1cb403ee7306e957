// glTF materials: one for each of the scene's in each way that it is used, and one for each different animation.
import { type Material, TextureInfo, type vec2, type vec3, type vec4 } from "@gltf-transform/core";
import { KHRMaterialsEmissiveStrength, KHRMaterialsUnlit, KHRTextureTransform } from "@gltf-transform/extensions";
import type { Texture as FileTexture, Mesh, Scene } from "rigreel";
import type { Curve } from "../../../fit/index.js";
import type { AnimationWriter } from "../animation.js";
import { Images } from "../images/images.js";
import type { GltfOptions } from "../options.js";
import type { Output } from "../output.js";
import type { AnimatedMaterial } from "./animated.js";
import { FACTORS, type Factor, factorOf, RELIEF, staticFactors } from "./factors.js";
import { type PackedMap, packMaps, type Slot } from "./maps.js";

const SLOTS = {
  baseColor: ["setBaseColorTexture", "getBaseColorTextureInfo", "pbrMetallicRoughness/baseColorTexture"],
  metallicRoughness: [
    "setMetallicRoughnessTexture",
    "getMetallicRoughnessTextureInfo",
    "pbrMetallicRoughness/metallicRoughnessTexture",
  ],
  normal: ["setNormalTexture", "getNormalTextureInfo", "normalTexture"],
  emissive: ["setEmissiveTexture", "getEmissiveTextureInfo", "emissiveTexture"],
} as const;
const WRAPS = { repeat: TextureInfo.WrapMode.REPEAT, clamp: TextureInfo.WrapMode.CLAMP_TO_EDGE };
/** Of a mesh with no material and no colours of its own. */
const PLAIN_GREY = 0.8;

/** What one slot of a node is drawn with for a while. */
export interface Paint {
  /** An index into scene.materials, or -1. */
  readonly base: number;
  readonly animated?: AnimatedMaterial;
  /** Of an animated material: its factors when this paint first shows. */
  readonly factors?: Float32Array;
}

export interface WrittenMaterial {
  readonly id: number;
  readonly material: Material;
  readonly usesVertexAlpha: boolean;
}

/** For each factor that shows, the pointers that lead to it. */
type Paths = Partial<Record<Factor, string[]>>;

/** Whether a number of the factor ever passes the test, which is also given its position. */
function isEver(
  { factors, animated }: Paint & { factors: Float32Array },
  name: Factor,
  test: (value: number, i: number) => boolean,
): boolean {
  return (
    factorOf(factors, name).some(test) || (animated?.curves.some((curves) => curves[name].values.some(test)) ?? false)
  );
}

function differs({ times, values }: Curve, still: number[]): boolean {
  return times.length > 1 || still.some((value, k) => value !== values[k]);
}

function uvSetOf(mesh: Mesh, { uvSet }: FileTexture): number {
  return Math.max(0, mesh.uvSetNames.indexOf(uvSet));
}

export class Materials {
  readonly #output: Output;
  readonly #scene: Scene;
  readonly #images: Images | undefined;
  readonly #animates: boolean;
  readonly #written = new Map<string, WrittenMaterial>();
  readonly #traits = new Map<Mesh, { key: string; hasVertexAlpha: boolean }>();
  readonly #animated: { material: Material; factors: Float32Array; animated: AnimatedMaterial; paths: Paths }[] = [];

  constructor(output: Output, scene: Scene, { images = true, extensions = true }: GltfOptions) {
    this.#output = output;
    this.#scene = scene;
    this.#images = images ? new Images(output) : undefined;
    this.#animates = extensions;
  }

  /** What a material must know of the mesh that it is drawn on. */
  #traitsOf(mesh: Mesh): { key: string; hasVertexAlpha: boolean } {
    let traits = this.#traits.get(mesh);
    if (!traits) {
      const { colors, topology, uvSetNames, tangents } = mesh;
      const someAlpha = (test: (alpha: number) => boolean) =>
        colors?.some((value, i) => i % 4 === 3 && test(value)) ?? false;
      const isBlank = this.#scene.conventions.alphaMode === "auto" && !someAlpha((alpha) => alpha > 0);
      const hasVertexAlpha = !isBlank && someAlpha((alpha) => alpha < 1);
      traits = { key: JSON.stringify([topology === "triangles", hasVertexAlpha]), hasVertexAlpha };
      if (this.#scene.textures.length + this.#scene.streamTextures.length > 0) {
        const sets = this.#scene.textures.map((texture) => uvSetOf(mesh, texture));
        const turnsGreen = this.#scene.conventions.normalMapGreen === "down" && !tangents;
        traits.key += ` ${uvSetNames.length > 0 || mesh.uvs.length > 0} ${sets.join("")} ${turnsGreen}`;
      }
      this.#traits.set(mesh, traits);
    }
    return traits;
  }

  /** Equal for materials whose curves are equal, such as a hundred belts. */
  #motionKey({ curves }: AnimatedMaterial): string {
    const { ids } = this.#output;
    return curves
      .flatMap((each) => Object.values(each).map(({ times, values }) => [ids.of(times), ids.of(values)]))
      .join();
  }

  async get(paint: Paint, mesh: Mesh): Promise<WrittenMaterial> {
    const { base, animated, factors } = paint;
    const grey = base < 0 && mesh.colors ? 1 : PLAIN_GREY;
    const key = `${base} ${grey} ${animated && this.#motionKey(animated)} ${factors} ${this.#traitsOf(mesh).key}`;
    let written = this.#written.get(key);
    if (!written) {
      written = await this.#create({ ...paint, factors: factors ?? staticFactors(this.#scene, base, grey) }, mesh);
      this.#written.set(key, written);
    }
    return written;
  }

  async #create(paint: Paint & { factors: Float32Array }, mesh: Mesh): Promise<WrittenMaterial> {
    const output = this.#output;
    const { factors, animated } = paint;
    const source = this.#scene.materials[paint.base];
    const { alphaMode, doubleSided } = source ?? this.#scene.conventions;
    const name = source ? source.name || `Material ${paint.base}` : "Default";
    const structure = factorOf(output.repair(factors, name), "structure");
    const isLit = mesh.topology === "triangles" && (source?.shading ?? "lit") === "lit";
    const maps = await packMaps(this.#scene, this.#images, {
      mesh,
      structure,
      isLit,
      alphaMode,
      fades: isEver(paint, "color", (value, i) => i % 4 === 3 && value < 1),
      isMetal: isEver(paint, "metalness", (value) => value > 0),
      hasVertexAlpha: this.#traitsOf(mesh).hasVertexAlpha,
    });

    const material = output.document.createMaterial(name).setBaseColorFactor(factorOf(factors, "color") as vec4);
    if (doubleSided) material.setDoubleSided(true);
    if (maps.alphaMode !== "OPAQUE") material.setAlphaMode(maps.alphaMode);
    if (alphaMode === "mask" && source) material.setAlphaCutoff(Math.max(0, source.alphaCutoff));
    const paths: Paths = { color: ["pbrMetallicRoughness/baseColorFactor"], uvOffset: [], uvScale: [] };
    if (isLit) {
      material.setRoughnessFactor(factors[FACTORS.roughness.offset]);
      paths.roughness = ["pbrMetallicRoughness/roughnessFactor"];
    } else {
      material.setExtension(KHRMaterialsUnlit.EXTENSION_NAME, output.use(KHRMaterialsUnlit).createUnlit());
    }
    // Beside a map the value is only its factor, so without the image the surface would be all metal, or glow.
    const showsMetal = isLit && !maps.lacking.has("metalnessTexture");
    material.setMetallicFactor(showsMetal ? factors[FACTORS.metalness.offset] : 0);
    if (showsMetal) paths.metalness = ["pbrMetallicRoughness/metallicFactor"];
    if (isLit && !maps.lacking.has("emissiveTexture")) this.#setEmission(material, paint, paths);
    if (maps.slots.normal?.texture) {
      material.setNormalScale(factors[FACTORS.normalScale.offset]);
      paths.normalScale = ["normalTexture/scale"];
      if (structure[RELIEF]) output.warnings.add("GLTF_RELIEF_DROPPED", name);
    }
    for (const [slot, map] of Object.entries(maps.slots)) {
      if (map?.texture) this.#setMap(material, slot as Slot, map, paint, mesh, paths);
    }
    if (animated) this.#animated.push({ material, factors, animated, paths });
    return { id: this.#written.size, material, usesVertexAlpha: maps.usesVertexAlpha };
  }

  #setEmission(material: Material, paint: Paint & { factors: Float32Array }, paths: Paths): void {
    const emissive = factorOf(paint.factors, "emissive") as vec3;
    if (emissive.some(Boolean)) material.setEmissiveFactor(emissive);
    paths.emissive = ["emissiveFactor"];
    if (!isEver(paint, "emissiveStrength", (value) => value > 1)) return;
    const name = KHRMaterialsEmissiveStrength.EXTENSION_NAME;
    const strength = this.#output.use(KHRMaterialsEmissiveStrength).createEmissiveStrength();
    material.setExtension(name, strength.setEmissiveStrength(paint.factors[FACTORS.emissiveStrength.offset]));
    paths.emissiveStrength = [`extensions/${name}/emissiveStrength`];
  }

  #setMap(
    material: Material,
    slot: Slot,
    map: PackedMap,
    paint: Paint & { factors: Float32Array },
    mesh: Mesh,
    paths: Paths,
  ): void {
    const output = this.#output;
    const [setTexture, getInfo, path] = SLOTS[slot];
    const [{ wrapU, wrapV, uvTransform }] = map.sources;
    const info = material[setTexture](map.texture)[getInfo]() as TextureInfo;
    info.setTexCoord(uvSetOf(mesh, map.sources[0])).setWrapS(WRAPS[wrapU]).setWrapT(WRAPS[wrapV]);
    const placements = new Set(map.sources.map((source) => `${uvSetOf(mesh, source)} ${source.uvTransform}`));
    if (placements.size > 1)
      output.warnings.add("GLTF_MATERIAL_APPROXIMATED", material.getName(), "two maps share one image");

    const moves = isEver(paint, "uvOffset", Boolean) || isEver(paint, "uvScale", (value) => value !== 1);
    if (!uvTransform && !moves) return;
    const transform = output.use(KHRTextureTransform).createTransform();
    info.setExtension(KHRTextureTransform.EXTENSION_NAME, transform);
    if (uvTransform) {
      const [a, b, c, d, e, f] = output.repair([...uvTransform], material.getName());
      const angle = Math.atan2(-b, a) || 0;
      const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
      transform
        .setOffset([e, f])
        .setRotation(angle)
        .setScale([Math.hypot(a, b), c * sine + d * cosine]);
      const isSkewed = Math.abs(c * cosine - d * sine) > 1e-4 * Math.hypot(c, d);
      if (isSkewed) output.warnings.add("GLTF_MATERIAL_APPROXIMATED", material.getName(), "a map is skewed");
      return;
    }
    transform
      .setOffset(factorOf(paint.factors, "uvOffset") as vec2)
      .setScale(factorOf(paint.factors, "uvScale") as vec2);
    paths.uvOffset?.push(`${path}/extensions/${KHRTextureTransform.EXTENSION_NAME}/offset`);
    paths.uvScale?.push(`${path}/extensions/${KHRTextureTransform.EXTENSION_NAME}/scale`);
  }

  animate(writer: AnimationWriter, clipIndex: number): void {
    for (const { material, factors, animated, paths } of this.#animated) {
      for (const [name, pointers] of Object.entries(paths) as [Factor, string[]][]) {
        const curve = animated.curves[clipIndex][name];
        if (pointers.length === 0 || !differs(curve, factorOf(factors, name))) continue;
        if (this.#animates) writer.addPointers(material, pointers, curve);
        else this.#output.warnings.add("GLTF_ANIMATION_DROPPED", material.getName(), "a material");
      }
    }
  }
}
