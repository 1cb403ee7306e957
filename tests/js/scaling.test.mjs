// Each file loads and plays within seconds. Quadratic work would take minutes or gigabytes, which the caps forbid.
// The FBX reader's own tests have more cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCapped } from "./support/capped.mjs";
import { Fbx, KEY, QUAD } from "./support/fbx-writer.mjs";
import { raw3d, TRIANGLE, track } from "./support/raw3d-writer.mjs";
import { zip } from "./support/zip-writer.mjs";

const MANY = 100000;
const SOME = 30000;
const many = (make, count = MANY) => Array.from({ length: count }, (_, i) => make(i));
const lines = (make, count) => many(make, count).join("\n");
const fbxText = (objects, connections) =>
  `; FBX 7.4.0 project file\nObjects: {\n${objects.join("\n")}\n}\nConnections: {\n${connections.join("\n")}\n}\n`;
const array = (name, values) => `${name}: *${values.length} { a: ${values.join(",")} }`;
const TRIANGLE_RECORDS = `{\n${array("Vertices", TRIANGLE)}\n${array("PolygonVertexIndex", [0, 1, -3])}\n}`;
const [NODE, CLIP, LAYER, DRIVE] = [1e6, 2e6, 3e6, 4e6];
const TWO = '{ Properties70: { P: "d|X", "Number", "", "A",2 } }';
const LONG = "x".repeat(4e6);
const project = (visuals, more = "") => `<Model>${more}<Visuals>${visuals}</Visuals></Model>`;

function built(fill) {
  const fbx = new Fbx();
  fill(fbx);
  return fbx.binary();
}

/** Each link is [layer, clip, node]. A layer moves its nodes along X by the curve, or else by 2. */
function animation({ nodeCount = 1, clipCount = 1, layerCount = 1, curve, links }) {
  const objects = [
    lines((i) => `Model: ${NODE + i}, "::", "Null"`, nodeCount),
    lines((i) => `AnimationStack: ${CLIP + i}, "::same", ""`, clipCount),
    lines(
      (i) => `AnimationLayer: ${LAYER + i}, "::", ""\nAnimationCurveNode: ${DRIVE + i}, "::", "" ${TWO}`,
      layerCount,
    ),
    curve ? `AnimationCurve: 1, "::", "" {\n${curve}\n}` : "",
  ];
  const inner = [lines((i) => `C: "OO",${DRIVE + i},${LAYER + i}`, layerCount), `C: "OP",1,${DRIVE},"d|X"`];
  const outer = links.flatMap(([layer, clip, node]) => [
    `C: "OO",${LAYER + layer},${CLIP + clip}`,
    node === undefined ? "" : `C: "OP",${DRIVE + layer},${NODE + node},"Lcl Translation"`,
  ]);
  return fbxText(objects, [...inner, ...outer]);
}

// It is 8 from its second key on.
const longCurve = () =>
  [
    array(
      "KeyTime",
      many((i) => i * 1e9),
    ),
    array(
      "KeyValueFloat",
      many((i) => (i > 0 ? 8 : 0)),
    ),
    array("KeyAttrFlags", [KEY.user]),
    array("KeyAttrDataFloat", [0, 0, 0, 0]),
    array("KeyAttrRefCount", [MANY]),
  ].join("\n");

/** Ids that a map with no seed would put in one slot: the inverse of its mixing, applied to multiples of 2^32. */
function collidingIds() {
  const wrap = (x) => BigInt.asUintN(64, x);
  const inverse = (odd) => many(() => 0, 6).reduce((x) => wrap(x * (2n - odd * x)), odd);
  const [first, second] = [0x9e3779b97f4a7c15n, 0xd6e8feb86659fd93n].map(inverse);
  return many((i) => {
    let x = BigInt(i + 1) << 32n;
    x = wrap((x ^ (x >> 32n)) * second);
    x = wrap((x ^ (x >> 29n) ^ (x >> 58n)) * first);
    return BigInt.asIntN(64, x ^ (x >> 32n));
  }, 3 * MANY);
}

