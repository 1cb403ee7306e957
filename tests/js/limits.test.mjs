// A child process has 64 MB for each load here, so a refusal that came after the memory was taken would fail.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "rigreel";
import { root } from "../../scripts/support/system.mjs";
import { assertRefused, loadCapped } from "./support/capped.mjs";
import { characterBytes, open, readProjectFile } from "./support/core.mjs";
import { Fbx, record } from "./support/fbx-writer.mjs";
import { raw3d } from "./support/raw3d-writer.mjs";
import { zip } from "./support/zip-writer.mjs";

const DEFAULTS = Object.fromEntries(
  [...String(readProjectFile("src/base/limits.h")).matchAll(/X\(\w+, "(\w+)", ".*", (\d+)\)/g)].map(
    ([, name, most]) => [name, Number(most)],
  ),
);

function fbxWith(kind, subtype, ...records) {
  const fbx = new Fbx();
  const node = fbx.node("node", { type: "Mesh" });
  fbx.connect(fbx.object(kind, "", subtype, { records }), node);
  fbx.clip("clip");
  return fbx.binary({ compress: true });
}

const bigMesh = fbxWith("Geometry", "Mesh", record("Vertices", [new Float32Array(18e6)]));
const bigBuffer = raw3d({ meshes: [{ layout: [["Position"]], bytes: new Float32Array(18e6) }] });
const document = (text) => zip({ "Model.xml": text });

// Each file needs more than the child has.
const LOWERED = [
  ["inputBytes", "any file", () => Buffer.alloc(70e6)],
  ["inflatedBytes", "an FBX array", () => bigMesh],
  ["inflatedBytes", "a RAW3D buffer", () => bigBuffer],
  ["vertices", "an FBX mesh", () => bigMesh],
  ["vertices", "a RAW3D mesh", () => bigBuffer],
  ["nodes", "RAW3D nodes", () => document(`<Scene><Nodes>${"<Node/>".repeat(9e5)}</Nodes></Scene>`)],
  ["nodes", "Demo3D visuals", () => document(`<Model><Visuals>${"<V/>".repeat(9e5)}</Visuals></Model>`)],
  [
    "vertices",
    "Demo3D primitives",
    () => {
      const spheres = Array.from(
        { length: 3000 },
        (_, i) => `<V type="SphereVisual"><P><Radius>${i + 1}</Radius></P></V>`,
      );
      return document(`<Model><Visuals>${spheres.join("")}</Visuals></Model>`);
    },
  ],
  [
    "keys",
    "an FBX curve",
    () => {
      const arrays = [record("KeyTime", [new BigInt64Array(9e6)]), record("KeyValueFloat", [new Float32Array(9e6)])];
      return fbxWith("AnimationCurve", "", ...arrays);
    },
  ],
  [
    "keys",
    "a RAW3D track",
    () => {
      const zeros = "0 ".repeat(4e6);
      return document(
        `<Scene><Nodes><Node/></Nodes><Updates><X Node="0" Time="${zeros}" Value="${zeros}"/></Updates></Scene>`,
      );
    },
  ],
];

for (const [name, what, make] of LOWERED) {
  test(`a lowered "${name}" refuses ${what} before the memory is taken`, () => {
    assertRefused(make(), "LIMIT_EXCEEDED", new RegExp(`more than 1000 .*"${name}"`), { limits: { [name]: 1000 } });
  });
}

test("deep nesting is refused by default, and sooner if asked", () => {
  const files = [document(`<Scene>${"<a>".repeat(3e6)}`), `; FBX 7.4.0 project file\n${"a: {\n".repeat(3e6)}`];
  for (const file of files) {
    assertRefused(file, "LIMIT_EXCEEDED", /more than 1024 .*"nesting"/);
    assertRefused(file, "LIMIT_EXCEEDED", /more than 5 .*"nesting"/, { limits: { nesting: 5 } });
  }
});

test("millions of small items are refused before they fill the JS heap", () => {
  const file = document(`<Scene><Layers>${"<Layer/>".repeat(11e5)}</Layers></Scene>`);
  assertRefused(file, "LIMIT_EXCEEDED", /more than 1000000 meshes, materials and other items/, { megabytes: 1024 });
});

test("a file just at a limit loads, and load() cannot raise one", async (t) => {
  const three = raw3d({ nodes: [{}, {}, {}] });
  assert.equal((await open(t, three, { limits: { nodes: 3, inputBytes: three.length } })).nodes.count, 3);
  await assert.rejects(load(three, { limits: { nodes: 2 } }), { code: "LIMIT_EXCEEDED" });
  const unread = { size: DEFAULTS.inputBytes + 1, arrayBuffer: assert.fail, slice: assert.fail };
  await assert.rejects(load(unread, { limits: { inputBytes: Infinity } }), { code: "LIMIT_EXCEEDED" });
});

test("the manual gives the real defaults", () => {
  const rows = String(readProjectFile("docs/limits.md")).matchAll(/^\| `([a-zA-Z]+)` \| ([\d,]+)/gm);
  assert.deepEqual(Object.fromEntries([...rows].map(([, name, most]) => [name, +most.replaceAll(",", "")])), DEFAULTS);
});

// Its aisles are alike, and scale 10 has 500. Writing all of them would take minutes.
test("a hundredth of the warehouse at scale 10 is within a hundredth of each limit", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "rigreel-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "warehouse.raw3d");
  execFileSync(process.execPath, [join(root, "examples/assets/make-warehouse.mjs"), file, "--scale", "0.1"]);
  const limits = Object.fromEntries(Object.entries(DEFAULTS).map(([name, most]) => [name, most / 100]));
  assert.ok((await open(t, readFileSync(file), { limits })).nodes.count > 1500);
});

test("running out of memory is a RigreelError, and harms no other scene", () => {
  const longName = document(`<Scene><Nodes><Node Name="${"x".repeat(4e7)}"/></Nodes></Scene>`);
  for (const file of [Buffer.alloc(70e6), bigMesh, bigBuffer, longName]) {
    assertRefused(file, "OUT_OF_MEMORY", /not enough memory/);
  }
  assert.equal(loadCapped(characterBytes).clips, 5);
});

test("a bake or a crowd that cannot fit is a RigreelError, and the scene plays on", async (t) => {
  const scene = await open(t, characterBytes);
  const pose = scene.createPose().sample(0, 0.5);
  const expected = pose.worldMatrices.slice();
  const node = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  const refusal = { name: "RigreelError", code: "OUT_OF_MEMORY" };
  assert.throws(() => scene.bake(0, { fps: 1e7 }), refusal);
  assert.throws(() => scene.createCrowd({ node, count: 1e8 }), refusal);
  assert.deepEqual(pose.sample(1, 0).sample(0, 0.5).worldMatrices, expected);
});
