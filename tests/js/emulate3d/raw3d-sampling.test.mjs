import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { load } from "rigreel";
import { item } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";

const { PI, SQRT2, sin, cos } = Math;
const FIRST = { Node: 0 };

/** Gives a function from a time to the pose. */
async function player(t, updates, recording = {}) {
  const pose = (await open(t, raw3d({ nodes: [{}], ...recording, updates }))).createPose();
  return (seconds) => pose.sample(0, seconds);
}
const xAt = (at, ...times) => times.map((seconds) => at(seconds).translations[0]);

test("a track has not begun before its first key, holds its last, and takes a negative time as 0", async (t) => {
  const at = await player(t, [track("X", FIRST, [1, 2, 6], [0, 8, 0]), track("Y", FIRST, [0], [3])], {
    nodes: [{ Location: [5] }],
  });
  assert.deepEqual(xAt(at, 0.999, 1, 1.25, 3, 99), [5, 0, 2, 6, 0]);
  assert.deepEqual([at(-1).translations[1], at(0).reset().translations[1]], [3, 0]);
});

test("a repeated time is a jump, whose last key wins", async (t) => {
  const at = await player(t, [track("X", FIRST, [0, 2, 2, 2, 4], [0, 4, 50, 10, 20])]);
  assert.deepEqual(xAt(at, 1, 2, 3), [2, 10, 15]);
});

test("the last track in the file that has begun decides, even past its end", async (t) => {
  const at = await player(t, [track("X", FIRST, [0, 8], [0, 8]), track("X", FIRST, [2, 3], [20, 30])]);
  assert.deepEqual(xAt(at, 1, 2.5, 7), [1, 25, 30]);
});

test("times keep 64 bits", async (t) => {
  const at = await player(t, [track("X", FIRST, [0.3, 0.1 + 0.2, 1e6, 1e6 + 2 ** -10], [1, 2, 0, 4])]);
  assert.deepEqual(xAt(at, 0.3, 0.1 + 0.2, 1e6 + 2 ** -12), [1, 2, 1]);
});

test("an angle takes the shortest path, however many turns lie between", async (t) => {
  for (const [from, to, middle] of [
    [3, -3, PI],
    [0, 1 + 6 * PI, 0.5],
  ]) {
    const { rotation, euler, eulerOrder } = (await player(t, [track("RY", FIRST, [0, 2], [from, to])]))(1).node(0);
    near([Math.abs(rotation[1] * sin(middle / 2) + rotation[3] * cos(middle / 2))], [1], 1e-6);
    near([euler[0], cos(euler[1]), sin(euler[1]), euler[2]], [0, cos(middle), sin(middle), 0]);
    assert.equal(eulerOrder, "ZXY");
  }
});

test("the mode at that time decides whether a node's transform and materials step; lights always blend", async (t) => {
  const ramp = (channel, target) => track(channel, target, [0, 8], [0, 8]);
  const modes = track("InterpolationMode", FIRST, [2, 4], [1, 2]);
  const updates = [ramp("X", FIRST), ramp("Material", { Node: 0, Name: "U" }), ramp("LightAR", { Light: 0 }), modes];
  const at = await player(t, updates, { lights: [FIRST] });
  const read = (pose) => [pose.translations[0], pose.material(0, 0).uvOffset[0], pose.lights()[0].range];
  assert.deepEqual(
    [1, 3, 5].map((seconds) => read(at(seconds))),
    [
      [1, 1, 1],
      [0, 0, 3],
      [5, 5, 5],
    ],
  );
});

test("dual quaternions blend over the union of key times, with scale kept apart", async (t) => {
  const nodes = [{ InterpolationMode: "DualQuaternion" }];
  const turn = [
    track("X", FIRST, [0, 2], [0, 2]),
    track("RZ", FIRST, [0, 2], [0, PI / 2]),
    track("SX", FIRST, [0, 1, 2], [1, 5, 1]),
  ];
  // The motion is a quarter turn about (1, 1), so half of it takes the origin to (1, 1 - sqrt 2).
  const middle = (await player(t, turn, { nodes }))(1).node(0);
  near(
    [...middle.translation, ...middle.rotation, middle.scale[0]],
    [1, 1 - SQRT2, 0, 0, 0, sin(PI / 8), cos(PI / 8), 5],
  );
  near(middle.euler, [0, 0, PI / 4]);
  near((await player(t, [...turn, track("Z", FIRST, [1], [0])], { nodes }))(1).node(0).translation, [1, 0, 0]);
});

