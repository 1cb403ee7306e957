// The command line on what only RAW3D recordings and Demo3D folders have.
import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { assertClose, readCsv, readJsonLines, readNpz, workspace } from "../support/cli.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";

/** At 1 s the box goes onto the cart and gains a corner, and at 2 s the cart is deleted. */
const recording = (more = []) => ({
  "line.raw3d": raw3d({
    nodes: [
      { Name: "Cart", Location: [0, 0, 5], UserData: "cart" },
      { Name: "Box", Mesh: 0, Location: [1, 0, 0] },
    ],
    meshes: [
      { positions: TRIANGLE, indices: [[0, 1, 2]] },
      { positions: [...TRIANGLE, 1, 1, 0], indices: [[0, 1, 2, 1, 3, 2]] },
    ],
    updates: [
      track("Parent", { Node: 1 }, [0, 1], [-1, 0]),
      track("Mesh", { Node: 1 }, [0, 1], [0, 1]),
      track("UserData", { Node: 1 }, [0, 1], ["empty", "full"]),
      track("Delete", { Node: 0 }, [0, 2], [false, true]),
      ...more,
    ],
  }),
});

test("JSON Lines follows parents, meshes, deletion and user data", (t) => {
  const lines = workspace(t, recording()).output("sample", "line.raw3d", "--fps", "1", "--format", "jsonl");
  const facts = ["time", "node", "z", "parent", "meshIndex", "deleted", "drawn", "userData"];
  assert.deepEqual(
    readJsonLines(lines).map((row) => facts.map((name) => row[name])),
    [
      [0, "Cart", -5, null, -1, false, true, "cart"],
      [0, "Box", 0, null, 0, false, true, "empty"],
      [1, "Cart", -5, null, -1, false, true, "cart"],
      [1, "Box", -5, "Cart", 1, false, true, "full"],
      [2, "Cart", -5, null, -1, true, false, "cart"],
      [2, "Box", -5, "Cart", 1, false, false, "full"],
    ],
  );
});

test("a file with no frame rate is sampled at 30 fps, and CSV shows deletion as not drawn", (t) => {
  const rows = readCsv(workspace(t, recording()).output("sample", "line.raw3d", "--nodes", "Box"));
  assert.deepEqual(
    rows.map((row) => row.visible + row.drawn),
    [...Array(60).fill("11"), "10"],
  );
});

test("NPZ makes room for a node's largest mesh", (t) => {
  const flags = ["--times=0,1", "--vertices", "--space", "source", "--format", "npz"];
  const { vertices, vertex_offsets } = readNpz(workspace(t, recording()).output("sample", "line.raw3d", ...flags));
  assert.deepEqual(vertex_offsets.values, [0, 0, 4]);
  assertClose(vertices.values[0].slice(0, 3), [1, 0, 0, 1, 1, 0, 2, 0, 0]);
  assert.deepEqual(vertices.values[0][3], [null, null, null]);
  assertClose(vertices.values[1], [1, 0, 5, 1, 1, 5, 2, 0, 5, 2, 1, 5]);
});

test("warnings go to standard error, and are no failure", (t) => {
  const { run } = workspace(t, recording([track("Wobble", { Node: 0 }, [0], [1])]));
  const { status, stdout, stderr } = run("sample", "line.raw3d", "--times=0");
  assert.deepEqual([status, readCsv(stdout).length], [0, 2]);
  assert.match(stderr, /^rigreel: warning: line\.raw3d: .*Wobble.*\[RAW3D_ANIMATION_CHANNEL_UNSUPPORTED\]\n$/);
});

const MODEL = `<e3d:Model xmlns:e3d="uri://emulate3d.com" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <Resources><LayerLibrary><LayersFile>layers.csv</LayersFile></LayerLibrary></Resources>
  <Visuals>
    <V Name="Scene" Parent="" xsi:type="e3d:SceneVisual"><Id>1</Id></V>
    <V Name="Crate" Parent="1" xsi:type="e3d:BoxVisual"><LR>2|0.5|3|||</LR><Id>2</Id><P><Layer>Stock</Layer></P></V>
  </Visuals>
</e3d:Model>`;

test("a Demo3D folder is one input, read from its own files alone", (t) => {
  const layers = "Name,Visible,Color\nStock,False,#FFFFFF\n";
  const { run, output, list, read, path } = workspace(t, {
    "in/Plant.demo3dx/Model.demo3dx": MODEL,
    "in/Plant.demo3dx/Layers.CSV": layers,
    "in/Plant.demo3dx/parts/unused.fbx": "not an input",
    "in/layers.csv": layers,
  });
  output("sample", "in", "--nodes", "Crate", "--out", "out");
  assert.deepEqual(list("out"), ["Plant.csv"]);
  const rows = readCsv(read("out/Plant.csv")).map(({ time, x, y, z, drawn }) => [time, x, y, z, drawn]);
  assert.deepEqual(rows, [["0", "2", "0.5", "-3", "0"]]);

  rmSync(path("in/Plant.demo3dx/Layers.CSV"));
  symlinkSync(path("in/layers.csv"), path("in/Plant.demo3dx/layers.csv"));
  assert.equal(readCsv(run("sample", "in/Plant.demo3dx", "--nodes", "Crate").stdout)[0].drawn, "1");
});
