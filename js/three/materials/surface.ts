// One Three.js material, set from a row of numbers laid out as scene.materialLayout says.
import type { Material as FileMaterial, MaterialField, Scene } from "rigreel";
import {
  Color,
  DoubleSide,
  type Material,
  type MeshStandardMaterial,
  type PointsMaterial,
  SRGBColorSpace,
  type Texture,
} from "three";
import type { Traits } from "../nodes/geometry.js";
import { type Effects, MAP_NAMES, type MapName, type Shading, type SurfaceKind } from "../shaders/shading.js";
import type { AlphaOption } from "../types.js";
import { type AlphaSources, alphaUse } from "./alpha.js";
import type { ImageRole, Images } from "./images.js";

/** The groups of fields that are set together, as bits. STRUCTURE is whatever can change the shader. */
export const COLORS = 1;
export const NUMBERS = 2;
export const PLACEMENT = 4;
export const STRUCTURE = 8;
export const EVERYTHING = 15;

/** A label's background is not quite clear, which shows when colours blend in linear light. */
const LEAST_LABEL_ALPHA = 0.006;
/** A highlight's share of the colour, and its glow: plain on black and on white, and the shading still shows. */
const HIGHLIGHT_TINT = 0.7;
const HIGHLIGHT_GLOW = 0.25;
const highlightColor = new Color();

const MAP_SOURCES: Record<MapName, [MaterialField, ImageRole]> = {
  map: ["texture", "color"],
  normalMap: ["normalTexture", "data"],
  alphaMap: ["opacityTexture", "opacity"],
  emissiveMap: ["emissiveTexture", "color"],
  roughnessMap: ["roughnessTexture", "data"],
  metalnessMap: ["metalnessTexture", "data"],
};

const IMAGE_FIELDS: MaterialField[] = ["streamTexture", ...MAP_NAMES.map((name) => MAP_SOURCES[name][0])];

export interface SurfaceContext {
  readonly scene: Scene;
  readonly images: Images;
  readonly shading: Shading;
  readonly heightChannel: string;
  readonly alpha: AlphaOption;
  /** The host's latest answer for each stream. */
  readonly streams: ReadonlyMap<number, Texture>;
}

/** How a material is used. */
export interface Usage {
  readonly primitive: "triangles" | "lines" | "points";
  readonly traits: Traits;
  readonly decal: boolean;
  /** For a label: its image, which takes the place of the material's own, or null where none can be made. */
  readonly label?: Texture | null;
  /** As 0xRRGGBB. */
  readonly highlight?: number;
}

interface Binding {
  texture: Texture | null;
  placed: boolean;
  flipped: boolean;
}

const UNBOUND: Binding = { texture: null, placed: false, flipped: false };

type MapAlpha = Pick<AlphaSources, "image" | "hasOpacityMap" | "imageIsOpacityMap">;
const NO_MAP_ALPHA: MapAlpha = { image: "opaque", hasOpacityMap: false, imageIsOpacityMap: false };

export class Surface {
  readonly material: Material;
  /** The stream that it shows now, or -1. */
  stream = -1;
  readonly #context: SurfaceContext;
  readonly #source: FileMaterial;
  readonly #kind: SurfaceKind;
  readonly #usage: Usage;
  readonly #values: Float32Array;
  #switches = -1;
  #hasHadMaps = false;

