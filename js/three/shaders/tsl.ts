// The binding's materials and lights for WebGPURenderer, on either of its back ends. glsl.ts is its twin.
import type * as WebGpu from "three/webgpu";
import type { MeshBasicNodeMaterial, Node, NodeBuilder, NodeMaterial, Texture, TextureNode } from "three/webgpu";
import { EPSILON, PointLamp, SpotLamp } from "../lights/lamps.js";
import { PointSprites, pointSpriteSettings } from "./point-sprites.js";
import {
  Effects,
  MAP_NAMES,
  type MapName,
  RELIEF_LAYERS,
  RELIEF_LEAST_COSINE,
  RELIEF_REFINEMENTS,
  type Shading,
} from "./shading.js";
import { adoptNamespace, TSL } from "./tsl-namespace.js";
import { drawByTslTable } from "./tsl-table.js";

type Textured = NodeMaterial & Partial<Record<MapName, Texture | null>> & { effects: Effects };

/** Materials that differ only in their values share a shader, which reads them from whichever one is being drawn. */
function effect<Type extends "float" | "vec4">(path: string, type: Type): Node<Type> {
  return TSL.materialReference(`effects.${path}`, type) as unknown as Node<Type>;
}

/** Where a map is read, before its texture's own matrix. */
function coordinates(material: Textured, name: MapName): Node<"vec2"> {
  const uv = TSL.uv(material[name]?.channel);
  if (!material.effects.placed.includes(name)) return uv;
  const placement = effect("uv", "vec4");
  const placed = uv.mul(placement.xy).add(placement.zw);
  return material.effects.flipped.includes(name) ? TSL.vec2(placed.x, placed.y.oneMinus()) : placed;
}

function along(direction: Node<"vec3">, normal: Node<"vec3">): Node<"vec3"> {
  const flattened = direction.sub(normal.mul(direction.dot(normal))).toVar();
  return flattened.mul(flattened.dot(flattened).max(1e-36).inverseSqrt());
}

function reliefShift(material: Textured): Node<"vec2"> {
  const { Break, If, Loop, float, vec2 } = TSL;
  const reliefDepth = effect("reliefDepth.value", "float");
  const uv = coordinates(material, "normalMap").toVar();
  const heights = TSL.texture(material.normalMap as Texture);
  TSL.OnObjectUpdate((frame) => {
    heights.value = (frame.material as Textured).normalMap ?? heights.value;
  });
  const [px, py] = [TSL.positionView.dFdx().toVar(), TSL.positionView.dFdy().toVar()];
  const [ux, uy] = [uv.dFdx().toVar(), uv.dFdy().toVar()];
  const normal = TSL.normalViewGeometry;
  const eye = TSL.positionViewDirection;
  const across = vec2(
    eye.dot(along(px.mul(uy.y).sub(py.mul(ux.y)), normal)),
    eye.dot(along(py.mul(ux.x).sub(px.mul(uy.x)), normal)),
  ).mul(ux.x.mul(uy.y).sub(ux.y.mul(uy.x)).sign());
  const shift = across.negate().div(eye.dot(normal).abs().max(RELIEF_LEAST_COSINE)).mul(reliefDepth).toVar();
  const isBelow = (depth: Node<"float">) => {
    const texel = heights.sample(uv.add(shift.mul(depth))).level(float(0));
    return depth.greaterThanEqual(texel[material.effects.relief as "a"].oneMinus());
  };

  const [above, below] = [float(0).toVar(), float(0).toVar()];
  Loop(RELIEF_LAYERS, () => {
    If(isBelow(below), () => {
      Break();
    });
    above.assign(below);
    below.addAssign(1 / RELIEF_LAYERS);
  });
  Loop(RELIEF_REFINEMENTS, () => {
    const middle = above.add(below).mul(0.5).toVar();
    If(isBelow(middle), () => {
      below.assign(middle);
    }).Else(() => {
      above.assign(middle);
    });
  });
  return shift.mul(above.add(below).mul(0.5));
}

type UvContext = { getUV?(node: TextureNode): Node | undefined };
const uvContexts = new WeakMap<NodeBuilder, UvContext>();

/** Answers Three.js when it asks where to read one of the material's maps. Call it first in the fragment stage. */
function placeMaps(material: Textured, builder: NodeBuilder): void {
  const shift =
    material.effects.relief && material.normalMap ? TSL.Fn(() => reliefShift(material))().toVar() : undefined;
  shift?.toStack();
  const context: UvContext = {
    getUV({ value }) {
      const name = MAP_NAMES.find((each) => material[each] === value);
      return name && (shift ? coordinates(material, name).add(shift) : coordinates(material, name));
    },
  };
  uvContexts.set(builder, context);
  Object.assign((builder as NodeBuilder & { context: object }).context, context);
}

/** The material's colour and image, and the vertices' colour if their alpha is left out. */
function colorWithoutAlpha({ ignoresImageAlpha, ignoresVertexAlpha }: Effects): Node<"vec4"> {
  const { vec4 } = TSL;
  const stock = vec4(TSL.materialColor as unknown as Node<"vec4">);
  const color = ignoresImageAlpha ? vec4(stock.rgb, 1) : stock;
  return ignoresVertexAlpha ? color.mul(vec4(TSL.vertexColor().rgb, 1)) : color;
}

