// Teaches whichever material draws a table mesh under WebGPURenderer to deform it: the binding's, the host's, an
// override or a shadow's. For every other object the material draws as before. glsl-table.ts is its twin.
import type { Camera, Material, Node, NodeBuilder, NodeMaterial, Texture } from "three/webgpu";
import { type TableMesh, TINT_TEXEL, WEIGHTS_TEXEL } from "../deform/instances.js";
import { TABLE_ATTRIBUTE } from "../deform/vertex-table.js";
import { keepHook } from "./hooks.js";
import { TSL } from "./tsl-namespace.js";

/** With the members that Three.js's type declarations leave out. */
type Builder = NodeBuilder & { camera: Camera; needsPreviousData(): boolean };
type Int = Node<"int">;
type Vec3 = Node<"vec3">;
type Vec4 = Node<"vec4">;
/** The columns of an affine matrix. */
type Affine = [x: Vec3, y: Vec3, z: Vec3, origin: Vec3];
/** Reads a texture as a list. */
type List = (at: Int) => Vec4;

/** Keeps a division by a collapsed axis finite. */
const TINY = 1e-18;

function listOf(texture: Texture): { read: List; node: { value: Texture } } {
  const node = TSL.texture(texture);
  const width = TSL.int((TSL.textureSize(node) as unknown as Node<"ivec2">).x).toVar();
  return { node, read: (at) => node.load(TSL.ivec2(at.mod(width), at.div(width))).toVar() };
}

const turn = ([x, y, z]: readonly Vec3[], v: Vec3): Vec3 => x.mul(v.x).add(y.mul(v.y)).add(z.mul(v.z));

/** By the inverse transpose, scaled to the size of a rotation so that joints blend by their weights alone. */
function turnNormal(matrix: Affine, normal: Vec3): Vec3 {
  const size = matrix[0].length().add(matrix[1].length()).add(matrix[2].length()).max(TINY).toVar();
  const [x, y, z] = matrix.slice(0, 3).map((column) => column.div(size).toVar());
  const [a, b, c] = [y.cross(z), z.cross(x), x.cross(y)].map((column) => column.toVar());
  const length = a.dot(a).add(b.dot(b)).add(c.dot(c)).div(3).sqrt().max(TINY);
  return turn([a, b, c], normal)
    .mul(signOf(x.dot(a)))
    .div(length);
}

/** 1 for 0 too. */
const signOf = (value: Node<"float">) => TSL.step(0, value).mul(2).sub(1);

/** Each row is the quaternion times one of its own parts, and the longest is the most exact. */
function quaternionOf(x: Vec3, y: Vec3, z: Vec3): Vec4 {
  const rows = [
    TSL.vec4(x.x.sub(y.y).sub(z.z).add(1), x.y.add(y.x), z.x.add(x.z), y.z.sub(z.y)),
    TSL.vec4(x.y.add(y.x), y.y.sub(x.x).sub(z.z).add(1), y.z.add(z.y), z.x.sub(x.z)),
    TSL.vec4(z.x.add(x.z), y.z.add(z.y), z.z.sub(x.x).sub(y.y).add(1), x.y.sub(y.x)),
    TSL.vec4(y.z.sub(z.y), z.x.sub(x.z), x.y.sub(y.x), x.x.add(y.y).add(z.z).add(1)),
  ].map((row) => row.toVar());
  const [best, ...others] = rows;
  for (const row of others) TSL.If(row.dot(row).greaterThan(best.dot(best)), () => void best.assign(row));
  return best.normalize();
}

/** Runs `visit` for the texels from `start` up to `end`. */
function eachTexel(start: Int, end: Int, visit: (at: Int) => void): void {
  TSL.Loop({ start, end, type: "int", condition: "<" }, ({ i }) => visit(i));
}

function blendDualQuaternions(first: Int, end: Int, table: List, jointOf: (influence: Vec4) => Affine): Affine {
  const { vec3, vec4 } = TSL;
  const [real, dual, heaviest] = [vec4(0).toVar(), vec4(0).toVar(), vec4(0).toVar()];
  const scale = vec3(0).toVar();
  eachTexel(first, end, (at) => {
    const influence = table(at);
    const [x, y, z, origin] = jointOf(influence);
    const mirror = vec3(signOf(x.dot(y.cross(z))), 1, 1);
    const lengths = vec3(x.length(), y.length(), z.length()).max(TINY).mul(mirror).toVar();
    const q = quaternionOf(x.div(lengths.x).toVar(), y.div(lengths.y).toVar(), z.div(lengths.z).toVar()).toVar();
    TSL.If(at.equal(first), () => void heaviest.assign(q));
    q.mulAssign(signOf(q.dot(heaviest)).mul(influence.y));
    real.addAssign(q);
    dual.addAssign(vec4(origin.mul(q.w).add(origin.cross(q.xyz)), origin.dot(q.xyz).negate()));
    scale.addAssign(lengths.mul(influence.y));
  });
  const q = real.normalize().toVar();
  const rotate = (v: Vec3) => v.add(q.xyz.cross(q.xyz.cross(v).add(v.mul(q.w))).mul(2)).toVar();
  const origin = dual.xyz.mul(q.w).sub(q.xyz.mul(dual.w)).add(q.xyz.cross(dual.xyz)).div(real.length());
  return [rotate(vec3(scale.x, 0, 0)), rotate(vec3(0, scale.y, 0)), rotate(vec3(0, 0, scale.z)), origin];
}