test("Visible hides one node, and Delete all below it until it is undone", async (t) => {
  const updates = [track("Visible", FIRST, [1, 2], ["False", "true"]), track("Delete", FIRST, [3, 4], [1, 0])];
  const at = await player(t, updates, { nodes: [{}, { Parent: 0 }] });
  assert.deepEqual(
    [0, 1, 2, 3, 4].map((seconds) => at(seconds).drawn.join("")),
    ["11", "01", "11", "00", "11"],
  );
  assert.deepEqual([at(3).deleted.join(""), at(3).visible.join("")], ["10", "11"]);
});

test("a parent and its child may swap, and a cycle's last member has no parent", async (t) => {
  const updates = [track("Parent", FIRST, [1], [1]), track("Parent", { Node: 1 }, [2], [-1])];
  const at = await player(t, updates, { nodes: [{ Location: [1] }, { Parent: 0, Location: [10] }] });
  const read = (pose) => [...pose.parents, item(pose.worldMatrices, 0, 16)[12], item(pose.worldMatrices, 1, 16)[12]];
  assert.deepEqual(
    [0, 1, 2].map((seconds) => read(at(seconds))),
    [
      [-1, 0, 1, 11],
      [1, -1, 11, 10],
      [1, -1, 11, 10],
    ],
  );
});

test("every stepped channel of a node sets its field", async (t) => {
  const cases = [
    ["Mesh", "mesh", 0],
    ["Layer", "layer", 0],
    ["InteractionMode", "interactionMode", 2 ** 31 - 1],
    ["H", "highlight", 16777217],
    ["Highlight", "highlight", 2],
    ["Optimized", "optimized", true],
    ["HasBeenOptimized", "optimized", true],
    ["IsBillboard", "billboard", true],
    ["IsDecal", "decal", true],
    ["UserData", "userData", "a b"],
    ["ClientOwner", "clientOwner", "me"],
  ];
  for (const [channel, field, value] of cases) {
    const at = await player(t, [track(channel, FIRST, [1], [value])], {
      meshes: [{ positions: TRIANGLE }],
      layers: [{}],
    });
    assert.deepEqual(at(1).node(0), { ...at(0).node(0), [field]: value });
    assert.notEqual(at(0).node(0)[field], value);
  }
});

test("material tracks change one slot of one node, and Transparency beats Diffuse's alpha", async (t) => {
  const slot = { Node: 0, Index: 1 };
  const updates = [
    track("Material", { ...slot, Name: "Transparency" }, [2], [0.25]),
    track("Material", slot, [0, 4], ["33FF6600", "0x1E05"]),
  ];
  const at = await player(t, updates, { nodes: [{ Materials: 0 }, { Materials: 0 }], materials: [{ B: 1 }] });
  const read = ({ color, opacity }) => [...color, opacity];
  near(read(at(1).material(0, 1)), [1, 0.4, 0, 0.2]);
  near(read(at(4).material(0, 1)), [0, 30 / 255, 5 / 255, 0.75]);
  near([...read(at(4).material(0, 0)), ...read(at(4).material(1, 1))], [0, 0, 1, 1, 0, 0, 1, 1]);
});

test("every other material property blends or switches", async (t) => {
  const numbers = [
    "U",
    "V",
    "ScaleU",
    "ScaleV",
    "Reflectivity",
    "Luminosity",
    "NormalScale",
    "NormalDepth",
    "PointSize",
  ];
  const switches = Object.entries({ Texture: [1, -1], NormalMap: [0, -1], StreamableTexture: [7, -1] });
  const keys = [...numbers.map((Name, i) => [Name, [i, i + 1]]), ...switches];
  const updates = keys.map(([Name, values]) => track("Material", { Node: 0, Name }, [0, 2], values));
  const at = await player(t, updates, { textures: [{}, {}], streams: [{ Index: 7 }] });
  const m = at(1).material(0, 0);
  const blended = [
    ...m.uvOffset,
    ...m.uvScale,
    m.reflectivity,
    m.luminosity,
    m.normalScale,
    m.normalDepth,
    m.pointSize,
  ];
  assert.deepEqual(
    blended,
    numbers.map((_, i) => i + 0.5),
  );
  assert.deepEqual([m.texture, m.normalTexture, m.streamTexture, at(2).material(0, 0).texture], [1, 0, 0, -1]);
});

