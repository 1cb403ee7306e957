// `rigreel info`, help, and what a wrong command line is told.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CLI, python, slider, workspace } from "../support/cli.mjs";
import { Fbx } from "../support/fbx-writer.mjs";

const HOSTILE = "red\x1b[31m\u202e\n";
const ESCAPED = "red\\u001b[31m\\u202e\\n";

function figure() {
  const fbx = new Fbx({ up: "z", unit: 2.54 });
  const hips = fbx.joint("mixamorig:Hips");
  const materials = [fbx.material("Skin", {}, { maps: { DiffuseColor: fbx.texture("maps\\skin.png") } })];
  const body = fbx.mesh("Body", { points: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], polygons: [[0, 1, 2, 3]], materials });
  fbx.skin(body, [{ bone: hips, points: [0, 1, 2, 3] }]);
  fbx.clip("Armature|Walk", { stop: 2 }).animate(hips, "Lcl Translation", { x: { times: [0, 2], values: [0, 1] } });
  return { "figure.fbx": fbx.binary() };
}

test("info says what a file holds, as text and as JSON", (t) => {
  const { output, write } = workspace(t, figure());
  const text = String(output("info", "figure.fbx"));
  const lines = [
    /Format +FBX 7400 binary/,
    /Units +0\.0254 m \(inches\)/,
    /up \+z/,
    /Nodes +2\n +mixamorig:Hips \(joint\)/,
    /Body: 4 vertices, 2 triangles/,
    /Body: 1 joint, up to 1 influence a vertex/,
    /Armature\|Walk: 2 s/,
    /Warnings +1\n.*skin\.png.*FBX_RESOURCE_MISSING/,
  ];
  for (const line of lines) assert.match(text, line);

  write("Textures/SKIN.PNG", "an image");
  const facts = JSON.parse(output("info", "figure.fbx", "--json"));
  assert.deepEqual([facts.format, facts.metersPerUnit, facts.frameRate], ["fbx", 0.0254, 30]);
  assert.deepEqual(facts.nodes[1], { name: "Body", kind: "mesh", parent: -1, mesh: 0 });
  assert.deepEqual(facts.skins, [{ mesh: 0, joints: 1, maxInfluences: 1 }]);
  assert.deepEqual(facts.clips, [{ name: "Armature|Walk", start: 0, duration: 2, keyRange: [0, 2] }]);
  assert.deepEqual([facts.textures[0].found, facts.warnings], [true, []]);
});

test("info reports a bad file and goes on", (t) => {
  const { status, stdout, stderr } = workspace(t, { "a.fbx": "", "b.fbx": slider() }).run("info", ".", "--json");
  assert.deepEqual([status, JSON.parse(stdout).file], [1, "b.fbx"]);
  assert.match(stderr, /^rigreel: error: a\.fbx: .*\[EMPTY_FILE\]\n$/);
});

test("a wrong command line gets status 2 and a message, before any work", (t) => {
  const { run } = workspace(t, { "a.fbx": slider() });
  const sample = (flags) => `sample a.fbx ${flags}`;
  const cases = [
    ["smaple a.fbx", /unknown command "smaple"\. Near matches: "sample"\./],
    ["sample", /name at least one file/],
    ["info a.fbx --jsno", /Near matches: "--json"/],
    ["view --port 70000", /--port needs 0 to 65535/],
    [sample("--fsp 3"), /unknown flag "--fsp"\. Near matches: "--fps"/],
    [sample("--node=Hips"), /Near matches: "--nodes"/],
    [sample("--clip --local"), /--clip needs a value/],
    [sample("--local=no"), /--local takes no value/],
    [sample("--fps 0"), /--fps needs a number above 0/],
    [sample("--times=1,,2"), /--times needs seconds/],
    [sample("--times=1 --fps 2"), /--times and --fps cannot be used together/],
    [sample("--from 2 --to 1"), /--to 1 is before --from 2/],
    [sample("--format npy"), /Choose from csv, jsonl, npz/],
    [sample("--format npz --out a.csv"), /--out ends in \.csv/],
    [sample("--shard 0/2"), /K from 1 to N/],
    [sample("--jobs 1.5"), /--jobs needs a whole number/],
    [sample("--skip-existing"), /needs --out/],
  ];
  for (const [command, message] of cases) {
    const { status, stdout, stderr } = run(...command.split(" "));
    assert.deepEqual([status, stdout.length], [2, 0], command);
    assert.match(stderr, message);
  }
});

