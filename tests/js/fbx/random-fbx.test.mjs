// Seeded random FBX hierarchies, played in any order, against a plain evaluator of the format's rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, item, open } from "../support/core.mjs";
import { Fbx, KEY } from "../support/fbx-writer.mjs";
import { compose, dice, IDENTITY, multiply, quaternion, times } from "../support/reference.mjs";

const ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"];
const LOCALS = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"];
const PIVOTS = ["PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"];
const ORIGIN = [0, 0, 0];

function invent({ real, below, some, pick }) {
  const value = (name) => (name === "Lcl Scaling" ? 1 + real(0.4) : real(name.endsWith("Rotation") ? 400 : 2));
  const curve = (name) => {
    const keyTimes = [...new Set(some(1 + below(5), () => below(9) / 4))].sort((a, b) => a - b);
    const kinds = pick([[KEY.linear], [KEY.linear, KEY.user], [KEY.linear, KEY.user, KEY.step, KEY.stepNext]]);
    const keys = keyTimes.map(() => ({ flags: pick(kinds), data: [real(1), real(1)] }));
    return { times: keyTimes, values: keys.map(() => value(name)), keys, after: pick([{}, {}, {}, { type: "R" }]) };
  };
  const nodes = some(1 + below(9), (i) => {
    const names = [...LOCALS, ...PIVOTS.filter(() => below(5) === 0)];
    const vectors = Object.fromEntries(names.map((name) => [name, some(3, () => value(name))]));
    const properties = { ...vectors, RotationOrder: below(6), InheritType: below(3) };
    return { parent: below(i + 1) - 1, kind: pick(["node", "node", "light", "camera"]), properties };
  });
  const layer = (share) =>
    nodes.map(() => {
      const names = [...LOCALS.filter(() => below(share) === 0), ...PIVOTS.filter(() => below(20 * share) === 0)];
      return Object.fromEntries(names.map((name) => [name, some(3, () => (below(3) ? curve(name) : value(name)))]));
    });
  const axes = pick(["012", "021", "102", "120", "201", "210"]);
  return {
    nodes,
    clips: some(2, () => [layer(3), layer(12)]),
    axes: some(3, (i) => [+axes[i], pick([1, -1])]),
    unit: pick([100, 50]),
  };
}

function write({ nodes, clips, axes, unit }) {
  const settings = ["CoordAxis", "UpAxis", "FrontAxis"].flatMap((name, i) => [
    [name, axes[i][0]],
    [`${name}Sign`, axes[i][1]],
  ]);
  const fbx = new Fbx({ unit, settings: Object.fromEntries(settings) });
  const objects = [];
  nodes.forEach(({ parent, kind, properties }, i) => {
    const options = { parent: objects[parent], properties };
    objects.push(kind === "node" ? fbx.node(`${i}`, options) : fbx[kind](`${i}`, {}, options));
  });
  for (const layers of clips) {
    const base = fbx.clip("clip", { stop: 2 });
    const added = base.layer("added", { Weight: 25, RotationAccumulationMode: 1, ScaleAccumulationMode: 1 });
    [base, added].forEach((layer, l) => {
      layers[l].forEach((driven, i) => {
        for (const [name, [x, y, z]] of Object.entries(driven)) layer.animate(objects[i], name, { x, y, z });
      });
    });
  }
  return fbx;
}

function read(curve, time) {
  if (typeof curve === "number") return curve;
  const { times: at, values, keys, after } = curve;
  const span = at.at(-1) - at[0];
  const t = after.type && span > 0 && time > at.at(-1) ? at[0] + ((time - at[0]) % span) : time;
  const i = at.findLastIndex((key) => key <= t);
  if (i < 0 || i === at.length - 1 || t === at[i] || keys[i].flags === KEY.step) return values[Math.max(i, 0)];
  const [from, to, h] = [values[i], values[i + 1], at[i + 1] - at[i]];
  const u = (t - at[i]) / h;
  if (keys[i].flags !== KEY.user) return keys[i].flags === KEY.linear ? from + (to - from) * u : to;
  const [near, far] = [from + (h * keys[i].data[0]) / 3, to - (h * keys[i].data[1]) / 3];
  return (1 - u) ** 3 * from + 3 * (1 - u) * u * ((1 - u) * near + u * far) + u ** 3 * to;
}

