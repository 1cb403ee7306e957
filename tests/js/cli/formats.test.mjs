// What `rigreel sample` writes for one input, read back by Python and compared with arithmetic.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertClose, CLI, python, readCsv, readJsonLines, readNpz, slider, workspace } from "../support/cli.mjs";
import { Fbx } from "../support/fbx-writer.mjs";

const TRANSFORM = ["x", "y", "z", "qx", "qy", "qz", "qw", "sx", "sy", "sz"];
const linear = (from, to, seconds = 1) => ({ times: [0, seconds], values: [from, to] });
const columns = (row, names) => names.map((name) => row[name]);

/** In centimetres. "Spin" moves the arm 1 m along x in a second and turns it twice about z; "Lift" raises it. */
function crane() {
  const fbx = new Fbx({ settings: { TimeMode: 11 } });
  const arm = fbx.node("Arm", { scale: [2, 2, 2] });
  const tip = fbx.mesh("Tip", {
    parent: arm,
    translation: [50, 0, 0],
    points: [0, 0, 0, 25, 0, 0, 0, 0, 25],
    polygons: [[0, 1, 2]],
    user: { Load: 3, Owner: "dock" },
  });
  fbx
    .clip("Spin")
    .animate(arm, "Lcl Translation", { x: linear(0, 100) })
    .animate(arm, "Lcl Rotation", { z: linear(0, 720) })
    .animate(tip, "Load", linear(0, 8));
  fbx.clip("Lift", { stop: 0.5 }).animate(arm, "Lcl Translation", { y: linear(0, 100, 0.5) });
  return { "crane.fbx": fbx.binary() };
}

/** The quaternion goes on through w < 0, where the matrix alone would let it jump. */
function spinAt(time, node) {
  const angle = 4 * Math.PI * time;
  const reach = node === "Tip" ? 1 : 0;
  const rotation = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  return [time + reach * Math.cos(angle), reach * Math.sin(angle), 0, ...rotation, 2, 2, 2];
}

const spinRows = Array.from({ length: 25 }, (_, frame) => ["Arm", "Tip"].map((node) => [frame / 24, node])).flat();

test("CSV has world transforms of the first clip at the file's frame rate", (t) => {
  const csv = workspace(t, crane()).output("sample", "crane.fbx");
  assert.equal(String(csv).split("\n")[0], "time,node,x,y,z,qx,qy,qz,qw,sx,sy,sz,visible,drawn,index,clip,file");
  const rows = readCsv(csv);
  assert.deepEqual(
    rows.map((row) => [Number(row.time), row.node]),
    spinRows,
  );
  for (const row of rows) assertClose(columns(row, TRANSFORM), spinAt(Number(row.time), row.node), row.time);
  assert.deepEqual(columns(rows[1], ["visible", "drawn", "index", "clip", "file"]), [
    "1",
    "1",
    "1",
    "Spin",
    "crane.fbx",
  ]);
});

test("JSON Lines adds the parent, the mesh and animated attributes", (t) => {
  const rows = readJsonLines(workspace(t, crane()).output("sample", "crane.fbx", "--format", "jsonl"));
  assert.deepEqual(
    rows.map((row) => [row.time, row.node]),
    spinRows,
  );
  for (const row of rows) assertClose(columns(row, TRANSFORM), spinAt(row.time, row.node));
  const facts = ["parent", "parentIndex", "mesh", "meshIndex", "visible", "deleted", "userData", "attributes"];
  assert.deepEqual(columns(rows[24], facts), [null, -1, null, -1, true, false, null, {}]);
  assert.deepEqual(columns(rows[25], facts), ["Arm", 0, "Tip", 0, true, false, null, { Load: 4, Owner: "dock" }]);
});

test("NPZ holds frames by nodes arrays, with signs kept from chunk to chunk", (t) => {
  const { output, read } = workspace(t, crane());
  output("sample", "crane.fbx", "--fps", "5000", "--out", "crane.npz");
  const { times, names, parents, translations, rotations, scales, visible } = readNpz(read("crane.npz"));
  assert.deepEqual(
    times.values,
    Array.from({ length: 5001 }, (_, frame) => frame / 5000),
  );
  assert.deepEqual(
    [names.values, parents.values],
    [
      ["Arm", "Tip"],
      [-1, 0],
    ],
  );
  assert.deepEqual([rotations.type, rotations.shape], ["<f4", [5001, 2, 4]]);
  assert.deepEqual([visible.type, visible.values[5000]], ["|b1", [true, true]]);
  for (const [frame, time] of times.values.entries()) {
    for (const [node, name] of names.values.entries()) {
      const transform = [translations, rotations, scales].map(({ values }) => values[frame][node]);
      assertClose(transform, spinAt(time, name), `frame ${frame}`);
    }
  }
});

