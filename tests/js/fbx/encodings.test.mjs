import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, line, worldPosition } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { encodeBinary, Fbx, QUAD, record } from "../support/fbx-writer.mjs";

const NAME = '腕 Ärm "1"::х';

function walker(options) {
  const fbx = new Fbx(options);
  const arm = fbx.mesh(NAME, {
    ...QUAD,
    id: -(2n ** 62n) - 1n,
    parent: fbx.node("root", { translation: [0, 2.5, 0] }),
  });
  fbx.clip("walk").animate(arm, "Lcl Translation", { x: line(0, 8), z: -1 });
  return fbx;
}

async function checkWalker(t, file) {
  const scene = await open(t, file);
  assert.deepEqual(scene.nodes.names, ["root", NAME]);
  assert.equal(scene.nodes.ids[1], -(2n ** 62n) - 1n);
  assert.deepEqual([...scene.meshes[0].positions], QUAD.points);
  near(worldPosition(scene.createPose().sample("walk", 0.25), NAME), [2, 2.5, -1]);
  return scene;
}

for (const version of [7100, 7400, 7500, 7700]) {
  for (const options of [{}, { compress: true }, { bigEndian: true }, { bigEndian: true, compress: true }]) {
    test(`binary ${version} ${JSON.stringify(options)}`, async (t) => {
      const scene = await checkWalker(t, walker({ version }).binary(options));
      assert.equal(scene.file.version, `${version} binary`);
    });
  }
  test(`ASCII ${version}`, async (t) => {
    assert.equal((await checkWalker(t, walker({ version }).ascii())).file.version, `${version} ascii`);
  });
}

const ASCII_VARIANTS = {
  "CRLF line ends": (text) => text.replaceAll("\n", "\r\n"),
  "CR line ends": (text) => text.replaceAll("\n", "\r"),
  "a byte order mark": (text) => `\ufeff${text}`,
  "no first comment": (text) => text.slice(text.indexOf("\n")),
  "no last line end": (text) => text.trimEnd(),
  "commas that start lines": (text) => text.replace(/(\d),/g, "$1\n,"),
  "comments inside arrays": (text) => text.replace(/a: (\d+),/g, "a: $1, ; 7, 7 }\n"),
  "wrong array counts": (text) => text.replace(/\*\d+/g, "*999999999999"),
};
for (const [name, change] of Object.entries(ASCII_VARIANTS)) {
  test(`ASCII with ${name}`, (t) => checkWalker(t, change(walker().text())));
}

test("ASCII spells infinity and NaN in many ways", async (t) => {
  const fbx = new Fbx();
  fbx.node("numbers", { user: { a: [7, 7, 7], b: [8, 8, 8], c: [9, 9, 9] } });
  const text = fbx
    .text()
    .replace("7, 7, 7", "inf,-Infinity,1.#INF00")
    .replace("8, 8, 8", "-1.#IND,nan(ind),+NaN")
    .replace("9, 9, 9", "-0,1e2,.5");
  const numbers = Object.values((await open(t, text)).nodes.attributes(0)).flat();
  assert.deepEqual(numbers, [Infinity, -Infinity, Infinity, NaN, NaN, NaN, -0, 100, 0.5]);
});

test("the file's axes, units, frame rate and exporter are reported", async (t) => {
  const creator = "FBX SDK/FBX Plugins version 2020.3";
  const settings = { TimeMode: 14, CustomFrameRate: 12.5 };
  const scene = await open(t, new Fbx({ up: "z", unit: 2.54, creator, application: "3ds Max", settings }));
  assert.deepEqual(scene.file.axes, { right: "+x", up: "+z", front: "-y" });
  near([scene.file.metersPerUnit, scene.file.frameRate], [0.0254, 12.5], 1e-12);
  assert.equal(scene.file.exporter, `3ds Max (${creator})`);
  assert.equal((await open(t, new Fbx({ unit: 100.00001 }))).file.metersPerUnit, 1);
});

test("the header chooses the length of a tick", async (t) => {
  const records = walker({ version: 7700 }).records();
  records[0].children.push(record("FBXHeaderVersion", [1004]), record("OtherFlags", [], [record("TCDefinition", [0])]));
  near((await open(t, encodeBinary(records, { version: 7700 }))).clips[0].duration, 46186158000 / 141120000);
});

test("a newer version loads with a warning", async (t) => {
  assert.deepEqual(codesOf(await checkWalker(t, walker({ version: 7900 }))), ["FBX_VERSION_NEWER"]);
});
