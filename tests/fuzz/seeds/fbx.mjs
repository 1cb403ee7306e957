// Small FBX files that between them use most of what the reader knows. Each is a list of records and a version.
import { Fbx, fullName, KEY, letter, QUAD, record, ticks, translationMatrix } from "../../js/support/fbx-writer.mjs";

const curve = (flags, more) => ({ times: [0, 0.3, 0.5, 1], values: [0, 40, -10, 90], flags, data: [1, 2], ...more });
const ramp = { times: [0, 1], values: [0, 100] };
const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10);

function transforms() {
  const fbx = new Fbx({ up: "z", unit: 2.54, templates: { Model: ["FbxNode", { InheritType: 1 }] } });
  const pivots = {
    RotationPivot: [1, 2, 3],
    ScalingPivot: [0, 1, 0],
    PreRotation: [0, 90, 0],
    PostRotation: [5, 0, 0],
  };
  const hip = fbx.joint("hip", { scale: [1, 2, 3], properties: { RotationActive: 1, RotationOrder: 4, ...pivots } });
  const knee = fbx.joint("knee", { parent: hip, properties: { InheritType: 2 }, user: { grip: 1, tag: "left" } });
  const toe = fbx.node("toe", { parent: knee, properties: { InheritType: 0, GeometricScaling: [2, 2, 2] } });
  fbx
    .clip("walk")
    .animate(hip, "Lcl Rotation", { x: curve(KEY.user), y: curve(KEY.linear), z: 3 })
    .animate(hip, "RotationPivot", { x: ramp })
    .animate(knee, "Lcl Translation", { x: ramp, z: curve(KEY.step) })
    .animate(knee, "grip", ramp)
    .animate(toe, "Visibility", curve(KEY.stepNext));
  fbx.connectProperties(knee, "grip", toe, "Lcl Scaling");
  return fbx;
}

function layers() {
  const fbx = new Fbx({ version: 7700 });
  const arm = fbx.node("arm");
  const outside = { before: { type: "M", repetitions: 2 }, after: { type: "A" } };
  const base = fbx.clip("mix", { start: -1, stop: 2 });
  base.animate(arm, "Lcl Rotation", { x: curve(KEY.auto | KEY.progressive, outside), y: curve(KEY.tcb) });
  const extra = base.layer("extra", { Weight: 50, BlendMode: 1, RotationAccumulationMode: 0, Mute: 0, Solo: 0 });
  extra.animate(arm, "Lcl Rotation", { z: ramp }).animate(extra.object, "Weight", ramp);
  base.layer("add", { BlendMode: 0, ScaleAccumulationMode: 0 }).animate(arm, "Lcl Scaling", { x: ramp });
  const weighted = curve(KEY.user, { weights: [0.2, 0.7], before: { type: "K" }, after: { type: "R" } });
  fbx.clip("other").animate(arm, "Lcl Translation", { x: weighted, y: curve(KEY.auto | KEY.clamp) });
  return fbx;
}

function skins() {
  const fbx = new Fbx({ version: 7500 });
  const [a, b] = [fbx.joint("a"), fbx.joint("b", { translation: [0, 1, 0] })];
  const body = fbx.mesh("body", { ...QUAD, normals: { values: [0, 0, 1], mapping: "AllSame" } });
  fbx.mesh("twin", { geometry: body.geometry, translation: [2, 0, 0] });
  const clusters = [
    { bone: a, points: [0, 1, 2], weights: [1, 0.5, 0.2] },
    { bone: b, points: [1, 2], transform: null },
  ];
  fbx.skin(body, clusters, { type: "Blend", shares: [1, 0.5, 0] });
  fbx.bindPose([[b, translationMatrix(0, 1, 0)]]);
  const shape = (fullPercent) => ({
    points: [0, 3],
    offsets: [0, 0, 1, 0, 1, 0],
    normals: [1, 0, 0, 0, 0, 0],
    fullPercent,
  });
  const smile = fbx.morph(body, "smile", [shape(40), shape(100)], 20);
  fbx.clip("talk").animate(smile, "DeformPercent", ramp).animate(b, "Lcl Rotation", { z: ramp });
  return fbx;
}

function surfaces() {
  const fbx = new Fbx({ application: "Maya" });
  const wood = fbx.texture("wood.png", { bytes: PNG, properties: { Rotation: [0, 0, 0], UVSet: "b", WrapModeU: 1 } });
  const layered = fbx.object("LayeredTexture", "layers", "");
  fbx.connect(fbx.texture("maps\\bump.png"), layered);
  const paint = fbx.material(
    "paint",
    { DiffuseColor: [1, 0, 0], TransparencyFactor: 0.5, Shininess: 20, EmissiveFactor: 1 },
    { maps: { DiffuseColor: wood, NormalMap: layered, SpecularColor: wood } },
  );
  const metal = fbx.material("metal", { "Maya|baseColor": [1, 1, 0], "Maya|metalness": 1, "Maya|base": 0.8 });
  const points = [0, 0, 0, 4, 0, 0, 4, 4, 0, 2, 1, 0, 0, 4, 0, -1, 2, 1];
  const byPoint = (values) => ({ values, mapping: "ByVertice", index: [0, 1, 0, 1, 0, 1] });
  fbx.mesh("roof", {
    points,
    polygons: [
      [0, 1, 2, 3, 4],
      [0, 4, 5],
      [0, 1, 3, 5],
      [2, 3],
    ],
    uvSets: [byPoint([0, 0, 1, 1]), { ...byPoint([0, 1, 1, 0]), name: "b" }],
    colors: byPoint([1, 0, 0, 1, 0, 1, 0, 1]),
    slots: [0, 1, 0, 1],
    smoothing: { values: [1, 0, 1], mapping: "ByEdge" },
    edges: [0, 4, 6],
    materials: [paint, metal],
  });
  const same = (values) => ({ values, mapping: "AllSame" });
  fbx.mesh("tile", {
    ...QUAD,
    tangents: same([1, 0, 0]),
    binormals: same([0, 1, 0]),
    smoothing: [1],
    materials: [paint],
  });
  fbx.clip("fade").animate(paint, "DiffuseColor", { x: ramp }).animate(wood, "Translation", { y: ramp });
  return fbx;
}