test("what a file lacks gets status 1, and the near matches", (t) => {
  const { run } = workspace(t, { ...figure(), "empty/notes.txt": "" });
  const cases = [
    ["figure.fbx --clip wlak", /no clip is named "wlak"\. Near matches: "Armature\|Walk"\./],
    ["figure.fbx --clip Swim", /Choose from "Armature\|Walk"\./],
    ["figure.fbx --nodes Body --nodes hips", /no node matches "hips"\. Near matches: "mixamorig:Hips"\./],
    ["figure.fbx --from 3", /after the end of the clip .* at 2 s/],
    ["empty", /empty: holds no \.fbx/],
  ];
  for (const [flags, message] of cases) {
    const { status, stdout, stderr } = run("sample", ...flags.split(" "));
    assert.deepEqual([status, stdout.length], [1, 0], flags);
    assert.match(stderr, message);
  }
});

/** All that a terminal is sent, through a real pseudo-terminal. */
const onTerminal = (...args) =>
  python(
    `import os, pty
seen = []
child, terminal = pty.fork()
if child == 0: os.execv(json.loads(data)[0], json.loads(data))
try:
    while piece := os.read(terminal, 65536): seen.append(piece)
except OSError: pass
reply(b"".join(seen).decode())`,
    JSON.stringify([process.execPath, CLI, ...args]),
  );

test("names cannot drive a terminal", (t) => {
  const { path } = workspace(t, { "a.fbx": slider(1, HOSTILE), [`${HOSTILE}.fbx`]: "broken" });
  const file = path("a.fbx");
  const commands = [
    ["info", file],
    ["info", file, "--json"],
    ["info", path(`${HOSTILE}.fbx`)],
    ["sample", file],
    ["sample", file, "--format", "jsonl"],
    ["sample", file, "--nodes", "red"],
  ];
  for (const args of commands) {
    const shown = onTerminal(...args);
    assert.ok(shown.includes(ESCAPED), shown);
    assert.doesNotMatch(shown.replaceAll("\r\n", ""), /[\p{Cc}\p{Bidi_Control}]/u);
  }
  assert.match(onTerminal("sample", file, "--format", "npz"), /NPZ is binary/);
});

test("a terminal sees progress, which is wiped at the end", (t) => {
  const { path } = workspace(t, { "a.fbx": slider() });
  const shown = onTerminal("sample", path("a.fbx"), "--fps", "1000", "--out", path("a.csv"));
  assert.match(shown, /\d+% .*a\.fbx/);
  assert.ok(shown.endsWith("\r\x1b[K"));
});

test("--version and --help, whose flags are those of the manual", (t) => {
  const { output } = workspace(t);
  const project = (name) => readFileSync(new URL(`../../../${name}`, import.meta.url), "utf8");
  assert.equal(String(output("--version")), `${JSON.parse(project("package.json")).version}\n`);
  const manual = ["command-line", "sampling", "events", "converting"].map((page) => project(`docs/${page}.md`)).join();
  for (const args of [
    [],
    ["-h"],
    ["help", "view"],
    ["info", "--help"],
    ["sample", "a.fbx", "--help"],
    ["events", "-h"],
    ["convert", "-h"],
  ]) {
    const help = String(output(...args));
    assert.match(help, /Examples:\n {2}rigreel /);
    for (const flag of help.match(/--[a-z-]+/g)) assert.ok(manual.includes(flag), flag);
  }
});

test("sample says when its defaults miss the motion, and the flags that it gives find it", (t) => {
  const fbx = new Fbx({ unit: 100 });
  fbx.clip("Take 001");
  fbx.clip("Late", { stop: 1 }).animate(fbx.node("n"), "Lcl Translation", { x: { times: [2, 3], values: [0, 5] } });
  fbx.mesh("m", { points: [0, 0, 0], polygons: [[0]] });
  const { run, output } = workspace(t, { "a.fbx": fbx.binary() });
  assert.match(run("sample", "a.fbx").stderr, /took the clip "Late" and passed over "Take 001"/);
  assert.match(run("sample", "a.fbx", "--clip=Late").stderr, /outside its declared span\. Use --span keys\./);
  assert.match(String(output("sample", "a.fbx", "--span=keys")), /^1,n,5,/m);
  assert.match(
    String(output("info", "a.fbx")),
    /Take 001: 1 s, no motion\n +Late: 1 s, keys from 2 to 3 s \(default\)/,
  );
  assert.equal(JSON.parse(output("info", "a.fbx", "--json")).defaultClip, 1);
  assert.match(run("sample", "a.fbx", "--vertices", "--nodes=n").stderr, /no mesh on the chosen nodes/);
  assert.match(run("sample", "a.fbx", "--out=a.json").stderr, /would hold CSV/);
});

test("an input with the longest name that a folder can hold is written", (t) => {
  const stem = "箱".repeat(83);
  const { output, list } = workspace(t, { [`${stem}.fbx`]: slider() });
  output("sample", `${stem}.fbx`, "--out", "out/");
  assert.deepEqual(list("out"), [`${stem}.csv`]);
});