function evaluate({ nodes }, [base, added], time) {
  const frames = [];
  nodes.forEach(({ parent, properties }, n) => {
    const get = (name) =>
      (base[n][name] ?? properties[name] ?? ORIGIN).map(
        (curve, i) => read(curve, time) + 0.25 * read(added[n][name]?.[i] ?? 0, time),
      );
    const turn = (name, order = "XYZ") =>
      quaternion(
        get(name).map((degrees) => (degrees * Math.PI) / 180),
        order,
      );
    const shift = (name, sign = 1) => compose(get(name).map((value) => value * sign));
    const post = turn("PostRotation").map((value, i) => (i < 3 ? -value : value));
    const q = times(times(turn("PreRotation"), turn("Lcl Rotation", ORDERS[properties.RotationOrder])), post);
    const t = multiply(
      ...["Lcl Translation", "RotationOffset", "RotationPivot"].map((name) => shift(name)),
      ...[compose(ORIGIN, q), shift("RotationPivot", -1), shift("ScalingOffset"), shift("ScalingPivot")],
      ...[compose(ORIGIN, undefined, get("Lcl Scaling")), shift("ScalingPivot", -1)],
    ).slice(12, 15);
    const above = frames[parent] ?? { unscaled: IDENTITY, world: IDENTITY, taken: [1, 1, 1], scale: [1, 1, 1] };
    const taken = [above.scale, [1, 1, 1], above.taken][properties.InheritType];
    const scaled = t.map((value, i) => value * above.scale[i]);
    const unscaled =
      properties.InheritType === 1
        ? multiply(above.world, compose(t, q))
        : multiply(above.unscaled, compose(scaled, q));
    const scale = get("Lcl Scaling").map((value, i) => value * taken[i]);
    frames.push({ unscaled, taken, scale, world: multiply(unscaled, compose(ORIGIN, undefined, scale)) });
  });
  return frames.map(({ world }) => world);
}

function assertPose(pose, file, worlds, where) {
  const { space, nodes } = pose.scene;
  const change = IDENTITY.map((_, i) => {
    const [axis, sign] = file.axes[i % 4] ?? [3, 100 / file.unit];
    return axis === i >> 2 ? (sign * file.unit) / 100 : 0;
  });
  const placed = [...pose.lights(), ...pose.cameras()];
  nodes.names.forEach((name, node) => {
    const world = space === "gltf" ? multiply(change, worlds[name]) : worlds[name];
    const got = item(pose.worldMatrices, node, 16);
    const lengths = (m) => [0, 4, 8].map((i) => Math.hypot(...m.slice(i, i + 3))).sort((a, b) => a - b);
    assertNear(got.slice(12), world.slice(12), 1e-3, where);
    assertNear(lengths(got), lengths(worlds[name]), 1e-3, where);
    if (space === "source") assertNear(got, world, 1e-3, where);
    const { kind } = file.nodes[name];
    if (kind === "node") return;
    const facing = kind === "camera" ? world.slice(0, 3) : world.slice(4, 7).map((value) => -value);
    const unit = (vector, sign = 1) => vector.map((value) => (sign * value) / Math.hypot(...vector));
    assertNear(placed.find((each) => each.node === node).direction, unit(facing), 1e-3, where);
    if (space === "gltf") assertNear(unit(got.slice(8, 11), -1), unit(facing), 1e-3, where);
  });
}

test("random hierarchies follow the rules, in their own clips and in a copy's", async (t) => {
  for (let seed = 1; seed <= 80; seed++) {
    const random = dice(seed);
    const file = invent(random);
    const options = { space: random.pick(["source", "gltf"]) };
    const [scene, copy] = [await open(t, write(file), options), await open(t, write(file), options)];
    const [pose, bound] = [scene.createPose(), scene.createPose()];
    const boundClips = copy.clips.map((clip) => scene.bindClip(clip));
    for (let step = 0, clip = 0; step < 12; step++) {
      if (random.below(5) === 0) clip = 1 - clip;
      if (seed % 3 === 0) pose.rotations.fill(9);
      const time = random.pick([random.below(12) / 4, 1 + random.real(2)]);
      const worlds = evaluate(file, file.clips[clip], time);
      assertPose(pose.sample(clip, time), file, worlds, `seed ${seed} at ${time}`);
      const fresh = scene.bake(clip, { times: [time], channels: ["worldMatrices"] });
      assert.deepEqual(pose.worldMatrices, fresh.worldMatrices);
      assertPose(bound.sample(boundClips[clip], time), file, worlds, `seed ${seed} at ${time}, bound`);
    }
  }
});
