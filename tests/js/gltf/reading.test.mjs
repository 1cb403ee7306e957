import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRMeshQuantization } from "@gltf-transform/extensions";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { RigreelError } from "rigreel";
import { fromDocument, loadGltf } from "rigreel/gltf";
import { Matrix4, Vector3 } from "three";
import { assertNear, characterBytes, codesOf, item, readProjectFile, worldPosition } from "../support/core.mjs";
import { corners, cornersInThree, gltfJson, playInThree } from "../support/gltf-reference.mjs";

const fixture = (name) => readProjectFile(`tests/fixtures/gltf/${name}`);
const bytesOf = (file) =>
  ArrayBuffer.isView(file) || file instanceof Blob
    ? file
    : Buffer.from(typeof file === "string" ? file : JSON.stringify(file));
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({ "meshopt.encoder": MeshoptEncoder });
const readSampled = () => io.read(fileURLToPath(new URL("../../fixtures/gltf/sampled.gltf", import.meta.url)));
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

async function open(t, file, options) {
  const scene = await loadGltf(bytesOf(file), options);
  t.after(() => scene.dispose());
  return scene;
}

const refuses = (file, code, message, options) =>
  assert.rejects(loadGltf(bytesOf(file), options), { name: "RigreelError", code, message });

/** At rest, and between, on and past the keys of every clip. */
async function assertPlaysAsThree(scene, glb, { skinned = true } = {}) {
  const { objects, animations, sample } = await playInThree(glb);
  assert.deepEqual(
    scene.clips.map(({ name, duration }) => [name, duration]),
    animations.map(({ name, duration }) => [name, duration]),
  );
  const pose = scene.createPose();
  for (const [clip, seconds] of [
    [],
    ...animations.flatMap((_, index) => [0, 0.13, 0.37, 0.5, 0.71, 0.99, 2].map((time) => [index, time])),
  ]) {
    sample(clip, seconds);
    if (clip !== undefined) pose.sample(clip, seconds);
    for (const [node, id] of scene.nodes.ids.entries()) {
      const place = `${scene.nodes.names[node]} in clip ${clip} at ${seconds}:`;
      assertNear(item(pose.worldMatrices, node, 16), objects[id].matrixWorld.elements, 2e-4, place);
      const mesh = scene.meshes[pose.meshes[node]];
      if (mesh && (skinned || !mesh.skin))
        assertNear(corners(pose, node), cornersInThree(objects[id], objects), 2e-4, place);
    }
  }
}

test("Blender's steps, lines and splines play as in Three.js", async (t) => {
  // Three.js keeps four influences, and this skin has six.
  await assertPlaysAsThree(await open(t, fixture("curves.glb")), fixture("curves.glb"), { skinned: false });
});

test("every set of influences counts", async (t) => {
  const scene = await open(t, fixture("curves.glb"));
  const { objects, sample } = await playInThree(fixture("curves.glb"));
  const clip = scene.clips.findIndex(({ name }) => name === "Bend");
  sample(clip, 0.4);
  const { geometry, skeleton } = objects.find(({ name }) => name === "Stalk").children[0];
  const stalk = (await io.readBinary(fixture("curves.glb")))
    .getRoot()
    .listNodes()
    .find((node) => node.getSkin());
  const numbers = (semantic) =>
    [0, 1].flatMap((set) => stalk.getMesh().listPrimitives()[0].getAttribute(`${semantic}_${set}`).getElement(0, []));
  const wanted = new Vector3();
  for (const [at, joint] of numbers("JOINTS").entries()) {
    const matrix = new Matrix4().multiplyMatrices(skeleton.bones[joint].matrixWorld, skeleton.boneInverses[joint]);
    wanted.addScaledVector(
      new Vector3().fromBufferAttribute(geometry.attributes.position, 0).applyMatrix4(matrix),
      numbers("WEIGHTS")[at],
    );
  }
  const node = scene.nodes.indexOf("Stalk");
  const pose = scene.createPose().sample(clip, 0.4);
  pose.morphWeights(node).fill(0);
  assertNear(item(pose.deform(node).positions, 0, 3), wanted.toArray());
  assert.equal(scene.meshes[scene.nodes.meshes[node]].skin.maxInfluences, 6);
});