const CASES = {
  "RAW3D siblings of one name": [
    () => raw3d({ nodes: many((i) => ({ Name: "same", Parent: i > 0 ? 0 : -1 })) }),
    { nodes: MANY },
  ],
  "a RAW3D chain, children first, that is reparented": [
    () =>
      raw3d({
        nodes: many((i) => ({ Parent: i + 1 < MANY ? i + 1 : -1, Location: [1, 0, 0] })),
        updates: [track("Parent", { Node: MANY - 1 }, [0, 1], [-1, 0])],
      }),
    { nodes: MANY, lastX: MANY },
  ],
  "an attribute of 100 MB": [
    () => zip({ "Model.xml": `<Scene><Nodes><Node Name="${"x".repeat(1e8)}"/></Nodes></Scene>` }),
    { longestName: 1e8 },
  ],
  "attributes on one element": [
    () => `<Scene><Nodes><Node ${lines((i) => `a${i}="1"`)}/></Nodes></Scene>`,
    { nodes: 1 },
  ],
  "RAW3D tracks on one channel": [
    () =>
      raw3d({ nodes: [{ InterpolationMode: 3 }], updates: many((i) => track("X", { Node: 0 }, [i, i + 1], [3, 3])) }),
    { lastX: 3 },
  ],
  "RAW3D tracks that share no time": [
    () =>
      raw3d({ nodes: many(() => ({})), updates: many((Node) => track("X", { Node }, [0, (Node + 1) / 8], [0, 2])) }),
    { lastX: 1 },
  ],
  "RAW3D tracks of unknown channels": [() => raw3d({ updates: many((i) => `<C${i} Time="0"/>`) }), { clips: 1 }],
  "archive entries and meshes": [
    () => raw3d({ meshes: many(() => ({ positions: TRIANGLE }), 20000) }),
    { triangles: 20000 },
  ],
  "RAW3D meshes that share a buffer with a long path": [
    () => raw3d({ meshes: many(() => ({ VertexBuffer: 0 })), vertexBuffers: [{ Path: LONG }] }),
    { meshes: MANY },
  ],
  "Demo3D meshes that share a buffer with a long path": [
    () => {
      const visuals = lines((i) => `<V type="ImportedMeshVisual"><P><Mesh><Id>${i}</Id></Mesh></P></V>`, SOME);
      const meshes = lines((i) => `<Mesh Id="${i}" VertexBuffer="0"/>`, SOME);
      const map = `<Map><Meshes>${meshes}</Meshes><Vertices><VertexBuffer Path="${LONG}"/></Vertices></Map>`;
      return zip({ "folder/Model.xml": project(visuals), "folder/meshes/map.xml": map });
    },
    { meshes: SOME },
  ],
  "Demo3D siblings of one name and id": [
    () => project(lines(() => '<V type="BoxVisual" Name="same"><Id>1</Id></V>')),
    { nodes: MANY, meshes: 1 },
  ],
  "a Demo3D chain, children first": [
    () => project(lines((i) => `<V Parent="${i + 1}"><Id>${i}</Id><LR>1</LR></V>`)),
    { lastX: MANY },
  ],
  "Demo3D visuals that share a long list of materials": [
    () => {
      const renderable = `<e><MaterialProperties>${"<e/>".repeat(MANY)}</MaterialProperties></e>`;
      const aspect = `<e type="BoxRendererAspect"><Id>a</Id><Renderables>${renderable}</Renderables></e>`;
      return project(
        lines(() => "<V><AS><E>a</E></AS></V>"),
        `<SerializedObjects>${aspect}</SerializedObjects>`,
      );
    },
    { code: "LIMIT_EXCEEDED" },
  ],
  "a star-shaped polygon of 100,000 corners": [
    () => {
      const corner = (i) => [Math.cos, Math.sin, () => 0].map((f) => f((2 * Math.PI * i) / MANY) * (1e4 + (i % 2)));
      return built((fbx) => fbx.mesh("star", { points: many(corner), polygons: [many((i) => i)] }));
    },
    { triangles: MANY - 2 },
  ],
  "FBX ids that are chosen to collide": [
    () =>
      fbxText(
        collidingIds().map((id) => `Model: ${id}, "Model::", "Null"`),
        [],
      ),
    { nodes: 3 * MANY },
  ],
  "FBX clips and nodes": [
    () => animation({ nodeCount: SOME, clipCount: SOME, layerCount: SOME, links: many((i) => [i, i, i], SOME) }),
    { clips: SOME, lastX: 2 },
  ],
  "FBX layers on one channel": [
    () => animation({ layerCount: SOME, links: many((i) => [i, 0, 0], SOME) }),
    { lastX: 2 * SOME },
  ],
  "FBX nodes that share a long curve": [
    () => animation({ nodeCount: SOME, curve: longCurve(), links: many((i) => [0, 0, i], SOME) }),
    { lastX: 8 },
  ],
  "FBX clips that share a long curve": [
    () => animation({ clipCount: SOME, curve: longCurve(), links: many((i) => [0, i, i > 0 ? undefined : 0], SOME) }),
    { clips: SOME, lastX: 8 },
  ],
  "FBX meshes": [
    () =>
      fbxText(
        [
          lines(
            (i) => `Model: ${2 * i + 1}, "Model::", "Mesh"\nGeometry: ${2 * i + 2}, "::", "Mesh" ${TRIANGLE_RECORDS}`,
            SOME,
          ),
        ],
        [lines((i) => `C: "OO",${2 * i + 2},${2 * i + 1}`, SOME)],
      ),
    { meshes: SOME },
  ],
  "in-betweens of one blend shape": [
    () => {
      const shape = `"::", "Shape" {\n${array("Indexes", [0])}\n${array("Vertices", [1, 0, 0])}\n}`;
      const objects = [
        `Model: 1, "::", "Mesh"\nGeometry: 2, "::", "Mesh" ${TRIANGLE_RECORDS}\nDeformer: 3, "::", "BlendShape"`,
        `Deformer: 4, "::", "BlendShapeChannel" {\nDeformPercent: 50\n${array(
          "FullWeights",
          many((i) => MANY - i),
        )}\n}`,
        lines((i) => `Geometry: ${i + 5}, ${shape}`),
      ];
      return fbxText(objects, [lines((i) => `C: "OO",${i + 2},${Math.min(i + 1, 4)}`, MANY + 3)]);
    },
    { shapes: MANY },
  ],
  "influences on one vertex": [
    () =>
      built((fbx) => {
        const cluster = {
          bone: fbx.joint("bone"),
          points: many(() => 0, 5 * MANY),
          weights: many((i) => i + 1, 5 * MANY),
        };
        fbx.skin(fbx.mesh("mesh", QUAD), [cluster], { type: "DualQuaternion" });
      }),
    { triangles: 2 },
  ],
  "textures that share an image with a long path": [
    () =>
      fbxText(
        [
          `Video: 1, "Video::", "Clip" { RelativeFilename: "${LONG}" }`,
          lines((i) => `Texture: ${i + 2}, "Texture::", ""`, 20000),
        ],
        [lines((i) => `C: "OO",1,${i + 2}`, 20000)],
      ),
    { code: "LIMIT_EXCEEDED" },
  ],
};

for (const [name, [make, expected]] of Object.entries(CASES)) {
  test(`no quadratic cost: ${name}`, () => {
    const outcome = loadCapped(make(), { megabytes: 1024 });
    for (const key of Object.keys(expected)) assert.equal(outcome[key], expected[key], JSON.stringify(outcome));
  });
}
