// `rigreel convert`, and the other commands on what it writes. Three.js's loaders judge the results.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { encode as encodePng } from "fast-png";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { CLI, readCsv, slider, workspace } from "../support/cli.mjs";
import { human, raisedHand, wall } from "../support/cli-figures.mjs";
import { assertNear, line } from "../support/core.mjs";
import { Fbx, KEY } from "../support/fbx-writer.mjs";

const readGlb = (bytes) =>
  new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(new Uint8Array(bytes).buffer, "");
const jsonOf = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
const namesOf = (glb) => (jsonOf(glb).animations ?? []).map(({ name }) => name);

function positionAt(root, clip, name, time) {
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
  mixer.update(time);
  const position = root.getObjectByName(name).getWorldPosition(new Vector3()).toArray();
  mixer.stopAllAction();
  return position;
}

async function playGlb(bytes, clip, name, time) {
  const { scene, animations } = await readGlb(bytes);
  return positionAt(scene, animations[clip], name, time);
}

const PNG = encodePng({ width: 1, height: 1, data: Uint8Array.of(9, 8, 7), channels: 3 });

test("a clip is written whole, in part, in place or compressed", async (t) => {
  const { output } = workspace(t, { "a.fbx": slider(4) });
  const at = (time, ...flags) => playGlb(output("convert", "a.fbx", "--out=-", ...flags), 0, "Slider", time);
  assertNear(await at(0.25), [1, 0, 0], 1e-3);
  assertNear(await at(0.25, "--from=0.5", "--to=9"), [3, 0, 0], 1e-3);
  assertNear(await at(0.25, "--in-place"), [0, 0, 0], 1e-3);
  assertNear(await at(0.25, "--compress", "--tolerance=0.0001"), [1, 0, 0], 1e-4);
});

test("--no-cubic writes lively motion with linear keys, from a glTF input too", (t) => {
  const fbx = new Fbx();
  const times = Array.from({ length: 31 }, (_, frame) => frame / 30);
  const values = times.map((_, frame) => 20 * Math.sin(2 * frame));
  fbx.clip("shake").animate(fbx.node("a"), "Lcl Translation", { x: { times, values, flags: KEY.auto } });
  const { run, read } = workspace(t, { "a.fbx": fbx.binary() });
  run("convert", "a.fbx", "-o", "cubic.glb");
  run("convert", "cubic.glb", "--no-cubic", "-o", "linear.glb");
  const kindOf = (name) => jsonOf(read(name)).animations[0].samplers[0].interpolation;
  assert.deepEqual(["cubic.glb", "linear.glb"].map(kindOf), ["CUBICSPLINE", "LINEAR"]);
});

test("a clip that ends before --from is left out, and an input with no other fails", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const node = fbx.node("Slider");
  fbx.clip("Short").animate(node, "Lcl Translation", { x: line(0, 1) });
  fbx.clip("Long", { stop: 4 }).animate(node, "Lcl Translation", { x: { times: [0, 4], values: [0, 8] } });
  const { run, read } = workspace(t, { "a.fbx": fbx.binary() });
  const some = run("convert", "a.fbx", "--from=2", "--to=3", "-o", "a.glb");
  assert.deepEqual([some.status, namesOf(read("a.glb"))], [0, ["Long"]]);
  assert.match(some.stderr, /left out the clip "Short"/);
  assertNear(await playGlb(read("a.glb"), 0, "Slider", 0.5), [5, 0, 0], 1e-3);
  const none = run("convert", "a.fbx", "--from=5", "--to=6", "-o", "a.glb");
  assert.equal(none.status, 1);
  assert.match(none.stderr, /--from 5 is after the end of the clips "Short", "Long", at 4 s/);
});

test("a folder converts with jobs, goes on past a bad file, and never takes its own outputs for inputs", (t) => {
  const { run, output, list, read, write } = workspace(t, { "in/a.fbx": slider(1), "in/deep/b.fbx": slider(2) });
  for (const out of ["in/out", "in/out"]) output("convert", "in", "-o", out, "--jobs=2");
  assert.deepEqual(list("in/out"), ["a.glb", "deep/b.glb"]);
  for (const jobs of ["1", "2"]) output("convert", "in/deep", "-o", "in/deep", "--jobs", jobs);
  assert.deepEqual(list("in/deep"), ["b.fbx", "b.glb"]);
  assert.deepEqual(read("in/deep/b.glb"), read("in/out/deep/b.glb"));
  output("sample", "in/deep", "-o", "tables");
  assert.deepEqual(list("tables"), ["b.csv", "b.glb.csv"]);

  write("in/out/a.glb", "earlier");
  write("in/c.fbx", "broken");
  const { status, stderr } = run("convert", "in/a.fbx", "in/c.fbx", "-o", "in/out", "--skip-existing");
  assert.deepEqual([status, String(read("in/out/a.glb"))], [1, "earlier"]);
  assert.match(stderr, /^rigreel: error: in\/c\.fbx: /);
});