test("a skin and morphs deform as in Three.js, from separate files or from a document", async (t) => {
  const asked = [];
  const resolveResource = async (path) => asked.push(path) && fixture(path);
  const scene = await open(t, new Blob([fixture("sampled.gltf")]), { resolveResource });
  assert.deepEqual([asked, codesOf(scene), scene.format], [["sampled.bin", "leaf skin.png"], [], "gltf"]);
  const document = await readSampled();
  const glb = await io.writeBinary(document);
  await assertPlaysAsThree(scene, glb);
  const other = await fromDocument(document);
  t.after(() => other.dispose());
  await assertPlaysAsThree(other, glb);
});

test("a quantised and meshopt-compressed file plays as in Three.js", async (t) => {
  const document = await readSampled();
  for (const primitive of document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives())) {
    for (const [semantic, Type, scale] of [
      ["POSITION", Int16Array, 16000],
      ["WEIGHTS_0", Uint8Array, 255],
      ["TEXCOORD_0", Uint16Array, 65535],
    ]) {
      const accessor = primitive.getAttribute(semantic);
      accessor?.setArray(Type.from(accessor.getArray(), (value) => Math.round(value * scale))).setNormalized(true);
    }
    // Rounding must leave the sum at 1, as the format asks.
    const weights = primitive.getAttribute("WEIGHTS_0")?.getArray() ?? [];
    for (let at = 0; at < weights.length; at += 4)
      weights[at] = 255 - weights[at + 1] - weights[at + 2] - weights[at + 3];
  }
  await MeshoptEncoder.ready;
  document.createExtension(KHRMeshQuantization).setRequired(true);
  document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method: "filter" });
  const glb = await io.writeBinary(document);
  await assertPlaysAsThree(await open(t, glb), glb);
  const ratified = Buffer.from(Buffer.from(glb).toString("latin1").replaceAll("EXT_meshopt", "KHR_meshopt"), "latin1");
  await assertPlaysAsThree(await open(t, ratified), glb);
});

test("materials, images, cameras, lights and extras are as Blender had them", async (t) => {
  const scene = await open(t, fixture("curves.glb"));
  const [bark, leaf] = ["Bark", "Leaf"].map((name) => scene.materials.find((material) => material.name === name));
  // Linear 0.5 and 0.25, sRGB-encoded.
  assertNear(bark.color, [0.735357, 0.537099, 0]);
  assert.deepEqual([bark.roughness, bark.metalness, bark.doubleSided, bark.alphaMode], [0.25, 0, false, "opaque"]);
  assert.deepEqual([leaf.doubleSided, leaf.alphaMode, leaf.alphaCutoff], [true, "mask", 0.75]);
  assert.deepEqual(Buffer.from(scene.textures[leaf.texture].bytes), fixture("leaf skin.png"));
  assert.deepEqual(scene.nodes.attributes(scene.nodes.indexOf("Spinner")), { part: "A-17" });
  assert.deepEqual(
    scene.meshes.flatMap(({ morphs }) => morphs.map(({ name }) => name)),
    ["Lean", "Swell"],
  );
  assert.equal(scene.nodes.kinds[scene.nodes.indexOf("Bone3")], "joint");

  const { objects, sample } = await playInThree(fixture("curves.glb"));
  sample();
  const pose = scene.createPose();
  const [[camera], [light]] = [pose.cameras(), pose.lights()];
  const [theirCamera, theirLight] = ["isCamera", "isLight"].map((kind) => objects.find((object) => object[kind]));
  const facing = (object) => new Vector3(0, 0, -1).transformDirection(object.matrixWorld).toArray();
  assertNear(
    [camera.fieldOfView, camera.near, camera.far, ...camera.direction],
    [(theirCamera.fov * Math.PI) / 180, theirCamera.near, theirCamera.far, ...facing(theirCamera)],
  );
  assertNear(
    [light.outerAngle / 2, light.intensity / theirLight.intensity, ...light.direction],
    [theirLight.angle, 1, ...facing(theirLight)],
  );
  assert.deepEqual([light.type, light.attenuation, scene.conventions.lightUnit], ["spot", [0, 0, 1], "photometric"]);
});

const triangle = (more = () => ({})) =>
  gltfJson((accessor) => ({
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: accessor("VEC3", TRIANGLE) } }] }],
    ...more(accessor),
  }));

