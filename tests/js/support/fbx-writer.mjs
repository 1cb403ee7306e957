// Writes small FBX files (7100 and later) for tests. Values are the file's own: centimetres, degrees and percent.
//
//   const fbx = new Fbx();
//   const hip = fbx.joint("hip", { translation: [0, 100, 0] });
//   const body = fbx.mesh("body", { ...QUAD, materials: [fbx.material("red", { DiffuseColor: [1, 0, 0] })] });
//   fbx.skin(body, [{ bone: hip, points: [0, 1, 2, 3], bind: translationMatrix(0, 100, 0) }]);
//   fbx.clip("walk", { stop: 2 }).animate(hip, "Lcl Translation", { x: { times: [0, 2], values: [0, 50] }, y: 100 });
//   const scene = await load(fbx.binary()); // or fbx.ascii()
import { encodeAscii, encodeBinary, fullName, record } from "./fbx-records.mjs";

export { encodeAscii, encodeBinary, fullName, letter, record } from "./fbx-records.mjs";

export const TICKS_PER_SECOND = 46186158000;
export const ticks = (seconds) => BigInt(Math.round(seconds * TICKS_PER_SECOND));
export const translationMatrix = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

/** A unit square in the XY plane that faces +Z. */
export const QUAD = {
  points: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0],
  polygons: [[0, 1, 2, 3]],
  uvs: [0, 0, 1, 0, 1, 1, 0, 1],
};

/** KeyAttrFlags, to combine with `|`. */
export const KEY = {
  step: 0x2,
  stepNext: 0x102,
  linear: 0x4,
  auto: 0x108,
  tcb: 0x208,
  user: 0x408,
  clamp: 0x1000,
  timeIndependent: 0x2000,
  progressive: 0x4000,
};

const text = (name, value) => record(name, [value]);
const doubles = (name, numbers) => numbers && record(name, [Float64Array.from(numbers.flat?.() ?? numbers)]);
const integers = (name, numbers) => numbers && record(name, [Int32Array.from(numbers)]);

/** A value is a number, a list, a string, a boolean, a bigint of ticks, or `{ type, values }`. */
function property(name, value, flags) {
  const types = { boolean: "bool", bigint: "KTime", string: "KString", number: "Number", object: "Vector3D" };
  const type = value.type ?? (name.startsWith("Lcl ") ? name : types[typeof value]);
  const values = value.type ? value.values : [typeof value === "boolean" ? Number(value) : value].flat();
  return record("P", [name, type, "", flags, ...values]);
}

function propertyBlock(properties = {}, user = {}) {
  const rows = (table, flags) =>
    Object.entries(table).flatMap(([name, value]) => (value === undefined ? [] : [property(name, value, flags)]));
  return record("Properties70", [], [...rows(properties, "A"), ...rows(user, "A+U")]);
}

/**
 * `data` is a list with one value per corner, or `{ values, mapping, index, name }`. Returns the element's record.
 */
function element(kind, dataName, indexName, data, set = 0) {
  const { values, mapping = "ByPolygonVertex", index, name = "" } = Array.isArray(data) ? { values: data } : data;
  return record(
    `LayerElement${kind}`,
    [set],
    [
      text("Name", name),
      text("MappingInformationType", mapping),
      text("ReferenceInformationType", index || kind === "Material" ? "IndexToDirect" : "Direct"),
      (indexName ? doubles : integers)(dataName, values),
      integers(indexName, index),
    ],
  );
}

