// The binding's materials and lights for WebGPURenderer, on either of its back ends. glsl.ts is its twin.
import {
  LineBasicNodeMaterial,
  MeshBasicNodeMaterial,
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
  PointLightNode,
  SpotLightNode,
  type Texture,
  type TextureNode,
  TSL,
} from "three/webgpu";
import { EPSILON, PointLamp, SpotLamp } from "../lights/lamps.js";
import { PointSpriteMaterial, PointSprites } from "./point-sprites.js";
import {
  Effects,
  MAP_NAMES,
  type MapName,
  RELIEF_LAYERS,
  RELIEF_LEAST_COSINE,
  RELIEF_REFINEMENTS,
  type Shading,
} from "./shading.js";

const { Break, Fn, If, Loop, float, vec2, vec3 } = TSL;

type Textured = NodeMaterial & Partial<Record<MapName, Texture | null>> & { effects: Effects };

// Materials that differ only in their values share a shader, which reads them from whichever one is being drawn.
const placement = TSL.materialReference("effects.uv", "vec4") as unknown as Node<"vec4">;
const reliefDepth = TSL.materialReference("effects.reliefDepth.value", "float") as unknown as Node<"float">;

/** Where a map is read, before its texture's own matrix. */
function coordinates(material: Textured, name: MapName): Node<"vec2"> {
  const uv = TSL.uv(material[name]?.channel);
  if (!material.effects.placed.includes(name)) return uv;
  const placed = uv.mul(placement.xy).add(placement.zw);
  return material.effects.flipped.includes(name) ? vec2(placed.x, placed.y.oneMinus()) : placed;
}

function along(direction: Node<"vec3">, normal: Node<"vec3">): Node<"vec3"> {
  const flattened = direction.sub(normal.mul(direction.dot(normal))).toVar();
  return flattened.mul(flattened.dot(flattened).max(1e-36).inverseSqrt());
}

function reliefShift(material: Textured): Node<"vec2"> {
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
  const shift = material.effects.relief && material.normalMap ? Fn(() => reliefShift(material))().toVar() : undefined;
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

/** Adds the effects to a stock material. */
function withEffects(Stock: typeof MeshBasicNodeMaterial): new () => NodeMaterial {
  return class extends Stock {
    readonly effects = new Effects();

    override setupDiffuseColor(builder: NodeBuilder): void {
      placeMaps(this, builder);
      super.setupDiffuseColor(builder);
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
  const inside = direction.dot(TSL.lightTargetDirection(lamp.light)).sub(lamp.coneCosNode);
  const width = lamp.penumbraCosNode.sub(lamp.coneCosNode);
  const fading = inside.div(width).clamp(EPSILON, 1).pow(exponent);
  return inside.lessThanEqual(0).select(float(0), width.lessThanEqual(EPSILON).select(float(1), fading));
}

/** The light that reaches a fragment from a lamp. */
function shine(node: object, builder: NodeBuilder) {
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

// On the binding's own classes, so that the host's lights keep their nodes.
PointLamp.registerNode(PointLampNode as never);
SpotLamp.registerNode(SpotLampNode as never);

const MATERIALS = {
  lit: withEffects(MeshStandardNodeMaterial as unknown as typeof MeshBasicNodeMaterial),
  unlit: withEffects(MeshBasicNodeMaterial),
  lines: LineBasicNodeMaterial,
  points: PointSpriteMaterial,
};

export const tslShading: Shading = {
  createMaterial: (kind) => new MATERIALS[kind](),
  createPoints: (geometry, material) => new PointSprites(geometry, material),
  isBottomUp: ({ flipY }) => flipY,
};