test("an NPZ too large for one pass has the same content", (t) => {
  const npz = workspace(t, crane()).output("sample", "crane.fbx", "--fps", "120000", "--format", "npz");
  const rows = python(
    `import numpy
arrays = numpy.load(io.BytesIO(data))
reply(numpy.concatenate([arrays[name] for name in ("translations", "rotations", "scales")], 2)[::5000].tolist())`,
    npz,
  );
  assertClose(
    rows,
    spinRows.map(([time, node]) => spinAt(time, node)),
  );
});

test("NPZ is the same on a Node that has no zlib.crc32", (t) => {
  const { output, path } = workspace(t, crane());
  const args = ["sample", path("crane.fbx"), "--format", "npz"];
  const preload = "data:text/javascript,import zlib from 'node:zlib'; delete zlib.crc32";
  assert.deepEqual(execFileSync(process.execPath, ["--import", preload, CLI, ...args]), output(...args));
});

test("--local and --space source give the file's own numbers", (t) => {
  const { output } = workspace(t, crane());
  const sample = (...flags) => readCsv(output("sample", "crane.fbx", "--times=0.125", "--local", ...flags));
  const [arm, tip] = sample("--space", "source");
  assertClose(columns(arm, TRANSFORM), [12.5, 0, 0, 0, 0, Math.SQRT1_2, Math.SQRT1_2, 2, 2, 2]);
  assertClose(columns(tip, TRANSFORM), [50, 0, 0, 0, 0, 0, 1, 1, 1, 1]);
  assertClose(sample()[1].x, 0.5);
});

test("frames start at --from, never drift and end at --to", (t) => {
  const { output } = workspace(t, { "a.fbx": slider() });
  const times = (...flags) => readCsv(output("sample", "a.fbx", ...flags)).map((row) => Number(row.time));
  assert.deepEqual(times("--fps", "4", "--from", "0.125"), [0.125, 0.375, 0.625, 0.875, 1]);
  assert.deepEqual(times("--fps", "10", "--from", "0.1", "--to", "0.3"), [0.1, 0.2, 0.3]);
  assert.deepEqual(times("--fps", "1", "--from", "-1", "--to", "2"), [-1, 0, 1, 2]);
  assert.deepEqual(times("--from", "0.5", "--to", "0.5"), [0.5]);
  assert.deepEqual(times("--fps", "0.0001"), [0, 1]);
  assert.deepEqual(times("--times=-1,0.75,0.25,0.25"), [-1, 0.75, 0.25, 0.25]);
});

test("clips are chosen by name or position, or all together", (t) => {
  const { output } = workspace(t, crane());
  const sample = (...flags) => output("sample", "crane.fbx", "--fps", "2", "--nodes", "Arm", ...flags);
  const heights = (csv) => readCsv(csv).map((row) => `${row.clip} ${row.time} ${row.y}`);
  assert.deepEqual(heights(sample("--clip", "Lift")), ["Lift 0 0", "Lift 0.5 1"]);
  assert.deepEqual(heights(sample("--clip", "1")), ["Lift 0 0", "Lift 0.5 1"]);
  assert.deepEqual(heights(sample("--all-clips")), ["Spin 0 0", "Spin 0.5 0", "Spin 1 0", "Lift 0 0", "Lift 0.5 1"]);
  const { clip_names, clips, times } = readNpz(sample("--all-clips", "--format", "npz"));
  assert.deepEqual(clip_names.values, ["Spin", "Lift"]);
  assert.deepEqual(clips.values, [0, 0, 0, 1, 1]);
  assert.deepEqual(times.values, [0, 0.5, 1, 0, 0.5]);
});

test("--vertices gives world positions in every format", (t) => {
  const { output } = workspace(t, crane());
  const sample = (format) => output("sample", "crane.fbx", "--vertices", "--times=0,0.125", "--format", format);
  // A quarter turn takes the tip from (1, 0, 0) to (0.125, 1, 0), and its 25 cm edges are doubled.
  const expected = [
    [1, 0, 0, 1.5, 0, 0, 1, 0, 0.5],
    [0.125, 1, 0, 0.125, 1.5, 0, 0.125, 1, 0.5],
  ];
  const rows = readCsv(sample("csv"));
  assertClose(
    rows.map((row) => columns(row, ["x", "y", "z"])),
    expected,
  );
  assert.deepEqual(columns(rows[5], ["time", "node", "vertex", "index"]), ["0.125", "Tip", "2", "1"]);
  assertClose(
    readJsonLines(sample("jsonl")).map((row) => row.vertices ?? []),
    expected,
  );
  const { vertices, vertex_offsets } = readNpz(sample("npz"));
  assert.deepEqual(
    [vertices.shape, vertex_offsets.values],
    [
      [2, 3, 3],
      [0, 0, 3],
    ],
  );
  assertClose(vertices.values, expected);
});