test("--add binds or retargets, and names each clip after its file", async (t) => {
  const { run, read } = workspace(t, {
    "giant.fbx": human({ unreal: true, size: 2 }),
    "same/raise.fbx": human({ unreal: true, size: 2, raises: true }),
    "other/raise.fbx": human({ raises: true, stillTake: true }),
    "slide.fbx": slider(),
  });
  assert.equal(run("convert", "giant.fbx", "--add", "same/raise.fbx", "other", "-o", "out.glb").status, 0);
  assert.deepEqual(namesOf(read("out.glb")), ["raise", "raise~2"]);
  for (const clip of [0, 1]) assertNear(await playGlb(read("out.glb"), clip, "hand_l", 1), raisedHand(2), 2e-3);

  assert.equal(run("convert", "other", "--onto=giant.fbx", "--motion-only", "-o", "each/").status, 0);
  assertNear(await playGlb(read("each/raise.glb"), 0, "hand_l", 1), raisedHand(2), 2e-3);
  const unfit = run("convert", "giant.fbx", "--add", "slide.fbx", "-o", "out.glb");
  assert.equal(unfit.status, 1);
  assert.match(unfit.stderr, /error: giant\.fbx: slide\.fbx: /);
});

test("a glTF or VRM keeps all else when clips are added, and says what a rewrite loses", async (t) => {
  const { run, output, read, write } = workspace(t, { "figure.fbx": human(), "raise.fbx": human({ raises: true }) });
  output("convert", "figure.fbx", "-o", "plain.gltf");
  const extensions = { VRMC_vrm: { specVersion: "1.0", meta: { name: "Ann" } }, ACME_secret: { kept: true } };
  const json = { ...JSON.parse(read("plain.gltf")), extensions, extensionsUsed: Object.keys(extensions) };
  write("avatar.gltf", JSON.stringify(json));
  assert.equal(run("convert", "avatar.gltf", "--add=raise.fbx", "--in-place", "-o", "out.vrm").status, 0);
  assert.deepEqual([jsonOf(read("out.vrm")).extensions, namesOf(read("out.vrm"))], [extensions, ["raise"]]);
  assertNear(await playGlb(read("out.vrm"), 0, "LeftHand", 1), raisedHand(1), 2e-3);
  assert.match(
    run("convert", "out.vrm", "--compress", "-o", "small.glb").stderr,
    /--compress .* "VRMC_vrm", "ACME_secret"/,
  );
  assert.equal(run("convert", "avatar.gltf", "--add=raise.fbx", "--clip=raise", "-o", "chosen.vrm").status, 0);
  assert.deepEqual([jsonOf(read("chosen.vrm")).extensions, namesOf(read("chosen.vrm"))], [extensions, ["raise"]]);
  run("convert", "out.vrm", "--add=raise.fbx", "--clip=raise~2", "-o", "second.glb");
  assert.deepEqual(namesOf(read("second.glb")), ["raise~2"]);
  assert.match(run("convert", "out.vrm", "--motion-only", "-o", "bare.glb").stderr, /--motion-only .* "VRMC_vrm"/);
  assert.match(run("convert", "out.vrm", "--tolerance=0.1", "-o", "rough.glb").stderr, /--tolerance .* "VRMC_vrm"/);
  assert.match(run("convert", "figure.fbx", "-o", "figure.vrm").stderr, /only a VRM/);
});

test("a glTF that is written anew is told each kind of thing that it lost", (t) => {
  const { run, output, read, write } = workspace(t, { "wall.fbx": wall(), "maps/wall.png": PNG });
  output("convert", "wall.fbx", "-o", "plain.gltf");
  output("convert", "plain.gltf", "--motion-only", "-o", "bare.glb");
  const json = JSON.parse(read("plain.gltf"));
  const { attributes } = json.meshes[0].primitives[0];
  attributes._HEAT = attributes.POSITION;
  json.asset.copyright = "Ann";
  json.scenes.push({ extras: { level: 2 } });
  json.nodes[0].extensions = { KHR_node_visibility: { visible: false } };
  json.extensionsUsed = [...(json.extensionsUsed ?? []), "KHR_node_visibility"];
  write("rich.gltf", JSON.stringify(json));
  const { stdout, stderr } = run("convert", "rich.gltf", "--no-extensions", "--out=-");
  assert.doesNotMatch(JSON.stringify(jsonOf(stdout)), /KHR_node_visibility/);
  for (const loss of [/1 other scene/, /attributes "_HEAT"/, /extras "scenes\.level"/, /copyright notice "Ann"/]) {
    assert.match(stderr, loss);
  }
});

