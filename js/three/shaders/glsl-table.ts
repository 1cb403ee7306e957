// Teaches whichever material draws a table mesh under WebGLRenderer to deform it: the binding's, the host's, an
// override or a shadow's. For every other object the material draws as before. tsl-table.ts is its twin.
import {
  type Camera,
  type Material,
  ShaderChunk,
  type Texture,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from "three";
import { type TableMesh, TINT_TEXEL, WEIGHTS_TEXEL } from "../deform/instances.js";
import { TABLE_ATTRIBUTE } from "../deform/vertex-table.js";
import { keepHook } from "./hooks.js";

const FUNCTIONS = /* glsl */ `
attribute vec4 ${TABLE_ATTRIBUTE};
uniform highp sampler2D rigreelTable;
uniform highp sampler2D rigreelInstances;
uniform int rigreelInstanceTexels;
varying vec3 rigreelTint;
vec3 rigreelPosition, rigreelNormal;
mat3 rigreelLinear;

vec4 rigreelTexel(highp sampler2D list, int at) {
  int width = textureSize(list, 0).x;
  return texelFetch(list, ivec2(at % width, at / width), 0);
}

// The inverse transpose, scaled to the size of a rotation so that joints blend by their weights alone.
mat3 rigreelNormalMatrix(mat3 m) {
  m /= max(length(m[0]) + length(m[1]) + length(m[2]), 1e-18);
  mat3 n = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float size = sqrt((dot(n[0], n[0]) + dot(n[1], n[1]) + dot(n[2], n[2])) / 3.0);
  return n * ((dot(m[0], n[0]) < 0.0 ? -1.0 : 1.0) / max(size, 1e-18));
}

// Each row is the quaternion times one of its own parts, and the longest is the most exact.
vec4 rigreelQuaternion(vec3 x, vec3 y, vec3 z) {
  vec4 a = vec4(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y);
  vec4 b = vec4(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
  vec4 c = vec4(z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x);
  vec4 d = vec4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z);
  return normalize(max(a.x, b.y) > max(c.z, d.w) ? (a.x > b.y ? a : b) : (c.z > d.w ? c : d));
}

vec3 rigreelTurn(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

mat4 rigreelBlendDualQuaternions(int first, int end, float firstJoint) {
  vec4 real = vec4(0.0), dual = vec4(0.0), heaviest;
  vec3 scale = vec3(0.0);
  for (int at = first; at < end; at++) {
    vec2 influence = rigreelTexel(rigreelTable, at).xy;
    mat4 m = getBoneMatrix(firstJoint + influence.x);
    vec3 lengths = max(vec3(length(m[0].xyz), length(m[1].xyz), length(m[2].xyz)), 1e-18);
    if (dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)) < 0.0) lengths.x = -lengths.x;
    vec4 q = rigreelQuaternion(m[0].xyz / lengths.x, m[1].xyz / lengths.y, m[2].xyz / lengths.z);
    if (at == first) heaviest = q;
    q *= dot(q, heaviest) < 0.0 ? -influence.y : influence.y;
    real += q;
    dual += vec4(m[3].xyz * q.w + cross(m[3].xyz, q.xyz), -dot(m[3].xyz, q.xyz));
    scale += lengths * influence.y;
  }
  vec4 q = normalize(real);
  vec3 origin = (dual.xyz * q.w - q.xyz * dual.w + cross(q.xyz, dual.xyz)) / length(real);
  return mat4(
    rigreelTurn(q, vec3(scale.x, 0.0, 0.0)), 0.0,
    rigreelTurn(q, vec3(0.0, scale.y, 0.0)), 0.0,
    rigreelTurn(q, vec3(0.0, 0.0, scale.z)), 0.0,
    origin, 1.0);
}

void rigreelDeform() {
  int instance = gl_InstanceID * rigreelInstanceTexels;
  int first = int(${TABLE_ATTRIBUTE}.x), end = first + int(${TABLE_ATTRIBUTE}.y);
  vec4 tint = rigreelTexel(rigreelInstances, instance + ${TINT_TEXEL});
  vec3 point = position, direction = normal;
  for (int at = end; at < end + 2 * int(${TABLE_ATTRIBUTE}.w); at += 2) {
    vec4 offset = rigreelTexel(rigreelTable, at);
    int shape = int(offset.w);
    float weight = rigreelTexel(rigreelInstances, instance + ${WEIGHTS_TEXEL} + shape / 4)[shape % 4];
    point += offset.xyz * weight;
    direction += rigreelTexel(rigreelTable, at + 1).xyz * weight;
  }

  mat4 skin = mat4(0.0);
  vec3 turned = vec3(0.0);
  for (int at = first; at < end; at++) {
    vec2 influence = rigreelTexel(rigreelTable, at).xy;
    mat4 m = getBoneMatrix(tint.w + influence.x);
    skin += m * influence.y;
    turned += rigreelNormalMatrix(mat3(m)) * direction * influence.y;
  }
  float share = ${TABLE_ATTRIBUTE}.z;
  if (share > 0.0) {
    mat4 m = rigreelBlendDualQuaternions(first, end, tint.w);
    skin = skin * (1.0 - share) + m * share;
    turned = mix(turned, rigreelNormalMatrix(mat3(m)) * direction, share);
  }

  mat4 place = transpose(mat4(
    rigreelTexel(rigreelInstances, instance),
    rigreelTexel(rigreelInstances, instance + 1),
    rigreelTexel(rigreelInstances, instance + 2),
    vec4(0.0, 0.0, 0.0, 1.0)));
  rigreelPosition = (place * vec4((skin * vec4(point, 1.0)).xyz, 1.0)).xyz;
  rigreelNormal = rigreelNormalMatrix(mat3(place)) * turned;
  rigreelLinear = mat3(place) * mat3(skin);
  rigreelTint = tint.rgb;
}
`;

const IS_TABLE = "rigreelInstanceTexels > 0";

/** What takes the place of each of Three.js's chunks. $& is the chunk itself. */
const VERTEX_CHUNKS = {
  skinning_pars_vertex: `$&\n${FUNCTIONS}`,
  skinbase_vertex: `mat4 boneMatX, boneMatY, boneMatZ, boneMatW;
    rigreelTint = vec3(1.0);
    if (${IS_TABLE}) rigreelDeform();
    else {
      boneMatX = getBoneMatrix(skinIndex.x);
      boneMatY = getBoneMatrix(skinIndex.y);
      boneMatZ = getBoneMatrix(skinIndex.z);
      boneMatW = getBoneMatrix(skinIndex.w);
    }`,
  skinnormal_vertex: `if (${IS_TABLE}) {
      objectNormal = rigreelNormal;
      #ifdef USE_TANGENT
        objectTangent = rigreelLinear * objectTangent;
      #endif
    } else {\n$&\n}`,
  // Whatever the host's shader has added to the position by then is kept.
  skinning_vertex: `if (${IS_TABLE}) transformed = rigreelPosition + rigreelLinear * (transformed - position);
    else {\n$&\n}`,
};

/** One set for every material. It is filled only while a table mesh is being drawn. */
const uniforms = {
  rigreelTable: { value: null as Texture | null },
  rigreelInstances: { value: null as Texture | null },
  rigreelInstanceTexels: { value: 0 },
};

/** A host's hook may have put a chunk's text in the place of its name. */
function anchorIn(source: string, chunk: string): string {
  const include = `#include <${chunk}>`;
  return source.includes(include) ? include : ShaderChunk[chunk as keyof typeof ShaderChunk];
}

function addDeformation(shader: WebGLProgramParametersWithUniforms): void {
  // Three.js keeps only the uniforms of a material's latest shader, so all of them must have these.
  Object.assign(shader.uniforms, uniforms);
  const { vertexShader, fragmentShader } = shader;
  if (!shader.skinning || !vertexShader.includes(anchorIn(vertexShader, "skinbase_vertex"))) return;
  for (const [chunk, code] of Object.entries(VERTEX_CHUNKS)) {
    shader.vertexShader = shader.vertexShader.replace(anchorIn(vertexShader, chunk), code);
  }
  const tinted = fragmentShader.replace(
    anchorIn(fragmentShader, "color_fragment"),
    "$&\ndiffuseColor.rgb *= rigreelTint;",
  );
  if (tinted !== fragmentShader) shader.fragmentShader = `varying vec3 rigreelTint;\n${tinted}`;
}

const hooks = new WeakSet<object>();

/** Asked before each draw, since a host or a library may replace a material's hook at any time. */
function teach(material: Material): void {
  const { onBeforeCompile, customProgramCacheKey } = material;
  if (hooks.has(onBeforeCompile)) return;
  material.onBeforeCompile = function (shader, renderer) {
    onBeforeCompile.call(this, shader, renderer);
    addDeformation(shader);
  };
  // The stock key is the text of the hook, which is now the same for every taught material.
  material.customProgramCacheKey = function () {
    return `${customProgramCacheKey.call(this)} table ${onBeforeCompile}`;
  };
  hooks.add(material.onBeforeCompile);
  material.needsUpdate = true;
}

function setUniforms(renderer: WebGLRenderer, table: Texture | null, instances: Texture | null, texels: number): void {
  uniforms.rigreelTable.value = table;
  uniforms.rigreelInstances.value = instances;
  uniforms.rigreelInstanceTexels.value = texels;
  // Three.js sends a material's uniforms again only when the program changes. A WebGPURenderer has no such state.
  renderer.state?.useProgram(null as unknown as WebGLProgram);
}

export function drawByGlslTable(mesh: TableMesh): void {
  const begin = (renderer: WebGLRenderer, camera: Camera, material: Material) => {
    teach(material);
    setUniforms(renderer, mesh.table.texture, mesh.instancesFor(camera), mesh.instanceTexels);
  };
  const end = (renderer: WebGLRenderer) => setUniforms(renderer, null, null, 0);
  keepHook(mesh, "onBeforeRender", (renderer, _scene, camera, _geometry, material) =>
    begin(renderer, camera, material),
  );
  keepHook(mesh, "onBeforeShadow", (renderer, _scene, _camera, shadowCamera, _geometry, material) =>
    begin(renderer, shadowCamera, material),
  );
  keepHook(mesh, "onAfterRender", end);
  keepHook(mesh, "onAfterShadow", end);
  // At once too, so that renderer.compile() makes the shaders that will be used.
  for (const material of [mesh.material].flat()) teach(material);
}