test("lights, buttons and the scene follow their channels", async (t) => {
  const light = { Light: 4 };
  const ramps = ["LightAR", "LightAC", "LightAL", "LightAQ", "LightSF", "LightSIA", "LightSOA", "ALR", "ALG", "ALB"];
  const switches = {
    LightType: 1,
    LightEnabled: false,
    LightCS: true,
    LightMaterial: "0000FF00",
    UpdateUIVisible: false,
    UIChecked: true,
  };
  const scene = {
    SceneShowDefaultFloor: false,
    SceneAllowTeleportOnDefaultFloor: false,
    SceneUseDefaultLighting: false,
  };
  const updates = [
    ...ramps.map((channel, i) => track(channel, light, [0, 2], [i, i + 1])),
    ...Object.entries({ ...switches, ...scene }).map(([channel, value]) =>
      track(channel, { ...light, UIButton: 2 }, [1], [value]),
    ),
  ];
  const pose = (await player(t, updates, { lights: [{ Index: 4, Node: 0 }], buttons: [{ Index: 2 }] }))(1);
  const [l] = pose.lights();
  const { ambient, ...flags } = pose.environment();
  assert.deepEqual(
    [l.range, ...l.attenuation, l.falloff, l.innerAngle, l.outerAngle, ...ambient],
    ramps.map((_, i) => i + 0.5),
  );
  assert.deepEqual([l.type, l.enabled, l.castsShadows, l.color], ["point", false, true, [0, 1, 0]]);
  assert.deepEqual(flags, { defaultLighting: false, floorVisible: false, floorTeleport: false });
  assert.deepEqual(pose.buttons(), [{ name: "", visible: false, checked: true }]);
});

test("any order of seeks gives identical bits", async () => {
  const NODES = 5;
  const time = fc.nat(40).map((quarters) => quarters / 4);
  const number = fc.integer({ min: -900, max: 900 }).map((hundredths) => hundredths / 100);
  const values = [
    ...["X", "Y", "Z", "RX", "RY", "RZ", "SX", "SZ"].map((channel) => [channel, number]),
    ["Material", number, "Luminosity"],
    ["Parent", fc.integer({ min: -1, max: NODES - 1 })],
    ["InterpolationMode", fc.nat(3)],
    ["Delete", fc.boolean()],
  ];
  const anyTrack = fc.oneof(
    ...values.map(([channel, value, Name]) =>
      fc
        .tuple(fc.nat(NODES - 1), fc.array(fc.tuple(time, value), { minLength: 1, maxLength: 8 }))
        .map(([Node, keys]) => {
          const times = keys.map(([seconds]) => seconds).sort((a, b) => a - b);
          return track(
            channel,
            { Node, Name },
            times,
            keys.map(([, key]) => key),
          );
        }),
    ),
  );
  const seeks = fc.array(fc.oneof(time, fc.double({ min: -1, max: 11, noNaN: true })), {
    minLength: 20,
    maxLength: 20,
  });
  const arrays = ["translations", "rotations", "scales", "worldMatrices", "parents", "drawn", "materialValues"];
  const bitsOf = (pose) => arrays.map((name) => Buffer.from(pose[name].slice().buffer).toString("hex"));
  const nodes = Array.from({ length: NODES }, (_, i) => ({
    Parent: i - 1,
    InterpolationMode: i % 4,
    Location: [i, 1],
  }));
  const property = fc.asyncProperty(
    fc.array(anyTrack, { maxLength: 40, size: "max" }),
    seeks,
    async (updates, times) => {
      const scene = await load(raw3d({ nodes, updates }));
      const seeker = scene.createPose();
      for (const seconds of times)
        assert.deepEqual(bitsOf(seeker.sample(0, seconds)), bitsOf(scene.createPose().sample(0, seconds)));
      scene.dispose();
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 150 });
});