test("a .gltf comes with its buffer and images, which every command finds again", (t) => {
  const { run, output, list, read, write } = workspace(t, { "models/wall.fbx": wall(), "maps/wall.png": PNG });
  assert.match(run("convert", "models/wall.fbx", "-o", "bare.glb").stderr, /FBX_RESOURCE_MISSING/);
  output("convert", "models/wall.fbx", "--images=maps", "-o", "out/my wall.gltf");
  const { images, buffers } = JSON.parse(read("out/my wall.gltf"));
  const [image, buffer] = [images, buffers].map(([{ uri }]) => decodeURIComponent(uri));
  assert.deepEqual(list("out"), [image, buffer, "my wall.gltf"].sort());
  assert.deepEqual(read(`out/${image}`), Buffer.from(PNG));
  const facts = JSON.parse(output("info", "out", "--json"));
  assert.deepEqual([facts.format, facts.textures[0].found], ["gltf", true]);
  assert.equal(readCsv(output("sample", "out", "--vertices")).length, 3);

  write("out/copy.gltf", read("out/my wall.gltf"));
  assert.match(run("convert", "out/copy.gltf", "-o", "out/my wall.gltf").stderr, /is a part of the input/);
});

test("BVH is written, and read with its unit", (t) => {
  const { output, read, run } = workspace(t, { "a.fbx": human({ raises: true }) });
  output("convert", "a.fbx", "--fps=4", "-o", "a.bvh");
  const { skeleton, clip } = new BVHLoader().parse(String(read("a.bvh")));
  assert.equal(clip.tracks[0].times.length, 5);
  const hand = skeleton.bones.find(({ name }) => name === "LeftHand");
  assertNear(positionAt(skeleton.bones[0], clip, hand.name, 1), raisedHand(1), 1e-4);
  const [row] = readCsv(output("sample", "a.bvh", "--unit=3", "--times=1", "--nodes=LeftHand"));
  assertNear([row.x, row.y, row.z].map(Number), raisedHand(3), 1e-4);
  assert.match(run("sample", "a.bvh").stderr, /--unit\) \[BVH_UNIT_GUESSED\]/);
});

test("a wrong conversion gets status 2 before any work", (t) => {
  const { run, list } = workspace(t, { "a.fbx": slider(), "b.glb": "" });
  const cases = [
    ["a.fbx", /give --out/],
    ["--add a.fbx b.glb -o c.glb", /name the character first/],
    ["a.fbx -o c.fbx", /End it in \.glb/],
    ["a.fbx -o c.obj", /would hold GLB/],
    ["a.fbx -o c.glb --fps 30", /--tolerance/],
    ["a.fbx -o c.bvh --compress", /no effect on BVH/],
    ["a.fbx -o c.glb --unit furlong", /--unit needs m, cm/],
    ["b.glb -o b.glb", /never overwritten/],
    ["a.fbx --add b.glb -o b.glb", /never overwritten/],
  ];
  for (const [flags, message] of cases) {
    const { status, stderr } = run("convert", ...flags.split(" "));
    assert.equal(status, 2, flags);
    assert.match(stderr, message);
  }
  assert.deepEqual(list("."), ["a.fbx", "b.glb"]);
});

test("a command that needs no glTF loads no other package", (t) => {
  const { path } = workspace(t, { "a.fbx": human({ raises: true }) });
  const hook = `export const resolve = (name, context, next) => {
    if (!/^(node:|file:|[.])/.test(name)) throw new Error("loaded " + name);
    return next(name, context);
  };`;
  const script = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const guard = script(`import { register } from "node:module"; register(${JSON.stringify(script(hook))});`);
  const run = (...args) =>
    execFileSync(process.execPath, ["--import", guard, CLI, ...args, path("a.fbx")], { stdio: "pipe" });
  for (const command of ["info", "sample", "events"]) run(command);
  run("convert", "-o", path("a.bvh"));
  assert.throws(() => run("convert", "-o", path("a.glb")), /loaded /);
});