test("a scene with no clip gives its rest pose as one frame", (t) => {
  const fbx = new Fbx({ unit: 100 });
  const base = fbx.node("Base", { translation: [1, 2, 3], rotation: [0, 90, 0] });
  fbx.node("Mirror", { parent: base, translation: [1, 0, 0], scale: [-2, 3, 4] });
  fbx.node("Flat", { rotation: [160, 0, 0], scale: [1, 0, 1], properties: { Visibility: 0 } });
  const rows = readCsv(workspace(t, { "still.fbx": fbx.binary() }).output("sample", "still.fbx"));
  const row = (name) =>
    columns(
      rows.find(({ node }) => node === name),
      ["time", ...TRANSFORM, "visible"],
    );
  const half = (80 * Math.PI) / 180;
  assert.equal(rows.length, 3);
  assertClose(row("Mirror"), [0, 1, 2, 2, 0, Math.SQRT1_2, 0, Math.SQRT1_2, -2, 3, 4, 1]);
  assertClose(row("Flat"), [0, 0, 0, 0, Math.sin(half), 0, 0, Math.cos(half), 1, 0, 1, 0]);
});

function named(names) {
  const fbx = new Fbx();
  for (const name of names) fbx.node(name);
  return { "names.fbx": fbx.binary() };
}

test("--nodes takes shell patterns and whole names", (t) => {
  const { output } = workspace(t, named(["rig:LeftHand", "rig:RightHand", "Box [2]", "Box 2", "Box 3", "a*b", "aab"]));
  const chosen = (...patterns) =>
    String(output("sample", "names.fbx", ...patterns.flatMap((pattern) => ["--nodes", pattern])))
      .split("\n")
      .slice(1, -1)
      .map((line) => line.split(",")[1]);
  assert.deepEqual(chosen("*Hand"), ["rig:LeftHand", "rig:RightHand"]);
  assert.deepEqual(chosen("aab", "Box ?", "Box 2"), ["Box 2", "Box 3", "aab"]);
  assert.deepEqual(chosen("Box [2]"), ["Box [2]"]);
  assert.deepEqual(chosen("Box [!0-2]", "{*Left*,?\\*?}"), ["rig:LeftHand", "Box 3", "a*b"]);
});

test("names stay text in every format", (t) => {
  const plain = ["a,b", 'say "hi"', "two\nlines\r\n", "twin", "twin", "骨😀", "\x1b[2J\u009b\u202e", "a=b"];
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "'=1"];
  const { output } = workspace(t, named([...plain, ...formulas]));
  const sample = (format) => output("sample", "names.fbx", "--format", format);
  assert.deepEqual(
    readCsv(sample("csv")).map((row) => [row.node, row.index]),
    [...plain, ...formulas.map((name) => `'${name}`)].map((name, index) => [name, `${index}`]),
  );
  const lines = sample("jsonl");
  assert.deepEqual(
    readJsonLines(lines).map((row) => row.node),
    [...plain, ...formulas],
  );
  assert.doesNotMatch(String(lines).replaceAll("\n", ""), /[\p{Cc}\p{Bidi_Control}]/u);
  assert.deepEqual(readNpz(sample("npz")).names.values, [...plain, ...formulas]);
});

test("numbers are as short as NumPy prints them, and read back as the same float32", (t) => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const values = Float32Array.from([
    ...[0.1, -1, 100, 1e-6, 1e-7, 123456.79, 16777216, 1e21, 1e-40, 0.3],
    ...Array.from({ length: 254 }, (_, i) => 2 ** (i - 126)),
    ...Array.from({ length: 3000 }, (_, i) => (random() - 0.5) * 10 ** (i % 2 ? 2 : 50 * random() - 35)),
  ]);
  const fbx = new Fbx();
  for (let i = 0; i < values.length; i += 3) fbx.node("n", { translation: [...values.subarray(i, i + 3)] });
  const csv = workspace(t, { "n.fbx": fbx.binary() }).run("sample", "n.fbx", "--local", "--space", "source").stdout;
  const printed = readCsv(csv).flatMap((row) => columns(row, ["x", "y", "z"]));
  const shortest = python("import numpy\nreply([str(x) for x in numpy.frombuffer(data, '<f4')])", values);
  assert.deepEqual(
    printed,
    shortest.map((text) => String(Number(text))),
  );
  assert.deepEqual(Float32Array.from(printed, Number), values);
});
