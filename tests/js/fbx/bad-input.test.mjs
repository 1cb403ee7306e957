import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, line, refuses } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { encodeBinary, Fbx, QUAD, record } from "../support/fbx-writer.mjs";

function animated(curve = line(0, 1), options = {}) {
  const fbx = new Fbx(options);
  fbx.clip("clip", { stop: Math.max(...curve.times) }).animate(fbx.mesh("mesh", QUAD), "Lcl Translation", { x: curve });
  return fbx;
}

test("a file cut anywhere is refused as cut short", async () => {
  const files = [
    animated().binary(),
    animated(undefined, { version: 7500 }).binary(),
    animated().ascii().subarray(0, -1),
  ];
  for (const bytes of files) {
    for (let size = 5; size < bytes.length; size += size > bytes.length - 40 ? 1 : 7) {
      await refuses(bytes.subarray(0, size), "TRUNCATED", /cut short.*(byte|line) \d+/);
    }
  }
});

test("a download whose end is still zeros is refused", async () => {
  const bytes = Buffer.from(animated().binary());
  for (const start of [bytes.indexOf("Connections") - 13, bytes.lastIndexOf("Lcl Translation")]) {
    await refuses(Buffer.from(bytes).fill(0, start), "TRUNCATED", /only zeros \(byte \d+/);
  }
});

test("an ASCII file cut between its blocks is refused", async () => {
  const text = animated().text();
  await refuses(text.slice(0, text.indexOf("Objects:")), "TRUNCATED", /before its Objects/);
  await refuses(text.slice(0, text.indexOf("Connections:")), "TRUNCATED", /before its Connections/);
});

test("an older version is named, with the way to convert it", async () => {
  const old = animated(undefined, { version: 5800 });
  for (const bytes of [old.binary(), old.ascii()])
    await refuses(bytes, "FBX_VERSION_UNSUPPORTED", /5800.*FBX Converter/);
});

test("a mistake in ASCII is placed on its line", async () => {
  const text = animated().text();
  const lineOf = (part) => text.slice(0, text.indexOf(part)).split("\n").length;
  const inArray = new RegExp(`Vertices.*line ${lineOf("a: 0,0,0,1")}\\)`);
  await refuses(text.replace("a: 0,0,0,1", "a: 0,0,zero,1"), "FBX_INVALID", inArray);
  await refuses(text.replace("a: 0,0,0,1", "a: 0,0 0,1"), "FBX_INVALID", inArray);
  await refuses(
    text.replace("Objects:", "<<<<<<< Objects:"),
    "FBX_INVALID",
    new RegExp(`<<<.*line ${lineOf("Objects:")}`),
  );
});

test("an array's header is not trusted", async () => {
  const damaged = (compress, change) => {
    const bytes = Buffer.from(animated().binary({ compress }));
    change(bytes, bytes.indexOf("Vertices") + "Vertices".length);
    return bytes;
  };
  for (const compress of [false, true]) {
    const huge = damaged(compress, (bytes, at) => bytes.writeUInt32LE(3e9, at + 1));
    await refuses(huge, "FBX_INVALID", /Vertices claims 3000000000 numbers.*byte \d+/);
  }
  await refuses(
    damaged(true, (bytes, at) => bytes.writeUInt32LE(15, at + 1)),
    "FBX_INVALID",
    /Vertices is damaged/,
  );
  await refuses(
    damaged(true, (bytes, at) => bytes[at + 18]++),
    "FBX_INVALID",
    /Vertices is damaged/,
  );
  await refuses(
    damaged(false, (bytes, at) => bytes.writeUInt32LE(2, at + 5)),
    "FBX_INVALID",
    /unknown encoding 2/,
  );
  await refuses(
    damaged(false, (bytes, at) => bytes.write("?", at)),
    "FBX_INVALID",
    /unknown type 0x3f/,
  );
});

test("objects that contradict themselves are refused by name", async () => {
  const cycle = new Fbx();
  const egg = cycle.node("egg");
  cycle.connect(egg, cycle.node("hen", { parent: egg }));
  await refuses(cycle, "FBX_INVALID", /"(egg|hen)".*cycle/);
  const stray = new Fbx();
  stray.mesh("roof", { ...QUAD, polygons: [[0, 1, 4]] });
  await refuses(stray, "FBX_INVALID", /"roof" uses point 4, but there are only 4/);
  await refuses(animated({ times: [0, 1], values: [0] }), "FBX_INVALID", /2 KeyTime but 1 KeyValueFloat/);
  await refuses(animated({ ...line(0, 1), keys: [{}] }), "FBX_INVALID", /covers 1 of its 2 keys/);
});

test("keys that are out of order or not finite are repaired, with a warning", async (t) => {
  const cases = [
    [{ times: [0, 2, 1, 4], values: [0, 2, 6, 8] }, [1, 7]],
    [{ times: [0, 2, 3, 4], values: [NaN, 2, Infinity, 8] }, [2, 2]],
  ];
  for (const [curve, expected] of cases) {
    const scene = await open(t, animated(curve));
    const pose = scene.createPose();
    near([pose.sample(0, 1).translations[0], pose.sample(0, 3).translations[0]], expected);
    assert.deepEqual(codesOf(scene), ["FBX_VALUE_REPAIRED"]);
    assert.match(scene.warnings[0].message, /"mesh"/);
  }
});

test("each limit is spent", async (t) => {
  const bytes = animated().binary({ compress: true });
  for (const [name, most] of Object.entries({ keys: 1, vertices: 3, inflatedBytes: 100, nesting: 2 })) {
    await refuses(bytes, "LIMIT_EXCEEDED", new RegExp(`"${name}"`), { limits: { [name]: most } });
  }
  assert.equal((await open(t, bytes, { limits: { keys: 2, vertices: 4, nodes: 1 } })).nodes.count, 1);
  let nest = record("Leaf");
  for (let depth = 0; depth < 1100; depth++) nest = record("Nest", [], [nest]);
  await refuses(encodeBinary([nest]), "LIMIT_EXCEEDED", /"nesting"/);
});

test("connections cannot multiply a small file without bound", async () => {
  const fbx = new Fbx();
  const [layer, node] = [fbx.object("AnimationLayer", "", ""), fbx.node("node")];
  for (let i = 0; i < 2000; i++) {
    const curveNode = fbx.object("AnimationCurveNode", "", "");
    fbx
      .connect(layer, fbx.object("AnimationStack", "", ""))
      .connect(curveNode, layer)
      .connect(curveNode, node, `p${i}`);
  }
  await refuses(fbx, "LIMIT_EXCEEDED", /reuse its objects/);
});

// At this size, quadratic work would take minutes.
const MANY = 100000;
const many = (make) => Array.from({ length: MANY }, (_, i) => make(i));
const ascii = (objects, connections) =>
  `; FBX 7.4.0 project file\nObjects: {\n${objects.join("\n")}\n}\nConnections: {\n${connections.join("\n")}\n}\n`;

test("100,000 siblings of one name", { timeout: 30000 }, async (t) => {
  const text = ascii(
    many((i) => `Model: ${i + 1}, "Model::same", "Null"`),
    many((i) => `C: "OO",${i + 2},1`),
  );
  const { nodes } = await open(t, text);
  assert.deepEqual([nodes.count, nodes.parents[MANY - 1]], [MANY, 0]);
});

test("100,000 properties and connections on one object", { timeout: 30000 }, async (t) => {
  const properties = many((i) => `P: "p${i}", "Number", "", "AU",${i}`).join("\n");
  const objects = [
    `Model: 1, "Model::node", "Null" { Properties70: {\n${properties}\n} }`,
    'AnimationStack: 2, "::clip", ""\nAnimationLayer: 3, "::", ""',
    'AnimationCurveNode: 4, "::", "" { Properties70: { P: "d|X", "Number", "", "A",-1 } }',
  ];
  const scene = await open(t, ascii(objects, ['C: "OO",3,2', 'C: "OO",4,3', ...many((i) => `C: "OP",4,1,"p${i}"`)]));
  assert.deepEqual(
    [scene.nodes.attributes(0).p99999, scene.createPose().sample(0, 0).attributes(0).p99999],
    [99999, -1],
  );
});

test("a point with 100,000 different corners, each twice", { timeout: 30000 }, async (t) => {
  const fbx = new Fbx();
  const uvs = { values: many((i) => [i, 0]), index: [...many((i) => [i, 0, 0]), ...many((i) => [i, 0, 0])].flat() };
  const polygons = many(() => [0, 1, 2]);
  fbx.mesh("fan", { ...QUAD, uvs, polygons: [...polygons, ...polygons] });
  assert.equal((await open(t, fbx)).meshes[0].sourceVertices.length, MANY + 3);
});