/** Adds the effects to a stock material. */
function withEffects(Stock: typeof MeshBasicNodeMaterial): new () => NodeMaterial {
  return class extends Stock {
    readonly effects = new Effects();

    override setupDiffuseColor(builder: NodeBuilder): void {
      placeMaps(this, builder);
      const { colorNode, vertexColors, effects } = this;
      if (!colorNode && (effects.ignoresImageAlpha || effects.ignoresVertexAlpha)) {
        this.colorNode = colorWithoutAlpha(effects);
        this.vertexColors &&= !effects.ignoresVertexAlpha;
      }
      super.setupDiffuseColor(builder);
      Object.assign(this, { colorNode, vertexColors });
    }

    /** Three.js clears getUV before it builds the normal. */
    override setupNormal(builder?: NodeBuilder): Node {
      return TSL.context(super.setupNormal(), builder && uvContexts.get(builder));
    }

    /** Three.js skips an object whose stock properties are as before, unless its material has nodes. */
    override setupObserver(builder: NodeBuilder) {
      return Object.assign(super.setupObserver(builder), { hasNode: true });
    }

    override customProgramCacheKey(): string {
      // A host's texture may be of any kind.
      const { map } = this;
      return `${super.customProgramCacheKey()} ${this.effects.key} ${map?.constructor.name} ${map?.type} ${map?.colorSpace}`;
    }

    override copy(source: this): this {
      const { effects } = this;
      if (source.effects) effects.copy(source.effects);
      return Object.assign(super.copy(source), { effects });
    }
  };
}

/** The fields of Three.js's light nodes, which its type declarations leave vague. */
interface LampNode {
  light: PointLamp | SpotLamp;
  colorNode: Node<"vec3">;
  cutoffDistanceNode: Node<"float">;
  coneCosNode: Node<"float">;
  penumbraCosNode: Node<"float">;
  getLightVector(builder: NodeBuilder): Node<"vec3">;
}

const falloffs = new WeakMap<object, Node<"vec4">>();

function coneShare(lamp: LampNode, direction: Node<"vec3">, exponent: Node<"float">): Node<"float"> {
  const { float } = TSL;
  const inside = direction.dot(TSL.lightTargetDirection(lamp.light)).sub(lamp.coneCosNode);
  const width = lamp.penumbraCosNode.sub(lamp.coneCosNode);
  const fading = inside.div(width).clamp(EPSILON, 1).pow(exponent);
  return inside.lessThanEqual(0).select(float(0), width.lessThanEqual(EPSILON).select(float(1), fading));
}

/** The light that reaches a fragment from a lamp. */
function shine(node: object, builder: NodeBuilder) {
  const { float, vec3 } = TSL;
  const lamp = node as LampNode;
  const terms = falloffs.get(lamp) ?? TSL.uniform(lamp.light.falloff).setGroup(TSL.renderGroup);
  falloffs.set(lamp, terms);
  const toLight = lamp.getLightVector(builder);
  const [lightDirection, distance, range] = [toLight.normalize(), toLight.length(), lamp.cutoffDistanceNode];
  const divisor = terms.xyz.dot(vec3(1, distance, distance.mul(distance))).max(EPSILON);
  const share = range.greaterThan(0).and(distance.greaterThan(range)).select(float(0), divisor.reciprocal());
  const cone = lamp.light instanceof SpotLamp ? coneShare(lamp, lightDirection, terms.w) : 1;
  return { lightDirection, lightColor: lamp.colorNode.mul(share).mul(cone) };
}

/** On the binding's own classes, so that the host's lights keep their nodes. */
function registerLamps({ PointLightNode, SpotLightNode }: typeof WebGpu): void {
  class PointLampNode extends PointLightNode {
    override setupDirect(builder: NodeBuilder) {
      return shine(this, builder);
    }
  }
  class SpotLampNode extends SpotLightNode {
    override setupDirect(builder: NodeBuilder) {
      return shine(this, builder);
    }
  }
  PointLamp.registerNode(PointLampNode as never);
  SpotLamp.registerNode(SpotLampNode as never);
}

/** Call it once. */
export function createTslShading(three: typeof WebGpu): Omit<Shading, "longestSide"> {
  adoptNamespace(three);
  registerLamps(three);
  const Lit = withEffects(three.MeshStandardNodeMaterial as unknown as typeof MeshBasicNodeMaterial);
  const Unlit = withEffects(three.MeshBasicNodeMaterial);
  const points = pointSpriteSettings();
  const makers = {
    lit: () => new Lit(),
    unlit: () => new Unlit(),
    lines: () => new three.LineBasicNodeMaterial(),
    points: () => new three.PointsNodeMaterial(points),
  };
  return {
    createMaterial: (kind) => makers[kind](),
    createPoints: (geometry, material) => new PointSprites(geometry, material),
    drawByTable: drawByTslTable,
    isBottomUp: ({ flipY }) => flipY,
  };
}
