import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, refuses, worldPosition } from "../support/core.mjs";
import { entry, flatModel, nested, paint, tree } from "../support/demo3d-writer.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { zip } from "../support/zip-writer.mjs";

const box = (N, P, more) => ({ type: "BoxVisual", N, P, ...more });
const drawnOf = (scene) => scene.nodes.names.filter((_, i) => scene.createPose().drawn[i]).sort();

test("flat and nested hierarchies place their visuals alike", async (t) => {
  const [arm, tip] = [
    { N: "Arm", LR: `||10||${Math.PI / 2}|` },
    { N: "Tip", LR: "1|2E0||||", ILR: "9|9|9|||" },
  ];
  const C = [{ ...arm, C: [{ N: "Group", C: [tip] }] }, { N: "Last" }];
  const flat = flatModel([{ ...tip, Parent: "Group" }, arm, { N: "Group", Parent: "Arm" }, { N: "Last" }]);
  for (const file of [flat, nested({ C }), nested({ Scene: { C } })]) {
    const pose = (await open(t, file)).createPose();
    near([...worldPosition(pose, "Tip"), ...worldPosition(pose, "Last")], [0, 2, 9, 0, 0, 0]);
  }
});

test("a chain of 100,000 visuals, children first, inherits its layer", async (t) => {
  const count = 100000;
  const visuals = Array.from({ length: count }, (_, i) => ({ N: `v${i}`, Parent: `v${i + 1}` }));
  const scene = await open(t, flatModel([...visuals, { N: `v${count}`, P: { Layer: "Far" } }]));
  assert.ok(scene.createPose().layers.every((layer) => layer === 0));
});

test("a cycle is refused, and a missing parent or an invalid value warns", async (t) => {
  await refuses(
    flatModel([
      { N: "A", Parent: "B" },
      { N: "B", Parent: "A" },
    ]),
    "DEMO3D_INVALID",
    /own ancestor/,
  );
  await refuses("<Model><Part/></Model>", "UNKNOWN_FORMAT", /not a Demo3D project/);
  const scene = await open(t, flatModel([box("Crate", { Width: "1,5", Height: ["4"] }, { Parent: "gone" })]));
  assert.deepEqual(codesOf(scene), Array(2).fill("DEMO3D_PROPERTY_INVALID"));
  assert.match(scene.warnings[1].message, /Width "1,5" of "Crate"/);
  assert.deepEqual(scene.meshes[0].bounds.max, [0.5, 2, 0.5]);
});

const HIDDEN = 'Zäune; "A", B';
const LAYERED = [
  box("Fence", { Layer: HIDDEN }),
  box("Post", {}, { Parent: "Fence" }),
  box("Cap", {}, { Parent: "Post" }),
  box("Load", { Layer: "Loads" }, { Parent: "Fence" }),
  box("Unlisted", { Layer: "Other" }, { Parent: "Fence" }),
  box("Zone", { Visible: 0 }),
  box("Inside", {}, { Parent: "Zone" }),
];
const withCsv = (csv) =>
  zip({
    "Model.xml": flatModel(LAYERED, tree({ LayerLibrary: { LayersFile: "layers.csv" } })),
    ...(csv && { "layers.csv": csv }),
  });
const CSV = 'Name,Visible,Color,Presets\r\n"Zäune; ""A"", B",False,#FFFFFF,{}\r\nLoads,True,#FF0000,{}\r\n';

test("hidden layers are inherited, and not drawn unless that is asked for", async (t) => {
  const Layers = [
    { key: HIDDEN, val: { Visible: 0 } },
    { key: "Loads", val: { Color: -65536 } },
  ];
  for (const file of [withCsv(CSV), flatModel(LAYERED, tree({ LayerLibrary: { Layers } }))]) {
    const scene = await open(t, file);
    assert.deepEqual(drawnOf(scene), ["Inside", "Load", "Unlisted"]);
    assert.deepEqual(
      scene.layers.map(({ name, visible }) => [name, visible]),
      [
        [HIDDEN, false],
        ["Loads", true],
        ["Other", true],
      ],
    );
    assert.deepEqual(scene.createPose().material(scene.nodes.indexOf("Load"), 0).color, [1, 0, 0]);
    assert.deepEqual(drawnOf(await open(t, file, { includeHiddenLayers: true })), [
      "Cap",
      "Fence",
      "Inside",
      "Load",
      "Post",
      "Unlisted",
    ]);
  }
});