function geometryRecords({ points, polygons = [], normals, tangents, binormals, uvs, uvSets, colors, ...more }) {
  const { slots, smoothing, edges, records = [] } = more;
  const perPolygon = (data) => (Array.isArray(data) ? { values: data, mapping: "ByPolygon" } : data);
  const elements = [
    normals && element("Normal", "Normals", "NormalsIndex", normals),
    tangents && element("Tangent", "Tangents", "TangentsIndex", tangents),
    binormals && element("Binormal", "Binormals", "BinormalsIndex", binormals),
    ...(uvSets ?? (uvs ? [uvs] : [])).map((data, set) => element("UV", "UV", "UVIndex", data, set)),
    colors && element("Color", "Colors", "ColorIndex", colors),
    slots && element("Material", "Materials", undefined, perPolygon(slots)),
    smoothing && element("Smoothing", "Smoothing", undefined, perPolygon(smoothing)),
  ].filter(Boolean);
  const corners = polygons.flatMap((polygon) => polygon.map((point, i) => (i + 1 < polygon.length ? point : ~point)));
  return [
    doubles("Vertices", points),
    integers("PolygonVertexIndex", corners),
    integers("Edges", edges),
    ...elements,
    ...records,
  ];
}

/**
 * `{ times, values }` is linear. `flags` (from KEY) and `data` (slopes, biases or TCB numbers) apply to every key, and
 * `keys` gives `{ flags, data, weights }` for each. `before` and `after` are `{ type: "R", repetitions }`.
 */
function curveRecords({ times, values, keys, before, after, ...common }) {
  const attributes = keys ?? [common];
  const cells = new Float32Array(attributes.length * 4);
  const flags = attributes.map(({ flags = KEY.linear, data = [], weights }, i) => {
    cells.set(data, i * 4);
    if (!weights) return flags;
    new Uint16Array(cells.buffer).set(
      weights.map((weight) => Math.round(weight * 10000)),
      i * 8 + 4,
    );
    return flags | 0x3000000;
  });
  const outside = (name, { type, repetitions = -1 } = {}) =>
    type && record(name, [], [text("Type", { letter: type }), text("Repetition", repetitions)]);
  return [
    text("KeyVer", 4009),
    record("KeyTime", [BigInt64Array.from(times, ticks)]),
    record("KeyValueFloat", [Float32Array.from(values)]),
    integers("KeyAttrFlags", flags),
    record("KeyAttrDataFloat", [cells]),
    integers("KeyAttrRefCount", keys ? keys.map(() => 1) : [times.length]),
    outside("Pre-Extrapolation", before),
    outside("Post-Extrapolation", after),
  ];
}

class Layer {
  constructor(fbx, stack, name, properties) {
    Object.assign(this, { fbx, stack, object: fbx.object("AnimationLayer", name, "", { properties }) });
    fbx.connect(this.object, stack);
  }

  /** `value` is a curve or a constant, or `{ x, y, z }` of those; a component that is left out is 0. */
  animate(target, name, value) {
    const isVector = typeof value === "object" && !value.times;
    const parts = isVector
      ? { "d|X": value.x ?? 0, "d|Y": value.y ?? 0, "d|Z": value.z ?? 0 }
      : { [`d|${name}`]: value };
    const defaults = Object.entries(parts).map(([part, source]) => [part, source.times ? 0 : source]);
    const label = { "Lcl Translation": "T", "Lcl Rotation": "R", "Lcl Scaling": "S" }[name] ?? name;
    const node = this.fbx.object("AnimationCurveNode", label, "", { properties: Object.fromEntries(defaults) });
    this.fbx.connect(node, this.object).connect(node, target, name);
    for (const [part, source] of Object.entries(parts)) {
      if (!source.times) continue;
      this.fbx.connect(this.fbx.object("AnimationCurve", "", "", { records: curveRecords(source) }), node, part);
    }
    return this;
  }

  /** A further layer of the same clip, with properties such as Weight, BlendMode and Mute. */
  layer(name, properties) {
    return new Layer(this.fbx, this.stack, name, properties);
  }
}

export class Fbx {
  #objects = [];
  #connections = [];
  #nextId = 1000n;

