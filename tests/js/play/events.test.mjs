import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, open } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";
import { dice } from "../support/reference.mjs";

const told = (scene, events) =>
  events.map(({ time, node, type, value }) => [time, scene.nodes.names[node], type, value].join(" ").trim());

const mesh = { positions: TRIANGLE, indices: [[0, 1, 2]] };
const delivery = raw3d({
  nodes: [{ Name: "Belt" }, { Name: "Robot" }, { Name: "Box", Parent: 0, Mesh: 0 }, { Name: "Label", Parent: 2 }],
  meshes: [mesh, mesh],
  layers: [{ Name: "Loads" }],
  updates: [
    track("Delete", { Node: 2 }, [0, 59.25, 80], [1, 0, 1]),
    track("Parent", { Node: 2 }, [61, 62, 63], [1, 1, -1]),
    track("Mesh", { Node: 2 }, [64], [1]),
    track("Layer", { Node: 2 }, [65], [0]),
    track("UserData", { Node: 2 }, [66], ["packed"]),
    track("Visible", { Node: 3 }, [70], [0]),
    track("X", { Node: 1 }, [0, 100], [0, 1]),
  ],
});

test("every kind of switch is told once, at its key, and a deletion counts for the nodes below", async (t) => {
  const scene = await open(t, delivery);
  assert.deepEqual(told(scene, scene.events(0)), [
    "59.25 Box shown",
    "59.25 Label shown",
    `61 Box parent ${scene.nodes.indexOf("Robot")}`,
    "63 Box parent -1",
    "64 Box mesh 1",
    "65 Box layer 0",
    "66 Box userData packed",
    "70 Label hidden",
    "80 Box hidden",
  ]);
  const some = scene.events(0, { nodes: ["Belt/Box/Label"], from: 59.25, to: 70 });
  assert.deepEqual(told(scene, some), ["59.25 Label shown", "70 Label hidden"]);
  assert.deepEqual(scene.events(scene.inPlace(0)), scene.events(0));
});

test("a trimmed clip has the events of its part, each at a time that shows it", async (t) => {
  const scene = await open(t, delivery);
  for (const from of [59.3, 60.1, 0.1 + 60.2]) {
    const part = scene.trim(scene.trim(0, 0.7, 90), from - 0.7, 63);
    const events = scene.events(part, { from: -5, to: 50 });
    assertNear(
      events.map(({ time }) => time),
      [61 - from, 63 - from],
      1e-9,
    );
    const pose = scene.createPose();
    for (const { time, node, value } of events) assert.equal(pose.sample(part, time).parents[node], value);
  }
});

test("a bound clip takes the visibility of its nodes along, and no other switch", async (t) => {
  const scene = await open(t, raw3d({ nodes: [{ Name: "Label" }, { Name: "Box" }, { Name: "Robot" }] }));
  assert.deepEqual(told(scene, scene.events(scene.bindClip((await open(t, delivery)).clips[0]))), ["70 Label hidden"]);
});

test("wrong arguments are named", async (t) => {
  const scene = await open(t, delivery);
  assert.throws(() => scene.events(0, { from: Number.NaN }), { name: "RangeError", message: /^from/ });
  assert.throws(() => scene.events(0, { from: 2, to: 1 }), { name: "RangeError", message: /^to/ });
  assert.throws(() => scene.events(0, { nodes: "Box" }), { name: "TypeError", message: /^nodes/ });
  assert.throws(() => scene.events(0, { nodes: ["Crate"] }), /"Crate"/);
  assert.throws(() => scene.events(3), /clip/);
});

test("visibility that slides is told where it crosses the threshold, in a bound clip too", async (t) => {
  const fbx = new Fbx();
  fbx.clip("Blink", { stop: 3 }).animate(fbx.node("Lamp"), "Visibility", { times: [0, 1, 2, 3], values: [1, 0, 2, 2] });
  const scene = await open(t, fbx);
  const other = new Fbx();
  other.node("Floor");
  other.node("Lamp");
  const target = await open(t, other);
  for (const [owner, clip] of [
    [scene, 0],
    [target, target.bindClip(scene.clips[0])],
  ]) {
    const events = owner.events(clip);
    const lamp = owner.nodes.indexOf("Lamp");
    assert.deepEqual(
      events.map(({ node, type }) => `${node} ${type}`),
      [`${lamp} hidden`, `${lamp} shown`],
    );
    // A flag is set from 1 - 1e-5.
    assertNear([events[0].time, events[1].time], [1e-5, 1 + (1 - 1e-5) / 2], 1e-7);
  }
});

test("replaying the events of random recordings gives the pose's state at every time", async (t) => {
  for (let seed = 1; seed <= 300; seed++) {
    const { below, some, pick } = dice(seed);
    const count = 2 + below(12);
    const nodes = some(count, () => ({ Parent: below(count + 4) - 4, Visible: below(4) > 0 }));
    const values = {
      Visible: () => below(2),
      Delete: () => below(2),
      Parent: () => below(count + 1) - 1,
      Mesh: () => below(3) - 1,
      Layer: () => below(3) - 1,
    };
    const updates = some(1 + below(30), () => {
      const channel = pick(Object.keys(values));
      const keys = some(pick([1, 2, 3, 5, 20]), () => below(17) / 4).sort((a, b) => a - b);
      return track(channel, { Node: below(count) }, keys, keys.map(values[channel]));
    });
    const scene = await open(t, raw3d({ nodes, meshes: [mesh, mesh], layers: [{}, {}], updates }));
    const from = pick([0, 0, 1.1]);
    const pose = scene.createPose().sample(0, from);
    const copy = () => ({
      drawn: [...pose.drawn],
      parent: [...pose.parents],
      mesh: [...pose.meshes],
      layer: [...pose.layers],
    });
    const state = copy();
    const events = scene.events(0, { from });
    for (let time = Math.ceil(from * 8) / 8; time <= 4.5; time += 0.125) {
      while (events[0]?.time <= time) {
        const { node, type, value = +(type === "shown") } = events.shift();
        const column = state[type] ?? state.drawn;
        assert.notEqual(column[node], value, `seed ${seed}: a ${type} event at ${time} changes nothing`);
        column[node] = value;
      }
      pose.sample(0, time);
      assert.deepEqual(state, copy(), `seed ${seed} at ${time}`);
    }
    assert.deepEqual(events, []);
  }
});