test("a layer list is read as spreadsheets save it, and one that cannot be read warns", async (t) => {
  const reordered = 'Layers\n\n visible ; NAME\nFALSE;"Zäune; ""A"", B"\n;\n';
  const tabbed = Buffer.from(`\ufeffName\tVisible\r${HIDDEN}\t0`, "utf16le");
  for (const csv of [`\ufeff${CSV}`, Buffer.from(CSV, "latin1"), reordered, tabbed]) {
    const scene = await open(t, withCsv(csv));
    assert.deepEqual([drawnOf(scene), scene.warnings], [["Inside", "Load", "Unlisted"], []]);
  }
  assert.deepEqual(codesOf(await open(t, withCsv(undefined))), ["DEMO3D_RESOURCE_MISSING"]);
  for (const csv of ["Layer,Shown\nA,False", CSV.replace("False", "FALSCH")]) {
    assert.deepEqual(codesOf(await open(t, withCsv(csv))), ["DEMO3D_PROPERTY_INVALID"]);
  }
});

test("materials keep their alpha and their maps by either spelling, and equal ones are one", async (t) => {
  const Textures = ["color", "bumps"].map((Id) => entry(Id, { Name: Id, "e3d:Image": { bytes: Buffer.from(Id) } }));
  const [color, bumps] = [{ Id: "color" }, { Id: "bumps" }];
  const spellings = [
    { Texture: color, NormalTexture: bumps },
    { TextureReference: color, NormalTextureReference: bumps },
  ];
  const C = spellings.map((maps) =>
    box("Box", { Material: paint(0xccff6600 | 0, { Transparency: 0.25, Reflectivity: 0.5, ...maps }) }),
  );
  const { materials, textures, meshes } = await open(t, nested({ TextureLibrary: { Textures }, C }));
  const [m] = materials;
  near([materials.length, meshes.length, ...m.color, m.opacity, m.reflectivity], [1, 1, 1, 0.4, 0, 0.8 * 0.75, 0.5]);
  assert.deepEqual(
    [m.texture, m.normalTexture].map((i) => `${Buffer.from(textures[i].bytes)}`),
    ["color", "bumps"],
  );
});

test("lights, texts and saved views are read", async (t) => {
  const visuals = [
    { type: "LightVisual", N: "Sun", LR: `|||${Math.PI / 2}||`, P: { Diffuse: -256, Intensity: 2, CastsShadows: 1 } },
    { type: "LightVisual", N: "Lamp", P: { LightType: "Point" } },
    {
      type: "TextVisual",
      N: "Sign",
      P: { Text: " Dock\n4", LineHeight: 0.25, VerticalAlign: "Center", Material: paint(-65536) },
    },
  ];
  const cameras = [
    { key: "Plan", val: { Position: "|5|" } },
    { key: "Home", val: { Position: "1|2|3", Target: "||4" } },
  ];
  const scene = await open(t, flatModel(visuals, "", { "e3d:DefaultCamera": "Home", "e3d:Cameras": cameras }), {
    space: "gltf",
  });
  const [sun, lamp] = scene.createPose().lights();
  near([...sun.direction, ...sun.color, sun.intensity, ...lamp.color], [0, -1, 0, 1, 1, 0, 2, 1, 1, 1]);
  assert.deepEqual([sun.type, sun.castsShadows, lamp.type], ["directional", true, "point"]);
  const { value, size, billboard, material } = scene.texts[scene.nodes.texts[2]];
  assert.deepEqual([value, size, billboard, scene.materials[material].color], [" Dock\n4", 0.25, false, [1, 0, 0]]);
  assert.deepEqual(
    scene.views.map(({ name, isDefault }) => [name, isDefault]),
    [
      ["Plan", false],
      ["Home", true],
    ],
  );
  near(
    scene.views.flatMap(({ position, target }) => [...position, ...target]),
    [0, 5, 0, 0, 0, 0, 1, 2, -3, 0, 0, -4],
  );
});

test("a type that only the vendor can draw warns once, and its templates stay out of the scene", async (t) => {
  const creator = { type: "LoadCreatorVisual", N: "Source", P: { Items: [{ Visuals: [box("Cargo", {})] }] } };
  const scene = await open(t, nested({ C: [creator, creator, { type: "RackVisual", N: "Rack" }] }));
  assert.deepEqual([scene.nodes.names, scene.meshes], [["Source", "Source", "Rack"], []]);
  assert.deepEqual(codesOf(scene), Array(2).fill("DEMO3D_VISUAL_UNSUPPORTED"));
  assert.match(scene.warnings[0].message, /LoadCreatorVisual.*RAW3D export/);
});