function crowded() {
  const fbx = new Fbx();
  const count = 40;
  const each = (make) => Array.from({ length: count }, (_, i) => make(i));
  const saw = each((i) => (i < 2 ? [(1 - i) * count, -1, 0] : [i, 1 + (i % 2) * 3, 0]));
  const entry = (kind) =>
    record("LayerElement", [], [record("Type", [`LayerElement${kind}`]), record("TypedIndex", [0])]);
  const same = (values) => ({ values, mapping: "AllSame" });
  const blade = fbx.mesh("saw", {
    points: saw,
    polygons: [each((i) => i), each((i) => (i % 2 ? 0 : i))],
    uvs: { values: each((i) => [i, 0]), index: [...each((i) => i), ...each((i) => i)] },
    normals: same([0, 0, 1]),
    tangents: same([1, 0, 0]),
    binormals: same([0, 1, 0]),
    records: [record("Layer", [0], ["UV", "Tangent", "Binormal"].map(entry))],
  });
  const bone = fbx.joint("bone", { parent: blade, properties: { InheritType: 2, RotationPivot: [1, 0, 0] } });
  fbx.skin(blade, [{ bone, points: [0, 1], transform: null }], { type: "DualQuaternion" });
  return fbx;
}

function fixtures() {
  const fbx = new Fbx({ version: 7100, settings: { TimeMode: 14, CustomFrameRate: 12 } });
  const lens = {
    ApertureMode: 3,
    FocalLength: 35,
    FilmWidth: 1.4,
    FilmHeight: 0.9,
    GateFit: 1,
    CameraProjectionType: 0,
  };
  const camera = fbx.camera("camera", lens);
  const lamp = fbx.light("lamp", { LightType: 2, DecayType: 2, OuterAngle: 40, EnableFarAttenuation: 1 });
  fbx.node("child", { parent: lamp, translation: [1, 0, 0] });
  fbx.connect(fbx.object("Geometry", "surface", "NurbsSurface"), fbx.node("vase"));
  fbx.object("Constraint", "aim", "Aim");
  fbx.clip("shot").animate(camera.attribute, "FocalLength", ramp).animate(lamp.attribute, "Intensity", ramp);
  return fbx;
}

function takes() {
  const one = (name, ...values) => record(name, values);
  const [box, bone, skin, cluster] = [
    ["Model", "box"],
    ["Model", "bone"],
    ["Deformer", "skin"],
    ["SubDeformer", "c"],
  ].map((names) => fullName(...names));
  const [paint, wood] = [fullName("Material", "paint"), fullName("Texture", "wood")];
  const keys = "0 U s 4 -2 a 0.3 0.3,1 L,3 C n,7 U a n,2 U t 0 0 0,1 U p 1 1 n n".split(",");
  const values = keys.flatMap((key, i) => [
    ticks(i),
    ...key.split(" ").map((v) => (/[a-z]/i.test(v) ? letter(v) : +v)),
  ]);
  const channel = (name) => record("Channel", [name], [one("KeyVer", 4005), one("KeyCount", 6), record("Key", values)]);
  const mesh = [
    record(
      "Properties60",
      [],
      [
        one("Property", "Lcl Translation", "Lcl Translation", "A+", 5, 6, 7),
        one("Property", "bulge", "Number", "A+", 0),
      ],
    ),
    one("Vertices", 0, 0, 0, 1.5, 0, 0, 0, 1, 0),
    one("PolygonVertexIndex", 0, 1, -3),
    record("LayerElementTexture", [0], [one("MappingInformationType", "AllSame"), one("TextureId", 0)]),
    record("Shape", ["bulge"], [one("Indexes", 1), one("Vertices", 0, 0, 4)]),
  ];
  const objects = [
    record("Model", [box, "Mesh"], mesh),
    record("Model", [bone, "Light"]),
    record("Material", [paint, ""]),
    record("Texture", [wood, "TextureVideoClip"], [one("RelativeFilename", "wood.png")]),
    record("Deformer", [skin, "Skin"]),
    record(
      "Deformer",
      [cluster, "Cluster"],
      [one("Indexes", 0, 1), one("Weights", 1, 0.5), one("Transform", ...translationMatrix(1, 0, 0))],
    ),
  ];
  const links = [
    [box, fullName("Model", "Scene")],
    [bone, box],
    [paint, box],
    [wood, box],
    [skin, box],
    [cluster, skin],
    [bone, cluster],
  ];
  const transform = record("Channel", ["Transform"], [record("Channel", ["T"], [channel("X")])]);
  const take = [one("LocalTime", 0n, ticks(5)), record("Model", [box], [transform, channel("bulge")])];
  return [
    record("Objects", [], objects),
    record(
      "Connections",
      [],
      links.map((pair) => one("Connect", "OO", ...pair)),
    ),
    record("Takes", [], [record("Take", ["take"], take)]),
    record("Version5", [], [record("Settings", [], [one("FrameRate", "25")])]),
  ];
}

const written = Object.entries({ transforms, layers, skins, surfaces, crowded, fixtures }).map(([name, make]) => {
  const fbx = make();
  return { name, records: fbx.records(), version: fbx.version };
});
export const fbxSeeds = [...written, { name: "takes", records: takes(), version: 6100 }];