  /** Keeps `values`, and reads them again at each apply(). */
  constructor(context: SurfaceContext, source: FileMaterial, usage: Usage, values: Float32Array) {
    const isLit = source.shading === "lit" && usage.label === undefined;
    const kind = usage.primitive !== "triangles" ? usage.primitive : isLit ? "lit" : "unlit";
    this.#source = source;
    this.#context = context;
    this.#kind = kind;
    this.#usage = usage;
    this.#values = values;
    const material = context.shading.createMaterial(kind);
    this.material = material;
    material.vertexColors = usage.traits.colors !== "none";
    material.name = source.name;
    if (kind === "unlit" || (kind === "lit" && source.doubleSided)) material.side = DoubleSide;
    if (kind === "lit") (material as MeshStandardMaterial).flatShading = !usage.traits.normals;
    if (kind === "points") (material as PointsMaterial).sizeAttenuation = false;
    if (usage.label !== undefined) material.forceSinglePass = true;
    if (usage.primitive === "triangles" && (usage.decal || usage.label)) {
      Object.assign(material, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 });
    }
    this.apply(EVERYTHING);
  }

  /** `changes` are the groups of fields that differ from the last call. */
  apply(changes: number): void {
    const values = this.#values;
    const at = this.#context.scene.materialLayout.offsets;
    const material = this.material as MeshStandardMaterial & PointsMaterial & { effects?: Effects };
    const lit = this.#kind === "lit";
    if (changes & PLACEMENT) {
      material.effects?.uv.set(
        values[at.uvScale],
        values[at.uvScale + 1],
        values[at.uvOffset],
        values[at.uvOffset + 1],
      );
    }
    if (changes & (COLORS | STRUCTURE)) {
      this.#readColor(material.color, at.color);
      if (lit) this.#readColor(material.emissive, at.emissive);
      if (lit && this.#lacksImage("emissiveTexture")) material.emissive.setScalar(0);
      if (this.#usage.highlight !== undefined) {
        material.color.lerp(highlightColor.setHex(this.#usage.highlight), HIGHLIGHT_TINT);
        if (lit) material.emissive.lerp(highlightColor, HIGHLIGHT_GLOW);
      }
    }
    if (changes & NUMBERS) {
      material.opacity = Math.max(0, Math.min(1, values[at.opacity]));
      if (this.#kind === "points") material.size = Math.max(1, values[at.pointSize]);
      if (lit) this.#setFinish(material);
    }
    if (!(changes & (NUMBERS | STRUCTURE))) return;
    const glows = values[at.luminosity] > 0 && (values[at.texture] >= 0 || values[at.streamTexture] >= 0);
    const switches = +(material.opacity < 1) + 2 * +(values[at.normalDepth] !== 0) + 4 * +glows;
    if (changes & STRUCTURE || switches !== this.#switches) this.#restructure(material);
    this.#switches = switches;
  }

  #read(field: MaterialField): number {
    return this.#values[this.#context.scene.materialLayout.offsets[field]];
  }

  #namesImage(): boolean {
    return IMAGE_FIELDS.some((field) => this.#read(field) >= 0);
  }

  // Beside a map the value is only its factor, usually 1, so without the image the surface would glow or be all metal.
  #lacksImage(field: MaterialField): boolean {
    const index = this.#read(field);
    return index >= 0 && (this.#usage.traits.uvSets.length === 0 || this.#context.images.isMissing(index));
  }

  #readColor(color: Color, at: number): void {
    color.setRGB(this.#values[at], this.#values[at + 1], this.#values[at + 2], SRGBColorSpace);
  }

  #setFinish(material: MeshStandardMaterial & { effects?: Effects }): void {
    const { conventions, materialLayout } = this.#context.scene;
    const at = materialLayout.offsets;
    const values = this.#values;
    material.roughness = values[at.roughness];
    material.metalness = this.#lacksImage("metalnessTexture") ? 0 : values[at.metalness];
    // Without tangents, Three.js takes green to point the way that v grows.
    const vGrows = conventions.uvOrigin === "top" ? "down" : "up";
    const turned = conventions.normalMapGreen !== vGrows && !this.#usage.traits.tangents;
    const scale = values[at.normalScale];
    material.normalScale.set(scale, turned ? -scale : scale);
    if (material.effects) material.effects.reliefDepth.value = values[at.normalDepth];
  }

  #bind(name: MapName): Binding {
    const { scene, images, streams, shading } = this.#context;
    const { label, traits } = this.#usage;
    if (label !== undefined) return name === "map" ? { ...UNBOUND, texture: label } : UNBOUND;
    if (traits.uvSets.length === 0) return UNBOUND;
    if (name === "map") {
      const answer = streams.get(this.stream);
      const texture = answer ?? images.stillTexture(this.stream);
      if (texture) return { texture, placed: true, flipped: answer !== undefined && shading.isBottomUp(answer) };
    }
    const [field, role] = MAP_SOURCES[name];
    const index = this.#read(field);
    // A luminous surface glows with its own image.
    if (name === "emissiveMap" && index < 0 && this.#read("luminosity") > 0) return this.#bind("map");
    const source = scene.textures[index];
    if (!source) return UNBOUND;
    const texture = images.texture(index, role, Math.max(0, traits.uvSets.indexOf(source.uvSet)));
    return { texture, placed: texture !== null && !source.uvTransform, flipped: false };
  }

  /** Binds the maps, and says what alpha they have. */
  #bindMaps(material: MeshStandardMaterial, effects: Effects): MapAlpha {
    const { images, streams, heightChannel } = this.#context;
    this.stream = this.#usage.label ? -1 : this.#read("streamTexture");
    const colors = images.stillPicture(this.stream) ?? images.picture(this.#read("texture"));
    const isOwnMask = colors?.hasAlpha === true && colors === images.picture(this.#read("opacityTexture"));
    const names = this.#kind === "lit" ? MAP_NAMES : (["map", "alphaMap"] as const);
    const bindings = names.map((name) => (name === "alphaMap" && isOwnMask ? UNBOUND : this.#bind(name)));
    for (const [position, name] of names.entries()) material[name] = bindings[position].texture;
    effects.placed = names.filter((_, position) => bindings[position].placed);
    effects.flipped = names.filter((_, position) => bindings[position].flipped);
    effects.relief = material.normalMap && this.#read("normalDepth") !== 0 ? heightChannel : "";
    const image = (material.map && !streams.has(this.stream) && colors?.alpha) || "opaque";
    const hasOpacityMap = material.alphaMap !== null || (isOwnMask && image !== "opaque");
    return { image, hasOpacityMap, imageIsOpacityMap: isOwnMask };
  }

  #restructure(material: MeshStandardMaterial & { effects?: Effects }): void {
    const { decal, label, traits } = this.#usage;
    const { effects, opacity } = material;
    // Most materials never have an image, and a scene may have thousands.
    this.#hasHadMaps ||= label !== undefined || this.#namesImage();
    const maps = effects && this.#hasHadMaps ? this.#bindMaps(material, effects) : NO_MAP_ALPHA;
    material.needsUpdate = true;
    if (label !== undefined) {
      Object.assign(material, { transparent: true, depthWrite: false, alphaTest: label ? LEAST_LABEL_ALPHA : 0 });
      return;
    }
    const { image, hasOpacityMap, imageIsOpacityMap } = maps;
    const sources = {
      image,
      hasOpacityMap,
      imageIsOpacityMap,
      opacity,
      hasVertexAlpha: traits.colors === "see-through",
    };
    const use = alphaUse(this.#source, sources, this.#context.alpha);
    material.transparent = use.transparent;
    material.depthWrite = use.depthWrite && !decal;
    material.alphaTest = use.alphaTest;
    if (!effects) return;
    effects.ignoresImageAlpha = use.ignoresImageAlpha;
    effects.ignoresVertexAlpha = use.ignoresVertexAlpha;
  }
}