test("interleaved vertices are read, wherever the file's bytes begin, and the file is not changed", async (t) => {
  const document = await readSampled();
  const glb = await io.writeBinary(document);
  const shifted = Buffer.concat([Buffer.alloc(1), glb]).subarray(1);
  await assertPlaysAsThree(await open(t, shifted), glb);
  assert.ok(shifted.equals(glb));
});

test("a document that was made in code needs no buffer, keeps tiny transforms, and is left as it was", async (t) => {
  const document = new Document();
  const positions = document.createAccessor().setType("VEC3").setArray(Float32Array.from(TRIANGLE));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute("POSITION", positions));
  document
    .createNode()
    .setMesh(mesh)
    .setTranslation([2 ** -20, 0, 0]);
  const scene = await fromDocument(document);
  t.after(() => scene.dispose());
  assert.deepEqual([[...scene.meshes[0].positions], scene.createPose().translations[0]], [TRIANGLE, 2 ** -20]);
  assert.deepEqual([document.getRoot().listBuffers(), positions.getBuffer()], [[], null]);
});

test("morphs that a primitive names, a joint that is listed twice and a sheared matrix are read", async (t) => {
  const file = triangle(() => ({
    nodes: [{ mesh: 0 }, { name: "leaning", matrix: [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }],
    skins: [{ joints: [1, 1] }],
  }));
  Object.assign(file.meshes[0].primitives[0], { targets: [{ POSITION: 0 }], extras: { targetNames: ["Blink"] } });
  const scene = await open(t, file);
  assert.deepEqual([scene.meshes[0].morphs[0].name, scene.nodes.kinds[1]], ["Blink", "joint"]);
  assert.match(scene.warnings[0].message, /shear.*"leaning"/);
});

test("strips, fans and loops become lists, and unlike primitives become child nodes", async (t) => {
  const file = gltfJson((accessor) => {
    const attributes = { POSITION: accessor("VEC3", [...TRIANGLE, 1, 1, 0]) };
    const colored = { ...attributes, COLOR_0: accessor("VEC3", new Uint8Array(12).fill(128), { normalized: true }) };
    return {
      nodes: [{ name: "all", mesh: 0 }],
      meshes: [
        { primitives: [...[5, 6, 2, 3].map((mode) => ({ attributes, mode })), { attributes: colored, mode: 0 }] },
      ],
    };
  });
  const { meshes, nodes } = await open(t, file);
  assert.deepEqual(
    meshes.map(({ topology, positions, indices }) => [topology, positions.length, indices.join("")]),
    [
      ["triangles", 12, "012132120230"],
      ["lines", 12, "01122330011223"],
      ["points", 12, "0123"],
    ],
  );
  assertNear(meshes[2].colors.subarray(0, 4), [0.736647, 0.736647, 0.736647, 1]);
  assert.deepEqual(
    [[...nodes.ids], [...nodes.parents]],
    [
      [0n, -1n, -2n],
      [-1, 0, 0],
    ],
  );
});

test("nodes that share a mesh keep their own morph weights, and sparse targets and instances are read", async (t) => {
  const file = gltfJson((accessor) => {
    const sparse = {
      count: 1,
      indices: { bufferView: accessor("SCALAR", Uint8Array.of(2)), componentType: 5121 },
      values: { bufferView: accessor("VEC3", [0, 0, 4]) },
    };
    const targets = [{ POSITION: accessor("VEC3", TRIANGLE, { bufferView: undefined, sparse }) }];
    const instances = {
      EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: accessor("VEC3", [0, 0, 10, 0, 0, 20]) } },
    };
    return {
      extensionsUsed: ["EXT_mesh_gpu_instancing"],
      nodes: [{ mesh: 0 }, { mesh: 0, weights: [0.5] }, { mesh: 0 }, { mesh: 0, extensions: instances }],
      meshes: [{ weights: [0.25], primitives: [{ attributes: { POSITION: accessor("VEC3", TRIANGLE) }, targets }] }],
      animations: [
        {
          samplers: [{ input: accessor("SCALAR", [0]), output: accessor("SCALAR", [1]) }],
          channels: [{ sampler: 0, target: { node: 2, path: "weights" } }],
        },
      ],
    };
  });
  const pose = (await open(t, file)).createPose().sample(0, 0);
  assert.deepEqual(
    [0, 1, 2, 4, 5].map((node) => pose.deform(node).positions[8]),
    [1, 2, 4, 11, 21],
  );
  assert.deepEqual([...pose.meshes], [0, 1, 2, -1, 0, 0]);
});

