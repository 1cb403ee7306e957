// Small projects, each as the entries of its archive with the document first.
import { element, TRIANGLE } from "../../js/support/raw3d-writer.mjs";
import { toBytes } from "../../js/support/zip-writer.mjs";

/** Nested objects as nested elements. A list is its items, one to a line. */
const xml = (tree) =>
  typeof tree !== "object"
    ? String(tree)
    : Array.isArray(tree)
      ? `\n${tree.join("\n")}\n`
      : Object.entries(tree)
          .map(([name, value]) => element(name, {}, xml(value)))
          .join("");
const item = (type, tree) => element("e", { "xsi:type": type }, xml(tree));
const pair = (key, val) => item(undefined, { key, val });
const document = (root, tree) => element(root, { "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance" }, xml(tree));
const base64 = (array) => toBytes(array).toString("base64");
const paint = {
  MeshMaterial: { Diffuse: -65536, Transparency: 0.5, Texture: { Id: "t" }, NormalTexture: { Id: "n" } },
};

const lid = { Visible: "true", Thickness: 0.1 };
const rail = { SideVisible: "true", Material: paint };
const SHAPES = {
  BoxVisual: { Width: 1, Height: 2, Depth: 3, Material: paint },
  CylinderVisual: { Radius: 1, InnerRadius: 0.5, Angle: 200, Slices: 5, ConeRatio: 0.5 },
  WedgeVisual: { Length: 2, Visible: "false" },
  ContainerVisual: { Thickness: 0.1, BaseRatio: 0.8 },
  BoxTubeVisual: { CornerXmaxZmax: { Radius: 0.1 }, EndYmax: lid, EndYmin: lid },
  ImportedImageVisual: { WidthScale: 2 },
  StraightBeltConveyor: { Length: 3, BeltCapEnd: "Cylinder", LeftPadding: 0.1, LeftSide: rail, EndStop: rail },
  CurveBeltConveyor: { Angle: -90, StepAngle: 30, RightSide: rail },
  TextVisual: { Text: "Exit", VerticalAlign: "Center" },
  LightVisual: { LightType: "Point", Intensity: 2 },
  UnheardVisual: {},
};
const visuals = Object.entries(SHAPES).map(([type, P]) => item(type, { N: type, LR: "1|0|2|0|1.5|0", P }));
const shapes = {
  "Model.demo3dx": document("Demo3DProject", {
    Header: { Version: "18.0" },
    LayerLibrary: { LayersFile: "layers.csv" },
    Cameras: [pair("top", { Position: "0|9|0", Target: "0|0|0" })],
    C: [item("SceneVisual", { P: { Layer: "a", Scale: "1|2|1" }, C: visuals })],
  }),
  "layers.csv": 'Name;Visible;Color\r\n"a ""b""";True;#ff0000\r\na;False;\r\n',
  "textures/t.jpg": "image",
};

const vertices = Float32Array.from(TRIANGLE);
const MeshData = {
  MF: "TriangleList",
  V: { VF: "Position", D: base64(vertices) },
  I: { IF: "UInt16", D: base64(Uint16Array.of(0, 1, 2, 2, 1, 0)) },
  A: base64(Uint8Array.of(1, 0)),
};
const renderable = item(undefined, {
  LR: "0|1",
  MeshReference: { Id: "cached" },
  MaterialProperties: [item(undefined, paint)],
});
const meshes = {
  "Model.xml": document("Model", {
    Header: { Version: "9" },
    MeshLibrary: { Meshes: [pair({ Id: "inline" }, { Name: "part", MeshData })], Mesh: { Id: "cached" } },
    TextureLibrary: { Textures: [pair({ Id: "t" }, { Image: { bytes: "aW1hZ2U=" } })] },
    LayerLibrary: { Layers: [pair("a", { Color: -256, Visible: "true" })] },
    SerializedObjects: [
      item("MeshRendererAspect", { Id: "one", Renderables: [renderable] }),
      item("CylinderRendererAspect", { Id: "two", IsEnabled: "true", Renderables: [item(undefined, { Radius: 1 })] }),
    ],
    Visuals: [
      element(
        "V",
        { "xsi:type": "ImportedMeshVisual", Name: "a", Parent: "2" },
        xml({ Id: 1, P: { Mesh: { Id: "inline" } } }),
      ),
      element("V", { Name: "b" }, xml({ Id: 2, AS: ["<E>one</E>", "<E>two</E>"], P: { Layer: "a" } })),
    ],
  }),
  "meshes/map.xml": `<Map>${xml({
    Meshes: [element("Mesh", { Id: "cached", VertexBuffer: 0, IndexBuffers: 0, Sections: 0 })],
    Vertices: [element("VertexBuffer", { Path: "v0.dat" }, element("Attribute", { Usage: "Position" }))],
    Indices: [element("IndexBuffer", { Path: "i0.dat" })],
    Subsets: ["<int>0</int>"],
  })}</Map>`,
  "meshes/v0.dat": vertices,
  "meshes/i0.dat": Uint16Array.of(0, 1, 2, 2, 1, 0),
  "meshes/s0.dat": Uint32Array.of(0, 3, 3, 6),
};
const sphere = { "Model.xml": document("Demo3DProject", { C: [item("SphereVisual", { P: { Radius: 2 } })] }) };

export const demo3dSeeds = { shapes, meshes, sphere };
