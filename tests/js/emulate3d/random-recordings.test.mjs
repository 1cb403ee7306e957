// Seeded random recordings, played in any order, against a plain evaluator of the format's rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, item, open } from "../support/core.mjs";
import { raw3d, track } from "../support/raw3d-writer.mjs";
import { compose, dice, IDENTITY, multiply, quaternion, times } from "../support/reference.mjs";

const TRANSFORM = ["X", "Y", "Z", "RX", "RY", "RZ", "SX", "SY", "SZ"];

function invent({ real, below, some, pick }) {
  const count = 2 + below(10);
  const nodes = some(count, () => ({
    Parent: below(count + 3) - 3,
    Location: some(3, () => real(2)),
    Rotation: some(3, () => real(4)),
    Scale: some(3, () => 1 + real(0.25)),
    InterpolationMode: below(4),
    Layer: below(3) - 1,
  }));
  const values = {
    Visible: () => below(2),
    Delete: () => below(2),
    Parent: () => below(count + 1) - 1,
    Layer: () => below(3) - 1,
    InterpolationMode: () => below(4),
  };
  const tracks = some(below(40), () => {
    const channel = pick([...TRANSFORM, ...Object.keys(values), "Material"]);
    const keys = some(pick([1, 2, 3, 5, 40]), () => below(17) / 4).sort((a, b) => a - b);
    const value = values[channel] ?? (() => (channel[0] === "S" ? 1 + real(0.25) : pick([0.5, real(7), real(7)])));
    return { node: below(Math.min(count, 5)), channel, keys, values: keys.map(value), blends: !values[channel] };
  });
  return { nodes, tracks };
}

function evaluate({ nodes, tracks }, time) {
  const read = (node, channel, t, rest, steps) => {
    const deciding = tracks.findLast((each) => each.node === node && each.channel === channel && each.keys[0] <= t);
    if (!deciding) return rest;
    const { keys, values, blends } = deciding;
    const i = keys.findLastIndex((key) => key <= t);
    if (steps || !blends || i === keys.length - 1) return values[i];
    let change = values[i + 1] - values[i];
    if (channel[0] === "R") change -= 2 * Math.PI * Math.round(change / (2 * Math.PI));
    return values[i] + (change * (t - keys[i])) / (keys[i + 1] - keys[i]);
  };
  const states = nodes.map((node, n) => {
    const mode = read(n, "InterpolationMode", time, node.InterpolationMode);
    const rest = [...node.Location, ...node.Rotation, ...node.Scale];
    const sample = (t) => {
      const numbers = TRANSFORM.map((channel, i) => read(n, channel, t, rest[i], mode === 1));
      return [numbers.slice(0, 3), quaternion(numbers.slice(3, 6), "ZXY"), numbers.slice(6)];
    };
    let [position, rotation, scale] = sample(time);
    const union = tracks.flatMap((each) => (each.node === n && /^R?[XYZ]$/.test(each.channel) ? each.keys : []));
    const [a, b] = [Math.max(...union.filter((t) => t <= time)), Math.min(...union.filter((t) => t > time))];
    if (mode === 3 && Number.isFinite(b - a)) {
      const [[pa, ra], [pb, rb]] = [sample(a), sample(b)];
      const u = (time - a) / (b - a);
      const sign = Math.sign(ra.reduce((sum, value, i) => sum + value * rb[i], 0));
      const mix = (from, to) => from.map((value, i) => (1 - u) * value + sign * u * to[i]);
      const real = mix(ra, rb);
      const size = Math.hypot(...real);
      const dual = mix(times([...pa, 0], ra), times([...pb, 0], rb));
      rotation = real.map((value) => value / size);
      position = times(dual, [-real[0], -real[1], -real[2], real[3]]).map((value) => value / size ** 2);
    }
    const layer = read(n, "Layer", time, node.Layer);
    return {
      local: compose(position, rotation, scale),
      parent: Math.max(read(n, "Parent", time, node.Parent), -1),
      visible: read(n, "Visible", time, 1),
      deleted: read(n, "Delete", time, 0),
      luminosity: read(n, "Material", time, [0.25, 0.75][layer], mode === 1),
    };
  });
  // Of a cycle, the member that is last in the file has no parent.
  for (let n = nodes.length - 1; n >= 0; n--) {
    let at = states[n].parent;
    for (let step = 0; step < nodes.length && at >= 0 && at !== n; step++) at = states[at].parent;
    if (at === n) states[n].parent = -1;
  }
  const world = (n) => (n < 0 ? IDENTITY : multiply(world(states[n].parent), states[n].local));
  const removed = (n) => n >= 0 && (states[n].deleted === 1 || removed(states[n].parent));
  return states.map((state, n) => ({ ...state, world: world(n), drawn: state.visible && +!removed(n) }));
}

test("random recordings follow the rules, whatever was sampled or edited before", async (t) => {
  for (let seed = 1; seed <= 120; seed++) {
    const random = dice(seed);
    const recording = invent(random);
    const space = random.pick(["source", "gltf"]);
    const updates = recording.tracks.map(({ node, channel, keys, values }) =>
      track(channel, { Node: node, Name: channel === "Material" ? "Luminosity" : undefined }, keys, values),
    );
    const materials = [{ Luminosity: 0.25 }, { Luminosity: 0.75 }];
    const layers = [{ Material: 0 }, { Material: 1 }];
    const scene = await open(t, raw3d({ nodes: recording.nodes, materials, layers, updates }), { space });
    const ids = Array.from(scene.nodes.ids, Number);
    const pose = scene.createPose();
    for (let step = 0, time = 0; step < 25; step++) {
      time = random.pick([time + 0.125, time + 0.03, random.below(19) / 4, 2 + random.real(2)]);
      if (seed % 3 === 0) pose.translations.fill(9);
      if (random.below(10) === 0) pose.update();
      pose.sample(0, time);
      const where = `seed ${seed} at ${time}`;
      assert.deepEqual(pose.worldMatrices, scene.bake(0, { times: [time], channels: ["worldMatrices"] }).worldMatrices);
      const states = evaluate(recording, time);
      ids.forEach((id, node) => {
        const { world, parent, drawn, luminosity } = states[id];
        const mirrored = world.map((value, i) => (space === "gltf" && [2, 6, 8, 9, 14].includes(i) ? -value : value));
        assertNear(item(pose.worldMatrices, node, 16), mirrored, 1e-3, where);
        assert.deepEqual([ids[pose.parents[node]] ?? -1, pose.drawn[node]], [parent, drawn], where);
        assertNear(pose.material(node, 0)?.luminosity ?? 99, luminosity ?? 99, 1e-5, where);
      });
    }
  }
});
