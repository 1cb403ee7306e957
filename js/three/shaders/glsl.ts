// The binding's materials for WebGLRenderer. Only their own shaders change; Three.js's chunks stay as they are.
import {
  LineBasicMaterial,
  type Material,
  MeshBasicMaterial,
  MeshStandardMaterial,
  Points,
  PointsMaterial,
  type WebGLProgramParametersWithUniforms,
} from "three";
import { EPSILON, FALLOFF_SLOTS, falloffTable, SLOT_STEPS } from "../lights/lamps.js";
import { LONGEST_SIDE } from "../materials/images.js";
import { drawByGlslTable } from "./glsl-table.js";
import {
  Effects,
  MAP_NAMES,
  type MapName,
  RELIEF_LAYERS,
  RELIEF_LEAST_COSINE,
  RELIEF_REFINEMENTS,
  type Shading,
} from "./shading.js";

const ATTENUATION = /* glsl */ `
#if NUM_POINT_LIGHTS > 0 || NUM_SPOT_LIGHTS > 0
  uniform vec4 rigreelFalloffs[${FALLOFF_SLOTS}];

  // The light's row of rigreelFalloffs, or -1 for a light of the host's.
  int rigreelSlot(float decay) {
    float mark = fract(decay) * ${SLOT_STEPS}.0;
    return mark == floor(mark) && mark <= ${FALLOFF_SLOTS}.0 ? int(mark) - 1 : -1;
  }

  void rigreelShine(vec3 color, vec3 toLight, float range, vec3 terms, inout IncidentLight light) {
    float d = length(toLight);
    light.color = range > 0.0 && d > range ? vec3(0.0) : color / max(${EPSILON}, dot(terms, vec3(1.0, d, d * d)));
    light.visible = light.color != vec3(0.0);
  }
#endif
#if NUM_POINT_LIGHTS > 0
  void rigreelPointLightInfo(const in PointLight lamp, const in vec3 position, out IncidentLight light) {
    getPointLightInfo(lamp, position, light);
    int slot = rigreelSlot(lamp.decay);
    if (slot >= 0) rigreelShine(lamp.color, lamp.position - position, lamp.distance, rigreelFalloffs[slot].xyz, light);
  }
  #define getPointLightInfo rigreelPointLightInfo
#endif
#if NUM_SPOT_LIGHTS > 0
  void rigreelSpotLightInfo(const in SpotLight lamp, const in vec3 position, out IncidentLight light) {
    getSpotLightInfo(lamp, position, light);
    int slot = rigreelSlot(lamp.decay);
    if (slot < 0) return;
    vec4 terms = rigreelFalloffs[slot];
    float inside = dot(light.direction, lamp.direction) - lamp.coneCos;
    float width = lamp.penumbraCos - lamp.coneCos;
    float cone = inside <= 0.0 ? 0.0 : width <= ${EPSILON} ? 1.0 : pow(min(inside / width, 1.0), terms.w);
    rigreelShine(lamp.color * cone, lamp.position - position, lamp.distance, terms.xyz, light);
  }
  #define getSpotLightInfo rigreelSpotLightInfo
#endif
`;

const relief = (channel: string) => /* glsl */ `
uniform float rigreelDepth;

vec3 rigreelAlong(vec3 direction, vec3 normal) {
  vec3 flattened = direction - normal * dot(direction, normal);
  return flattened * inversesqrt(max(dot(flattened, flattened), 1e-36));
}

bool rigreelIsBelow(vec2 shift, float depth) {
  return depth >= 1.0 - textureLod(normalMap, vNormalMapUv + shift * depth, 0.0).${channel};
}

vec2 rigreelRelief() {
  vec3 px = dFdx(-vViewPosition), py = dFdy(-vViewPosition);
  vec2 ux = dFdx(vNormalMapUv), uy = dFdy(vNormalMapUv);
  #ifdef FLAT_SHADED
    vec3 normal = normalize(cross(px, py));
  #else
    vec3 normal = normalize(vNormal);
  #endif
  float turn = sign(ux.x * uy.y - ux.y * uy.x);
  vec3 eye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(vViewPosition);
  vec2 across = turn * vec2(
    dot(eye, rigreelAlong(px * uy.y - py * ux.y, normal)),
    dot(eye, rigreelAlong(py * ux.x - px * uy.x, normal)));
  vec2 shift = -across / max(abs(dot(eye, normal)), ${RELIEF_LEAST_COSINE}) * rigreelDepth;

  float above = 0.0, below = 0.0;
  for (int i = 0; i < ${RELIEF_LAYERS}; i++) {
    if (rigreelIsBelow(shift, below)) break;
    above = below;
    below += ${1 / RELIEF_LAYERS};
  }
  for (int i = 0; i < ${RELIEF_REFINEMENTS}; i++) {
    float middle = 0.5 * (above + below);
    if (rigreelIsBelow(shift, middle)) below = middle;
    else above = middle;
  }
  return shift * 0.5 * (above + below);
}
`;

