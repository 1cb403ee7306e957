// addClips() appends to a file and leaves the rest of it alone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createScene, load } from "rigreel";
import { addClips, loadGltf, toGLB } from "rigreel/gltf";
import { assertValid, distance, jsonOf, oddTimes, play, worstStray } from "../support/gltf.mjs";

const ARM = {
  asset: { version: "2.0", copyright: "someone" },
  extensionsUsed: ["VENDOR_springs"],
  extensions: { VENDOR_springs: { chains: [{ node: 0, view: 0 }] } },
  scene: 0,
  scenes: [{ nodes: [1] }],
  nodes: [
    { name: "hand", translation: [1, 0, 0], mesh: 0, extras: { grip: 3 } },
    { name: "arm", children: [0], matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1] },
  ],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3, min: [0, 0, 0], max: [1, 1, 0] }],
  bufferViews: [{ buffer: 1, byteLength: 36 }],
  buffers: [
    { uri: "data:application/octet-stream;base64,AAAA", byteLength: 3 },
    { uri: "my%20points.bin", byteLength: 36 },
  ],
};
const POINTS = new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);

test("a .gltf keeps its unknown extensions and its order of nodes, and takes its buffers in", async () => {
  const file = new TextEncoder().encode(JSON.stringify(ARM));
  const resolveResource = (path) => (path === "my points.bin" ? POINTS : undefined);
  const scene = await loadGltf(file, { resolveResource });
  const motion = await createScene({
    nodes: [{ name: "arm", translation: [0, 2, 0] }],
    clips: [
      {
        tracks: [
          { node: 0, property: "rotation", times: [0, 1], values: [0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2] },
        ],
      },
    ],
  });
  const clips = [{ clip: scene.bindClip(motion.clips[0]), name: "raise" }];
  const { bytes, warnings } = await addClips(file, scene, { clips, resolveResource });
  await assertValid(bytes);
  const json = jsonOf(bytes);
  for (const key of ["asset", "extensionsUsed", "extensions", "scenes", "meshes"])
    assert.deepEqual(json[key], ARM[key]);
  assert.deepEqual([json.nodes[0], json.animations[0].name, warnings], [ARM.nodes[0], "raise", []]);
  const player = (await play(bytes)).seek(0, 1);
  assert.ok(distance(player.position(0), [0, 3, 0]) < 1e-6);
  assert.deepEqual([...player.objects[0].geometry.attributes.position.array], [0, 0, 0, 1, 0, 0, 0, 1, 0]);
  await assert.rejects(addClips(file, scene, { clips }), { name: "RigreelError", message: /my%20points\.bin/ });
});

test("a compressed GLB keeps its own clips and gains another", async () => {
  const fox = await load(readFileSync(new URL("../../../examples/assets/character.fbx", import.meta.url)));
  const { bytes: file } = await toGLB(fox, { clips: ["Walk"], compress: true });
  const scene = await loadGltf(file);
  const wave = scene.bindClip(fox.findClip("Wave"));
  const { bytes } = await addClips(file, scene, { clips: [wave] });
  await assertValid(bytes);
  assert.deepEqual(jsonOf(bytes).animations[0], jsonOf(file).animations[0]);
  assert.ok((await worstStray(bytes, fox, "Wave", oddTimes(2, 8), { index: 1 })) <= 1e-3);
  await assert.rejects(addClips(Uint8Array.of(1, 2, 3), scene), { code: "UNKNOWN_FORMAT" });
  await assert.rejects(addClips(file.subarray(0, 500), scene), { code: "TRUNCATED" });
});

test("whatever loadGltf() opens takes clips, and a material's motion is said to be left out", async () => {
  const glb = Buffer.from((await toGLB(await createScene({ nodes: [{ name: "abc" }] }))).bytes);
  // Some writers pad the JSON with zeros.
  const file = Buffer.concat([glb, Buffer.alloc(4)]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(file.length - 20, 12);
  assert.equal(jsonOf((await addClips(Uint8Array.from(file).buffer, await loadGltf(file))).bytes).nodes[0].name, "abc");

  const tracks = [{ material: 0, property: "roughness", times: [0, 1], values: [0, 1] }];
  const scene = await createScene({ nodes: [{}], materials: [{}], clips: [{ name: "rust", tracks }] });
  const { warnings } = await addClips(file, scene, { clips: [0] });
  assert.deepEqual(
    warnings.map(({ code, names }) => [code, names]),
    [["GLTF_ANIMATION_DROPPED", ["rust"]]],
  );
});