  /**
   * `up` is "y" or "z", and `unit` is centimetres per file unit. `settings` adds to GlobalSettings, and `templates`
   * is, say, `{ Model: ["FbxNode", { InheritType: 0 }] }`.
   */
  constructor({ version = 7400, up = "y", unit = 1, creator = "rigreel tests", ...more } = {}) {
    Object.assign(this, { version, up, unit, creator, ...more });
  }

  /** Any object. The result is what the other methods take as a parent, bone, material or target. */
  object(kind, name, subtype, { id = this.#nextId++, properties, user, records = [] } = {}) {
    const block = (properties || user) && propertyBlock(properties, user);
    const object = { id, record: record(kind, [id, fullName(kind, name), subtype], [block, ...records]) };
    this.#objects.push(object.record);
    return object;
  }

  /** An absent destination is the root. */
  connect(source, destination, property) {
    const ids = [source.id, destination?.id ?? 0n];
    this.#connections.push(record("C", property === undefined ? ["OO", ...ids] : ["OP", ...ids, property]));
    return this;
  }

  /** Makes one property take another's value while a clip plays. */
  connectProperties(source, sourceProperty, destination, property) {
    this.#connections.push(record("C", ["PP", source.id, sourceProperty, destination.id, property]));
    return this;
  }

  /** `properties` are by their FBX names, such as PreRotation; `user` holds user properties. */
  node(name, { type = "Null", parent, translation, rotation, scale, properties, user, id, materials = [] } = {}) {
    const transform = { "Lcl Translation": translation, "Lcl Rotation": rotation, "Lcl Scaling": scale };
    const node = this.object("Model", name, type, { id, properties: { ...transform, ...properties }, user });
    this.connect(node, parent);
    for (const material of materials) this.connect(material, node);
    return node;
  }

  joint(name, options) {
    return this.node(name, { ...options, type: "LimbNode" });
  }

  /**
   * A node that shows `points` and `polygons`, or another mesh node's `geometry`. Layers are `normals`, `tangents`,
   * `binormals`, `uvs` (or `uvSets`) and `colors` by corner, and `slots` and `smoothing` by polygon.
   */
  mesh(name, options) {
    const node = this.node(name, { ...options, type: "Mesh" });
    node.geometry = options.geometry ?? this.object("Geometry", name, "Mesh", { records: geometryRecords(options) });
    this.connect(node.geometry, node);
    return node;
  }

  /** Animate the camera's or light's properties through the result's `attribute`. */
  camera(name, properties, nodeOptions) {
    return this.#nodeWithAttribute("Camera", name, properties, nodeOptions);
  }

  light(name, properties, nodeOptions) {
    return this.#nodeWithAttribute("Light", name, properties, nodeOptions);
  }

  #nodeWithAttribute(type, name, properties, nodeOptions) {
    const node = this.node(name, { ...nodeOptions, type });
    node.attribute = this.object("NodeAttribute", name, type, { properties });
    this.connect(node.attribute, node);
    return node;
  }

  /**
   * Each cluster is `{ bone, points, weights, bind }`: weights default to 1, and `bind` is the bone's world matrix at
   * bind time, a pure translation, with the mesh at the origin. For anything else give `transform`, the inverse bind
   * matrix, or null to leave both out. `type` is a SkinningType, and `shares` the BlendWeights of the first points.
   */
  skin(mesh, clusters, { type = "Linear", shares } = {}) {
    const blend = shares ? [integers("Indexes", [...shares.keys()]), doubles("BlendWeights", shares)] : [];
    const skin = this.object("Deformer", "", "Skin", { records: [text("SkinningType", type), ...blend] });
    this.connect(skin, mesh.geometry);
    for (const { bone, points, weights = points?.map(() => 1), ...matrices } of clusters) {
      const { bind = translationMatrix(0, 0, 0) } = matrices;
      const { transform = translationMatrix(-bind[12], -bind[13], -bind[14]) } = matrices;
      const binding = transform ? [doubles("Transform", transform), doubles("TransformLink", bind)] : [];
      const records = [integers("Indexes", points), doubles("Weights", weights), ...binding];
      const cluster = this.object("Deformer", "", "Cluster", { records });
      this.connect(cluster, skin);
      if (bone) this.connect(bone, cluster);
    }
    return skin;
  }

