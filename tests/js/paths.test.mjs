import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support/core.mjs";
import { raw3d } from "./support/raw3d-writer.mjs";
import { dice } from "./support/reference.mjs";

const tree = (...nodes) => raw3d({ nodes: nodes.map(([Name, Parent]) => ({ Name, Parent })) });
const warehouse = tree(
  ["Hall", -1],
  ["Aisle1", 0],
  ["Robot", 1],
  ["Wrist", 2],
  ["Gripper", 3],
  ["Aisle2", 0],
  ["Robot", 5],
  ["Wrist", 6],
  ["Gripper", 7],
  ["Load", 5],
  ["Load", 5],
  ["In/Out", 5],
);

test("a path numbers namesake siblings and escapes slashes", async (t) => {
  const { nodes } = await open(t, warehouse);
  assert.deepEqual([0, 8, 9, 10, 11].map(nodes.path), [
    "Hall",
    "Hall/Aisle2/Robot/Wrist/Gripper",
    "Hall/Aisle2/Load#1",
    "Hall/Aisle2/Load#2",
    "Hall/Aisle2/In\\/Out",
  ]);
  assert.throws(() => nodes.path(12), RangeError);
  assert.throws(() => nodes.find(1), { name: "TypeError", message: /pattern/ });
});

test("find() matches names, and paths where the pattern has a slash", async (t) => {
  const { nodes } = await open(t, warehouse);
  const expected = {
    Gripper: [4, 8],
    "Aisle?": [1, 5],
    "In/Out": [11],
    "In/*": [11],
    "Aisle2/*": [6, 9, 10, 11],
    "Aisle2/Load": [9, 10],
    "Aisle2/Load#2": [10],
    "Aisle2/*/Wrist": [7],
    "Aisle2/*/Gripper": [8],
    "Hall/**/Gripper": [4, 8],
    "Aisle1/**": [1, 2, 3, 4],
    "{Aisle1/Robot,Aisle2/Robot/Wrist}": [2, 7],
    "/*": [0],
    "/Aisle1/Robot": [],
    "Aisle3/*": [],
    "/": [],
  };
  for (const [pattern, found] of Object.entries(expected)) assert.deepEqual(nodes.find(pattern), found, pattern);
});

test("a path, or the end of one, works where a name does, and an exact name wins", async (t) => {
  const scene = await open(t, warehouse);
  const { nodes } = scene.bake(null, { nodes: ["Hall/Aisle2/Load#2", "Aisle2/Robot", "In/Out", "Robot"] });
  assert.deepEqual([...nodes], [10, 6, 11, 2]);
  assert.throws(() => scene.bake(null, { nodes: ["Robot/Wrist"] }), /such as "Hall\/Aisle1\/Robot\/Wrist" or/);
  const clash = await open(t, tree(["A", -1], ["B", 0], ["A/B", -1]));
  assert.deepEqual([clash.nodes.indexOf("A/B"), clash.nodes.path(1)], [2, "/A/B"]);
});

test("each path names its node alone, whatever the names", async (t) => {
  const names = ["", "A", "B", "A/B", "/A", "/A/B", "A#1", "A#2", "#1", "A\\", "A\\/B", "*", "**", "[A]", "{A,B}", "/"];
  for (let seed = 1; seed <= 100; seed++) {
    const { below, pick } = dice(seed);
    const given = Array.from({ length: 20 }, (_, i) => [pick(names), below(Math.min(i, 4) + 1) - 1]);
    const { nodes } = await open(t, tree(...given));
    for (let node = 0; node < nodes.count; node++) {
      const path = nodes.path(node);
      assert.deepEqual([nodes.indexOf(path), nodes.find(path)], [node, [node]], `seed ${seed}: ${path}`);
    }
  }
});
