// `rigreel events`, paths in --nodes, and `sample --drawn`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, readCsv, readJsonLines, workspace } from "../support/cli.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";

const mesh = { positions: TRIANGLE, indices: [[0, 1, 2]] };

/** The first load comes twice. In its first stay it rides 3 m along x, is taken by the lift, and rises 4 m. */
const plant = {
  "plant.raw3d": raw3d({
    nodes: [
      { Name: "Belt" },
      { Name: "Load", Parent: 0, Mesh: 0, Visible: false },
      { Name: "Load", Parent: 0, Mesh: 0 },
      { Name: "Lift" },
    ],
    meshes: [mesh, mesh],
    layers: [{ Name: "Packed" }],
    updates: [
      track("Visible", { Node: 1 }, [1.125, 8.5, 9], [1, 0, 1]),
      track("X", { Node: 1 }, [1.125, 4.125, 8.5, 8.5, 10], [0, 3, 3, 0, 0]),
      track("Parent", { Node: 1 }, [4.125], [3]),
      track("Y", { Node: 3 }, [4.125, 8.125], [0, 4]),
      track("UserData", { Node: 1 }, [5], ["=full"]),
      track("Layer", { Node: 2 }, [6], [0]),
      track("Mesh", { Node: 2 }, [7], [1]),
    ],
  }),
};

test("events come at their exact times, with paths and world positions", (t) => {
  const { output } = workspace(t, plant);
  assert.equal(
    String(output("events", "plant.raw3d")).replaceAll(/,[^,]*,plant\.raw3d$/gm, ""),
    `time,type,node,path,parent,value,valueIndex,x,y,z,index,clip,file
1.125,shown,Load,Belt/Load#1,Belt,,-1,0,0,0,1
4.125,parent,Load,Belt/Load#1,Lift,Lift,3,3,0,0,1
5,userData,Load,Belt/Load#1,Lift,'=full,-1,3,0.875,0,1
6,layer,Load,Belt/Load#2,Belt,Packed,0,0,0,0,2
7,mesh,Load,Belt/Load#2,Belt,,1,0,0,0,2
8.5,hidden,Load,Belt/Load#1,Lift,,-1,0,4,0,1
9,shown,Load,Belt/Load#1,Lift,,-1,0,4,0,1
`,
  );
  const rows = readJsonLines(
    output("events", "plant.raw3d", "--nodes=Belt/Load#1", "--from=5", "--to=8.5", "--format=jsonl"),
  );
  assert.deepEqual(
    rows.map(({ time, type, value }) => [time, type, value]),
    [
      [5, "userData", "=full"],
      [8.5, "hidden", null],
    ],
  );
});

test("--lifetimes has a row for each stay, and does not count the way back to the source", (t) => {
  const { output } = workspace(t, plant);
  const stays = (...flags) =>
    readCsv(output("events", "plant.raw3d", "--lifetimes", ...flags)).map((row) =>
      ["index", "from", "to", "duration", "distance", "appeared", "disappeared"].map((key) => row[key]),
    );
  assertClose(stays(), [1, 1.125, 8.5, 7.375, 7, 1, 1, 1, 9, 10, 1, 0, 1, 0]);
  assertClose(stays("--nodes=Belt/*", "--from=2", "--to=6"), [1, 2, 6, 4, 4, 0, 0, 2, 2, 6, 4, 0, 0, 0]);
});

/** In a scene this large, a node is placed by its ancestors alone. */
const BYSTANDERS = 5000;

test("in a large recording, positions follow the hand-overs of a load's ancestors", (t) => {
  const nodes = [
    { Name: "Table", Location: [10, 0, 0], Rotation: [0, 0, Math.PI / 2] },
    { Name: "Lift" },
    { Name: "Pallet", Parent: 1, Location: [1, 0, 0], Scale: [2, 2, 2] },
    { Name: "Box", Parent: 2, Location: [1, 0, 0], Visible: false },
    ...Array(BYSTANDERS).fill({ Name: "Shelf" }),
  ];
  const updates = [
    track("Y", { Node: 1 }, [0, 4], [0, 4]),
    track("Parent", { Node: 2 }, [3], [0]),
    track("Visible", { Node: 3 }, [1, 2, 3.5], [1, 0, 1]),
  ];
  const { output } = workspace(t, { "big.raw3d": raw3d({ nodes, updates }) });
  const numbers = (keys, ...flags) =>
    readCsv(output("events", "big.raw3d", "--nodes=Box", ...flags)).map((row) => keys.map((key) => row[key]));
  assertClose(numbers(["time", "x", "y", "z"]), [1, 3, 1, 0, 2, 3, 2, 0, 3.5, 10, 3, 0]);
  assertClose(numbers(["from", "to", "distance"], "--lifetimes"), [1, 2, 1, 3.5, 4, 0]);
});

test("in a large scene, a scale that is not inherited does not move an event", (t) => {
  const fbx = new Fbx({ unit: 100 });
  const arm = fbx.node("Arm", { scale: [2, 2, 2] });
  const hand = fbx.node("Hand", { parent: arm, translation: [1, 0, 0], properties: { InheritType: 2 } });
  const lamp = fbx.node("Lamp", { parent: hand, translation: [1, 0, 0] });
  for (let i = 0; i < BYSTANDERS; i++) fbx.node("Shelf");
  fbx.clip("Blink").animate(lamp, "Visibility", { times: [0, 0.5], values: [1, 0] });
  const [{ type, x }] = readCsv(workspace(t, { "a.fbx": fbx.binary() }).output("events", "a.fbx"));
  assert.deepEqual([type, x], ["hidden", "3"]);
});

test("many recordings make one table, or a file each", (t) => {
  const { output, list, run } = workspace(t, {
    "in/a.raw3d": plant["plant.raw3d"],
    "in/b.raw3d": plant["plant.raw3d"],
  });
  const files = readCsv(output("events", "in", "--jobs=2")).map(({ file }) => file);
  assert.deepEqual(files, [...Array(7).fill("in/a.raw3d"), ...Array(7).fill("in/b.raw3d")]);
  output("events", "in", "--format=jsonl", "--out=out");
  assert.deepEqual(list("out"), ["a.jsonl", "b.jsonl"]);
  assert.match(run("events", "in", "--fps=3").stderr, /--fps is for the distances of --lifetimes/);
});

test("sample --drawn leaves out the rows in which a node is not drawn", (t) => {
  const { output, run } = workspace(t, plant);
  const args = ["sample", "plant.raw3d", "--nodes=Belt/Load#1", "--times=0,2,8.75,9", "--drawn"];
  const times = (rows) => rows.map(({ time }) => Number(time));
  assert.deepEqual(times(readCsv(output(...args))), [2, 9]);
  assert.deepEqual(times(readJsonLines(output(...args, "--format=jsonl"))), [2, 9]);
  assert.deepEqual(times(readCsv(output(...args, "--vertices"))), [2, 2, 2, 9, 9, 9]);
  assert.equal(run(...args, "--format=npz").status, 2);
});
