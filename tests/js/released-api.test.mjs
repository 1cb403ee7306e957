// What release 0.1.0 promised to programs. These tests allow additions, and nothing else.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { load, setWasmSource } from "rigreel";
import { root } from "../../scripts/support/system.mjs";
import { readCsv, readJsonLines, readNpz, workspace } from "./support/cli.mjs";
import { arm, characterBytes, readProjectFile } from "./support/core.mjs";
import { nested } from "./support/demo3d-writer.mjs";
import { runIn } from "./support/installed.mjs";

const CONSUMER = "tests/fixtures/released-api.ts";
const words = (text) => text.split(" ");
const assertHas = (object, names) =>
  assert.deepEqual(
    words(names).filter((name) => !(name in object)),
    [],
  );

test("a consumer of every released export, member, option and code compiles", () => {
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --target es2022 --module nodenext";
  assert.equal(runIn(root, join(root, "node_modules/.bin/tsc"), ...words(flags), CONSUMER), "");
});

test("every released entry point has its exports at run time", async () => {
  assertHas(await import("rigreel"), "RigreelError lightAttenuation listEntries load readEntry setWasmSource");
  assertHas(await import("rigreel/three"), "RigreelLoader configureRenderer createPlayback createRenderer");
  assertHas(await import("rigreel/worker"), "loadInWorker");
  for (const path of ["worker/thread", "rigreel.wasm", "package.json"])
    assert.ok(readFileSync(new URL(import.meta.resolve(`rigreel/${path}`))).length > 0, path);
});

test("scenes, poses and crowds have their released members at run time", async () => {
  const declarations = String(readProjectFile(CONSUMER));
  const scene = await load(characterBytes);
  const node = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  const mesh = scene.meshes[scene.nodes.meshes[node]];
  const objects = {
    Scene: scene,
    Nodes: scene.nodes,
    Mesh: mesh,
    Skin: mesh.skin,
    Material: scene.materials[0],
    Clip: scene.clips[0],
    Pose: scene.createPose(),
    Crowd: scene.createCrowd({ node, count: 1 }),
  };
  for (const [name, object] of Object.entries(objects)) {
    const [body] = declarations.match(new RegExp(`^interface ${name} {[^]*?^}`, "m"));
    assertHas(object, body.match(/(?<=^ {2}(readonly )?)\w+(?=[:(<])/gm).join(" "));
  }
  scene.dispose();
});

test("rigreel.wasm alone reads every released format, however the host supplies it", async (t) => {
  const url = new URL(import.meta.resolve("rigreel/rigreel.wasm"));
  const bytes = readFileSync(url);
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "content-type": "application/wasm", connection: "close" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const files = [
    ["fbx", characterBytes],
    ["fbx", Buffer.from(arm().fbx.ascii())],
    ["raw3d", readProjectFile("examples/assets/warehouse.raw3d")],
    ["demo3d", nested({ C: [{ type: "BoxVisual", N: "Box" }] })],
  ];
  const served = `http://127.0.0.1:${server.address().port}/assets/renamed.wasm`;
  for (const source of [served, url, bytes, Uint8Array.from(bytes).buffer, new WebAssembly.Module(bytes)]) {
    setWasmSource(source);
    for (const [format, file] of files) {
      const scene = await load(file);
      assert.equal(scene.format, format);
      assert.equal(scene.createPose().worldMatrices[15], 1);
      scene.dispose();
    }
  }
  assert.deepEqual(asked, ["/assets/renamed.wasm"]);
});

const FILES = { "a.fbx": characterBytes };
const COLUMNS = "time node x y z qx qy qz qw sx sy sz visible drawn index clip file";

test("the command line takes every released flag", async (t) => {
  const { run, start } = workspace(t, FILES);
  const commands = [
    "--version",
    "--help",
    "info a.fbx",
    "sample --help",
    "sample a.fbx --clip Wave --fps 2 --from 0 --to 1 --nodes *Hand --local --space source --format jsonl -o b -j 1",
    "sample a.fbx --all-clips --times=0,1 --vertices --space gltf --format npz --out c/ --skip-existing --jobs 1 --shard 1/1",
  ];
  for (const command of commands) assert.equal(run(...words(command)).status, 0, command);
  assert.deepEqual([run("info", "missing.fbx").status, run("sample", "--no-such-flag").status], [1, 2]);
  for (const flag of ["--port", "-p"]) {
    const server = start("view", "a.fbx", flag, "0");
    const [said] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    assert.match(String(said), /http:\/\/127\.0\.0\.1:\d+/);
  }
});

test("info --json keeps its keys", (t) => {
  const info = JSON.parse(workspace(t, FILES).output("info", "a.fbx", "--json"));
  assertHas(info, "file format version exporter metersPerUnit axes frameRate textures warnings");
  assertHas(info.nodes[0], "name kind parent mesh");
  assertHas(info.meshes[0], "name topology vertices triangles morphs");
  assertHas(info.skins[0], "mesh joints maxInfluences");
  assertHas(info.materials[0], "name");
  assertHas(info.clips[0], "name start duration keyRange");
});

test("CSV keeps its columns in order, JSON Lines its keys, and NPZ its arrays", (t) => {
  const { output } = workspace(t, FILES);
  const sample = (...flags) => output("sample", "a.fbx", "--times=0", ...flags);
  for (const [flags, columns] of [
    [[], COLUMNS],
    [["--vertices"], "time node x y z vertex index clip file"],
  ]) {
    const header = Object.keys(readCsv(sample(...flags))[0]);
    assert.deepEqual(header.slice(0, words(columns).length), words(columns));
  }
  const row = readJsonLines(sample("--format", "jsonl", "--vertices")).find(({ mesh }) => mesh !== null);
  assertHas(row, `${COLUMNS} deleted parent parentIndex mesh meshIndex userData attributes vertices`);
  const arrays = readNpz(sample("--format", "npz", "--vertices"));
  const types = {
    "<f8": "times",
    "<U": "names clip_names",
    "<i4": "parents indices clips",
    "<f4": "translations rotations scales vertices",
    "|b1": "visible drawn",
    "<i": "vertex_offsets",
  };
  for (const [type, names] of Object.entries(types))
    for (const name of words(names)) assert.ok(arrays[name]?.type.startsWith(type), name);
});