test("pointers animate materials and visibility, which hides all below", async (t) => {
  const hidden = { KHR_node_visibility: { visible: false } };
  const pointers = [
    "/nodes/0/extensions/KHR_node_visibility/visible",
    "/materials/0/pbrMetallicRoughness/baseColorFactor",
    "/materials/0/alphaCutoff",
  ];
  const file = triangle((accessor) => ({
    extensionsUsed: ["KHR_node_visibility", "KHR_animation_pointer"],
    nodes: [{ children: [1], extensions: hidden }, { mesh: 0 }, { mesh: 0 }],
    scenes: [{ nodes: [0] }, { name: "Spare", nodes: [2] }],
    materials: [{}],
    animations: [
      {
        samplers: [
          accessor("SCALAR", Uint8Array.of(0, 1)),
          accessor("VEC4", [1, 1, 1, 1, 0.5, 0, 1, 0.25]),
          accessor("SCALAR", [0, 1]),
        ].map((output) => ({ input: accessor("SCALAR", [0, 1]), output, interpolation: "STEP" })),
        channels: pointers.map((pointer, sampler) => ({
          sampler,
          target: { path: "pointer", extensions: { KHR_animation_pointer: { pointer } } },
        })),
      },
    ],
  }));
  file.meshes[0].primitives[0].material = 0;
  const scene = await open(t, file);
  const pose = scene.createPose();
  assert.deepEqual([...pose.drawn], [0, 0, 0]);
  assert.deepEqual([...pose.sample(0, 1).drawn], [1, 1, 0]);
  assertNear([...pose.material(1, 0).color, pose.material(1, 0).opacity], [0.735357, 0, 1, 0.25]);
  assert.match(scene.warnings.map(({ message }) => message).join(), /other scenes.*"Spare".*rest values.*alphaCutoff/);
});

test("a pointer slides a colour map, and no other map with it", async (t) => {
  const pointer = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset";
  const file = triangle((accessor) => ({
    extensionsUsed: ["KHR_texture_transform", "KHR_animation_pointer"],
    images: [{ uri: "data:image/png;base64,AA==" }],
    textures: [{ source: 0 }],
    materials: [
      {
        normalTexture: { index: 0 },
        pbrMetallicRoughness: {
          baseColorTexture: { index: 0, extensions: { KHR_texture_transform: { scale: [4, 1] } } },
        },
      },
    ],
    animations: [
      {
        samplers: [{ input: accessor("SCALAR", [0, 2]), output: accessor("VEC2", [0, 0, 3, 0]) }],
        channels: [{ sampler: 0, target: { path: "pointer", extensions: { KHR_animation_pointer: { pointer } } } }],
      },
    ],
  }));
  file.meshes[0].primitives[0].material = 0;
  const scene = await open(t, file);
  const { uvOffset, uvScale, texture, normalTexture } = scene.createPose().sample(0, 1).material(0, 0);
  assert.deepEqual([uvOffset, uvScale, scene.warnings], [[1.5, 0], [4, 1], []]);
  assert.deepEqual(
    [texture, normalTexture].map((map) => scene.textures[map].uvTransform),
    [undefined, [1, 0, 0, 1, 0, 0]],
  );
});