/** Three.js's name for a map's coordinates in the shaders, such as vNormalMapUv. */
const varying = (name: MapName) => `v${name[0].toUpperCase()}${name.slice(1)}Uv`;
const shifted = (name: MapName) => `#define ${varying(name)} (${varying(name)} + rigreelShift)\n`;

function replace(source: string, anchor: string, replacement: string): string {
  if (!source.includes(anchor)) throw new Error(`This version of Three.js has no "${anchor}" in its shaders`);
  return source.replace(anchor, replacement);
}

function placeMaps(shader: WebGLProgramParametersWithUniforms, effects: Effects): void {
  const lines = effects.placed.map((name) => {
    const macro = name.toUpperCase();
    const placed = `${macro}_UV * rigreelUv.xy + rigreelUv.zw`;
    const uv = effects.flipped.includes(name) ? `(${placed}) * vec2(1.0, -1.0) + vec2(0.0, 1.0)` : placed;
    return `#ifdef USE_${macro}\n${varying(name)} = (${name}Transform * vec3(${uv}, 1.0)).xy;\n#endif`;
  });
  shader.uniforms.rigreelUv = { value: effects.uv };
  shader.vertexShader = `uniform vec4 rigreelUv;
${replace(shader.vertexShader, "#include <uv_vertex>", ["$&", ...lines].join("\n"))}`;
}

function ignoreAlpha(shader: WebGLProgramParametersWithUniforms, effects: Effects): void {
  const keepAlphaAcross = (chunk: string) => {
    const kept = "{\nfloat rigreelAlpha = diffuseColor.a;\n$&\ndiffuseColor.a = rigreelAlpha;\n}";
    shader.fragmentShader = replace(shader.fragmentShader, `#include <${chunk}>`, kept);
  };
  if (effects.ignoresImageAlpha) keepAlphaAcross("map_fragment");
  if (effects.ignoresVertexAlpha) keepAlphaAcross("color_fragment");
}

function light(shader: WebGLProgramParametersWithUniforms, effects: Effects): void {
  shader.uniforms.rigreelFalloffs = { value: falloffTable };
  shader.uniforms.rigreelDepth = effects.reliefDepth;
  let source = replace(shader.fragmentShader, "#include <lights_pars_begin>", `$&${ATTENUATION}`);
  if (effects.relief && shader.normalMap) {
    const others = MAP_NAMES.filter((name) => name !== "normalMap").map(shifted);
    const start = `${relief(effects.relief)}$&\nvec2 rigreelShift = rigreelRelief();\n${others.join("")}`;
    source = replace(source, "void main() {", start);
    // The tangent frame, which comes just before, needs the coordinates as they were.
    source = replace(source, "#include <normal_fragment_maps>", `${shifted("normalMap")}$&`);
  }
  shader.fragmentShader = source;
}

type Patch = (shader: WebGLProgramParametersWithUniforms, effects: Effects) => void;

/** Adds the effects to a stock material. */
function withEffects(Stock: typeof Material, patches: readonly Patch[]): typeof Material {
  return class extends Stock {
    readonly effects = new Effects();

    override onBeforeCompile(shader: WebGLProgramParametersWithUniforms): void {
      for (const patch of patches) patch(shader, this.effects);
    }

    override customProgramCacheKey(): string {
      return this.effects.key;
    }

    override copy(source: this): this {
      if (source.effects) this.effects.copy(source.effects);
      return super.copy(source);
    }
  };
}

const MATERIALS = {
  lit: withEffects(MeshStandardMaterial, [placeMaps, ignoreAlpha, light]),
  unlit: withEffects(MeshBasicMaterial, [placeMaps, ignoreAlpha]),
  lines: LineBasicMaterial,
  points: PointsMaterial,
};

export const glslShading: Shading = {
  // WebGLRenderer scales an image further if it must.
  longestSide: LONGEST_SIDE,
  createMaterial: (kind) => new MATERIALS[kind](),
  createPoints: (geometry, material) => new Points(geometry, material),
  drawByTable: drawByGlslTable,
  // WebGL ignores flipY for an ImageBitmap.
  isBottomUp: ({ flipY, image, isRenderTargetTexture }) =>
    isRenderTargetTexture || (flipY && !(typeof ImageBitmap === "function" && image instanceof ImageBitmap)),
};