  /** `entries` are pairs of a node and its world matrix. */
  bindPose(entries) {
    const toRecord = ([node, matrix]) => record("PoseNode", [], [text("Node", node.id), doubles("Matrix", matrix)]);
    return this.object("Pose", "", "BindPose", { records: entries.map(toRecord) });
  }

  /** A blend channel, animated through "DeformPercent". Each shape is `{ points, offsets, normals, fullPercent }`. */
  morph(mesh, name, shapes, percent = 0) {
    if (!mesh.blendShape) {
      mesh.blendShape = this.object("Deformer", "", "BlendShape");
      this.connect(mesh.blendShape, mesh.geometry);
    }
    const fullPercents = shapes.map((shape) => shape.fullPercent ?? 100);
    const channel = this.object("Deformer", name, "BlendShapeChannel", {
      properties: { DeformPercent: percent },
      records: [doubles("FullWeights", fullPercents)],
    });
    this.connect(channel, mesh.blendShape);
    for (const { points, offsets, normals } of shapes) {
      const records = [integers("Indexes", points), doubles("Vertices", offsets), doubles("Normals", normals)];
      this.connect(this.object("Geometry", name, "Shape", { records }), channel);
    }
    return channel;
  }

  /** `maps` gives a texture for each property, such as `{ DiffuseColor: texture }`. */
  material(name, properties, { shading = "phong", maps = {} } = {}) {
    const material = this.object("Material", name, "", { properties, records: [text("ShadingModel", shading)] });
    for (const [property, texture] of Object.entries(maps)) this.connect(texture, material, property);
    return material;
  }

  /** The image is embedded when `bytes` are given. */
  texture(path, { bytes, absolutePath = `C:\\work\\${path}`, properties, name = path } = {}) {
    const paths = [text("FileName", absolutePath), text("RelativeFilename", path)];
    const texture = this.object("Texture", name, "", { properties, records: paths });
    this.connect(this.object("Video", name, "Clip", { records: [...paths, bytes && text("Content", bytes)] }), texture);
    return texture;
  }

  /** A clip from `start` to `stop` seconds. The result is its first layer. */
  clip(name, { start = 0, stop = 1, layer, id } = {}) {
    const properties = { LocalStart: ticks(start), LocalStop: ticks(stop) };
    return new Layer(this, this.object("AnimationStack", name, "", { properties, id }), "base", layer);
  }

  /** The top-level records, for a test to damage before it encodes them. */
  records() {
    const axes =
      this.up === "z" ? { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 } : { UpAxis: 1, FrontAxis: 2, FrontAxisSign: 1 };
    const settings = { CoordAxis: 0, ...axes, UnitScaleFactor: this.unit, TimeMode: 6, ...this.settings };
    const application = propertyBlock({ "Original|ApplicationName": this.application });
    const templates = Object.entries(this.templates ?? {}).map(([kind, [name, properties]]) =>
      record("ObjectType", [kind], [record("PropertyTemplate", [name], [propertyBlock(properties)])]),
    );
    const header = [text("FBXVersion", this.version), text("Creator", this.creator)];
    return [
      record("FBXHeaderExtension", [], [...header, this.application && record("SceneInfo", [], [application])]),
      record("GlobalSettings", [], [propertyBlock(settings)]),
      record("Definitions", [], templates),
      record("Objects", [], this.#objects),
      record("Connections", [], this.#connections),
    ];
  }

  /** Options are `compress` and `bigEndian`. */
  binary(options) {
    return encodeBinary(this.records(), { version: this.version, ...options });
  }

  text() {
    return encodeAscii(this.records(), { version: this.version });
  }

  ascii() {
    return new TextEncoder().encode(this.text());
  }
}