test("the default limits are the core's", () => {
  const core = String(readProjectFile("src/base/limits.h"));
  const rows = [...String(readProjectFile("js/gltf/read/budget.ts")).matchAll(/(\w+): \{ most: (\d+)/g)];
  assert.equal(rows.length, 5);
  for (const [, name, most] of rows) assert.match(core, new RegExp(`"${name}", ".*", ${most}\\)`));
});

test("a matrix, even of no size, and a texture's transform are read", async (t) => {
  const placing = { KHR_texture_transform: { offset: [0.5, 0.25], rotation: Math.PI / 2, scale: [2, 3], texCoord: 1 } };
  const scene = await open(t, {
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_texture_transform"],
    nodes: [
      { matrix: [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1], children: [1] },
      { name: "gone", matrix: [...new Array(12).fill(0), 3, 0, 0, 1] },
    ],
    images: [{ uri: "100%.png" }],
    samplers: [{ wrapS: 33071 }],
    textures: [{ source: 0, sampler: 0 }],
    materials: [{ emissiveTexture: { index: 0, extensions: placing } }],
  });
  assertNear(worldPosition(scene.createPose(), "gone"), [1, 6, 0]);
  const [{ path, bytes, wrapU, wrapV, uvSet, uvTransform }] = scene.textures;
  assert.deepEqual(
    [path, bytes, wrapU, wrapV, uvSet, codesOf(scene)],
    ["100%.png", undefined, "clamp", "repeat", "TEXCOORD_1", ["GLTF_RESOURCE_MISSING"]],
  );
  // A quarter turn takes u to -v, and v to u.
  assertNear(uvTransform, [0, -2, 3, 0, 0.5, 0.25]);
});

test("the humanoid tables of VRM 0.x and 1.0 come under 1.0's names", async (t) => {
  const nodes = [{ name: "thumb", children: [] }, { name: "tip" }, { name: "hips", children: [0, 1] }];
  const older = [
    ["hips", 2],
    ["leftThumbProximal", 0],
    ["leftThumbIntermediate", 1],
    ["jaw", -1],
  ].map(([bone, node]) => ({ bone, node }));
  const newer = { hips: { node: 2 }, leftThumbMetacarpal: { node: 0 }, leftThumbProximal: { node: 1 } };
  for (const [name, humanBones] of [
    ["VRM", older],
    ["VRMC_vrm", newer],
  ]) {
    const scene = await open(t, {
      asset: { version: "2.0" },
      nodes,
      extensionsUsed: [name],
      extensions: { [name]: { humanoid: { humanBones } } },
    });
    const named = Object.entries(scene.humanoid).map(([bone, node]) => `${bone} ${scene.nodes.names[node]}`);
    assert.deepEqual(named, ["hips hips", "leftThumbMetacarpal thumb", "leftThumbProximal tip"]);
  }
});

test("Draco and KTX2 get a message that says what to do", async (t) => {
  await refuses(
    triangle(() => ({ extensionsRequired: ["KHR_draco_mesh_compression"] })),
    "GLTF_UNSUPPORTED",
    /Draco: run .*fromDocument/,
  );
  const scene = await open(
    t,
    triangle(() => ({
      extensionsRequired: ["KHR_texture_basisu"],
      images: [{ name: "wall", mimeType: "image/ktx2", uri: "data:image/ktx2;base64,q0tUWA==" }],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
      materials: [{ normalTexture: { index: 0 } }],
    })),
  );
  assert.match(scene.warnings[0].message, /KTX2.*ktxdecompress.*"wall"/);
});

function changed(change) {
  const json = triangle();
  change(json);
  return json;
}

test("a bad file is refused with its cause", async () => {
  const glb = fixture("curves.glb");
  const cases = [
    ["", "EMPTY_FILE", /empty/],
    ["<!doctype html>", "UNKNOWN_FORMAT", /HTML page/],
    [characterBytes, "UNKNOWN_FORMAT", /load\(\)/],
    [gzipSync(glb), "UNKNOWN_FORMAT", /gzipped/],
    [changed((json) => json.meshes[0].primitives.push(null)), "GLTF_INVALID", /primitives\[1\] must be an object/],
    [triangle(() => ({ extensionsUsed: 1 })), "GLTF_INVALID", /extensionsUsed must be an array/],
    [
      triangle((accessor) => ({
        meshes: [
          {
            primitives: [
              {
                attributes: {
                  POSITION: accessor("VEC3", TRIANGLE, {
                    sparse: {
                      count: 1,
                      indices: { bufferView: accessor("SCALAR", Uint8Array.of(3)), componentType: 5121 },
                      values: { bufferView: 0 },
                    },
                  }),
                },
              },
            ],
          },
        ],
      })),
      "GLTF_INVALID",
      /sparse has the index 3/,
    ],
    [{ error: 404 }, "UNKNOWN_FORMAT", /JSON/],
    [glb.subarray(0, 9000), "TRUNCATED", /byte 9000/],
    ['{"asset":', "GLTF_INVALID", /JSON is damaged/],
    [{ asset: { version: "1.0" } }, "GLTF_UNSUPPORTED", /"1\.0"/],
    [triangle(() => ({ extensionsRequired: ["ACME_magic"] })), "GLTF_UNSUPPORTED", /ACME_magic/],
    [fixture("sampled.gltf"), "GLTF_BUFFER_MISSING", /"sampled\.bin"/],
    [changed((json) => json.buffers[0].byteLength++), "TRUNCATED", /36 of 37/],
    [changed((json) => json.bufferViews[0].byteLength++), "GLTF_INVALID", /bufferViews\[0\] runs past/],
    [changed((json) => json.accessors[0].count++), "GLTF_INVALID", /accessors\[0\] runs past/],
    [changed((json) => json.nodes[0].mesh++), "GLTF_INVALID", /nodes\[0\]\.mesh must refer/],
    [triangle(() => ({ nodes: [{ children: [2] }, { children: [2] }, {}] })), "GLTF_INVALID", /two parents/],
    [triangle(() => ({ nodes: [{ children: [1] }, { children: [0] }] })), "GLTF_INVALID", /own ancestor/],
    [triangle(() => ({ nodes: [{ scale: [1, "2", 3] }] })), "GLTF_INVALID", /nodes\[0\]\.scale/],
    [
      triangle((accessor) => ({
        meshes: [
          { primitives: [{ attributes: { POSITION: 0 }, indices: accessor("SCALAR", Uint8Array.of(0, 1, 3)) }] },
        ],
      })),
      "GLTF_INVALID",
      /index 3/,
    ],
    [
      changed((json) => Object.assign(json.accessors[0], { bufferView: undefined, count: 1e9 })),
      "LIMIT_EXCEEDED",
      /2147483648.*inflatedBytes/,
    ],
  ];
  for (const [file, code, message] of cases) await refuses(file, code, message);
});

test("a file with any one value changed is refused as a file, or plays", async () => {
  const text = String(fixture("sampled.gltf"));
  const placesIn = (owner) =>
    Object.keys(owner).flatMap((key) => [
      [owner, key],
      ...(typeof owner[key] === "object" ? placesIn(owner[key]) : []),
    ]);
  const strange = [undefined, null, -1, 0, 1, 0.5, 1e9, "x", [], {}, true];
  let played = 0;
  for (let round = 1; round <= 400; round++) {
    const json = JSON.parse(text);
    const places = placesIn(json);
    const [owner, key] = places[(Math.imul(round, 0x9e3779b1) >>> 8) % places.length];
    owner[key] = strange[round % strange.length];
    const resolveResource = (path) => (path === "sampled.bin" ? fixture(path) : undefined);
    const scene = await loadGltf(bytesOf(json), { resolveResource }).catch((error) =>
      assert.ok(error instanceof RigreelError && error.code !== "INTERNAL", `${key}: ${error.stack}`),
    );
    if (!scene) continue;
    scene.createPose().sample(0, 0.5).bounds();
    scene.dispose();
    played++;
  }
  assert.ok(played > 20 && played < 380, `${played} played`);
});

test("the options of load() apply", async (t) => {
  const glb = fixture("curves.glb");
  for (const name of ["inputBytes", "inflatedBytes", "nodes", "keys", "vertices", "memoryBytes"]) {
    await refuses(glb, "LIMIT_EXCEEDED", new RegExp(`more than 5 .*"${name}"`), { limits: { [name]: 5 } });
  }
  const fractions = [];
  const limits = { inputBytes: glb.length, memoryBytes: 8e6 };
  const bare = await open(t, glb, { limits, motionOnly: true, onProgress: (fraction) => fractions.push(fraction) });
  assert.deepEqual([bare.meshes, bare.textures[0].bytes, fractions[0], fractions.at(-1)], [[], undefined, 0, 1]);

  const controller = new AbortController();
  const hanging = () => new Promise(() => controller.abort());
  await assert.rejects(loadGltf(fixture("sampled.gltf"), { signal: controller.signal, resolveResource: hanging }), {
    name: "AbortError",
  });
  const own = new Error("the host's own");
  await assert.rejects(loadGltf(fixture("sampled.gltf"), { resolveResource: () => Promise.reject(own) }), own);
  await assert.rejects(loadGltf(glb, { span: "all" }), { name: "RangeError", message: /span/ });
  await assert.rejects(loadGltf(glb, { onProgress: 1 }), { name: "TypeError", message: /onProgress/ });
  await assert.rejects(loadGltf("a.glb"), { name: "TypeError", message: /source/ });
});