/** The shader is shared by all table meshes, so it takes its textures from the one that is being drawn. */
function inputsOf(first: TableMesh, builder: Builder) {
  const table = listOf(first.table.texture);
  const joints = listOf(first.skeleton.boneTexture as Texture);
  const instances = listOf(first.instancesFor(builder.camera));
  const texels = TSL.uniform(0, "int");
  TSL.OnObjectUpdate(({ object, camera }) => {
    const mesh = object as TableMesh;
    table.node.value = mesh.table.texture;
    joints.node.value = mesh.skeleton.boneTexture as Texture;
    instances.node.value = mesh.instancesFor(camera as Camera);
    texels.value = mesh.instanceTexels;
  });
  const start = TSL.int(TSL.instanceIndex).mul(texels).toVar();
  const instance = (at: Int | number) => instances.read(start.add(at));
  return { table: table.read, joints: joints.read, instance };
}

const tint = () => TSL.varyingProperty("vec3", "rigreelTint");

function deform(mesh: TableMesh, builder: Builder): void {
  const { int, vec3 } = TSL;
  const { table, joints, instance } = inputsOf(mesh, builder);
  const vertex = TSL.attribute(TABLE_ATTRIBUTE, "vec4");
  const first = int(vertex.x).toVar();
  const end = first.add(int(vertex.y)).toVar();
  const tintAndJoint = instance(TINT_TEXEL);
  const jointOf = (influence: Vec4) => {
    const at = int(tintAndJoint.w.add(influence.x)).mul(4).toVar();
    return [0, 1, 2, 3].map((column) => joints(at.add(column)).xyz) as Affine;
  };

  const hasNormals = mesh.geometry.hasAttribute("normal");
  const point = vec3(TSL.positionLocal).toVar();
  const direction = (hasNormals ? vec3(TSL.normalLocal) : vec3(0)).toVar();
  eachTexel(int(0), int(vertex.w), (entry) => {
    const at = end.add(entry.mul(2));
    const offset = table(at);
    const shape = int(offset.w).toVar();
    const fourWeights = instance(shape.div(4).add(WEIGHTS_TEXEL)) as unknown as { element(at: Int): Node<"float"> };
    const weight = fourWeights.element(shape.mod(4)).toVar();
    point.addAssign(offset.xyz.mul(weight));
    direction.addAssign(table(at.add(1)).xyz.mul(weight));
  });

  const skin = [0, 1, 2, 3].map(() => vec3(0).toVar());
  const turned = vec3(0).toVar();
  const include = (matrix: Affine, weight: Node<"float">) => {
    for (const [column, sum] of skin.entries()) sum.addAssign(matrix[column].mul(weight));
    turned.addAssign(turnNormal(matrix, direction).mul(weight));
  };
  eachTexel(first, end, (at) => {
    const influence = table(at);
    include(jointOf(influence), influence.y.mul(vertex.z.oneMinus()));
  });
  TSL.If(vertex.z.greaterThan(0), () => include(blendDualQuaternions(first, end, table, jointOf), vertex.z));

  const rows = [0, 1, 2].map(instance);
  const place = (["x", "y", "z", "w"] as const).map((part) =>
    vec3(rows[0][part], rows[1][part], rows[2][part]).toVar(),
  );
  TSL.positionLocal.assign(turn(place, turn(skin, point).add(skin[3]).toVar()).add(place[3]));
  // For motion blur, which then sees the object's own movement and not that from its bind pose.
  if (builder.needsPreviousData()) TSL.positionPrevious.assign(TSL.positionLocal);
  if (hasNormals) {
    // By way of a varying: Three.js looks for dead code here before it knows that the normal is read, and would drop
    // the loops' sums.
    const normal = TSL.varyingProperty("vec3", "rigreelNormal");
    normal.assign(turnNormal(place as unknown as Affine, turned));
    TSL.normalLocal.assign(normal);
    if (mesh.geometry.hasAttribute("tangent")) TSL.tangentLocal.assign(turn(place, turn(skin, TSL.tangentLocal)));
  }
  tint().assign(tintAndJoint.rgb);
}

const isTableMesh = (builder: NodeBuilder) => builder.geometry?.hasAttribute(TABLE_ATTRIBUTE);

/** By the method and not by the material, since a clone takes its original's methods along. */
const hooks = new WeakSet<object>();

/** WebGPURenderer copies a classic material's properties to a node material, and these two methods with them. */
function teach(material: Material): void {
  const { setupPosition, setupDiffuseColor } = material as Partial<NodeMaterial>;
  if (setupPosition && hooks.has(setupPosition)) return;
  const taught = Object.assign(material, {
    setupPosition(this: NodeMaterial, builder: NodeBuilder) {
      const stock = setupPosition ?? Object.getPrototypeOf(this).setupPosition;
      if (!isTableMesh(builder)) return stock.call(this, builder);
      const mesh = builder.object as TableMesh;
      TSL.Fn(() => deform(mesh, builder as Builder), "void")();
      // The stock method would skin it again. What else it does, such as displacing, still applies.
      Object.assign(mesh, { isSkinnedMesh: false });
      try {
        return stock.call(this, builder);
      } finally {
        Object.assign(mesh, { isSkinnedMesh: true });
      }
    },
    setupDiffuseColor(this: NodeMaterial, builder: NodeBuilder) {
      (setupDiffuseColor ?? Object.getPrototypeOf(this).setupDiffuseColor).call(this, builder);
      if (isTableMesh(builder) && !("isShadowPassMaterial" in this)) TSL.diffuseColor.rgb.mulAssign(tint());
    },
  });
  hooks.add(taught.setupPosition);
}

export function drawByTslTable(mesh: TableMesh): void {
  keepHook(mesh, "onBeforeRender", (_renderer, scene, _camera, _geometry, material) => {
    teach(material);
    // Shadows are drawn with an override too.
    if (scene.overrideMaterial) teach(scene.overrideMaterial);
  });
}
