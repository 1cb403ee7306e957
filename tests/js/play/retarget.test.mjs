import assert from "node:assert/strict";
import { test } from "node:test";
import { Matrix4, Quaternion } from "three";
import { arm, assertNear, characterBytes, codesOf, open, snapshot } from "../support/core.mjs";
import {
  armsLowered,
  openHuman,
  PARTS,
  product,
  REBUILDS,
  randomTurn,
  STANCE,
  seeded,
  turn,
  vector,
  walk,
  X,
  Y,
  Z,
} from "../support/human.mjs";

const { twistChain, twistLeaves, controls, biped, looseFeet, longSpine, tail } = REBUILDS;
const TIMES = [0, 0.13, 0.4, 0.75, 1.2, 1.55, 2].map((time) => Math.round(time * 60) / 60);
const LEG = 0.86;
const DWARF = { thigh: 0.2, shin: 0.26, hipWidth: 0.13, ankle: 0.03, foot: 0.16, arm: 0.26 };
const STILTS = { thigh: 0.7, shin: 0.55, hipWidth: 0.06, ankle: 0.2, foot: 0.1, back: 0.2 };
const degreesBetween = (a, b) => (a.angleTo(b) * 180) / Math.PI;

/** How far a part has turned from the rest pose, in the world. */
function turnOf(human, pose, part) {
  const rest = human.matrixOf(human.scene.createPose(), part);
  return new Quaternion().setFromRotationMatrix(
    new Matrix4().multiplyMatrices(human.matrixOf(pose, part), rest.invert()),
  );
}

/** The character's joints must be where the walk puts them, to within a share of its leg. */
function assertWalks(human, clip, { size = 1, within = 0.002, parts = PARTS, message = "" } = {}) {
  const pose = human.scene.createPose();
  for (const time of TIMES) {
    pose.sample(clip, time);
    for (const part of parts) {
      const error = human.positionOf(pose, part).distanceTo(human.positionIn(walk(time), part)) / (LEG * size);
      assert.ok(error < within, `${message} ${part} at ${time} is off by ${error} of a leg`);
    }
  }
}

function randomRig(random, rebuilds) {
  return {
    name: random() < 0.5 ? (_, i) => String(i) : String,
    axes: () => randomTurn(random),
    size: 10 ** (random() * 4 - 2),
    unit: random() < 0.5 ? 1 : 100,
    // A figure that faces within 5 degrees of an axis is taken to face along it.
    facing: 90 * Math.floor(random() * 4) + 10 + random() * 70,
    bind: armsLowered(random() * 60),
    rebuilds: [
      ...[[], [twistChain], [twistLeaves]][Math.floor(random() * 3)],
      ...rebuilds.filter(() => random() < 0.4),
    ],
  };
}

test("other names, axes, sizes, facings, arm poses and joints, on both sides, give the same motion back", async (t) => {
  for (let seed = 1; seed <= 24; seed++) {
    const random = seeded(seed);
    const [rig, sourceRig] = [0, 1].map(() => randomRig(random, [controls, biped, tail, looseFeet]));
    const human = await openHuman(t, rig);
    const source = await openHuman(t, { ...sourceRig, skin: seed % 2 === 0, motion: walk });
    assertWalks(human, human.scene.retarget(source.clip), { size: rig.size, message: `seed ${seed}` });
  }
});

test("the skin turns as the source's does, where no joint shows it", async (t) => {
  const random = seeded(1);
  const human = await openHuman(t, { axes: () => randomTurn(random) });
  const source = await openHuman(t, { axes: () => randomTurn(random), motion: walk });
  const pose = human.scene.createPose().sample(human.scene.retarget(source.clip), 0.4);
  const own = source.scene.createPose().sample(source.clip, 0.4);
  for (const part of PARTS) assert.ok(degreesBetween(turnOf(human, pose, part), turnOf(source, own, part)) < 0.3, part);
});

test("a longer spine, and joints with a negative scale", async (t) => {
  const mirrored = (part) => part.startsWith("right");
  const [long, plain] = [{ rebuilds: [longSpine] }, { mirrored }];
  for (const [rig, sourceRig] of [
    [long, plain],
    [plain, long],
  ]) {
    const human = await openHuman(t, rig);
    const source = await openHuman(t, { ...sourceRig, motion: walk });
    assertWalks(human, human.scene.retarget(source.clip), { within: 0.01 });
  }
});

test("a rest pose that is just some frame: the bind pose is used, or the zero pose, or else the motion, with a warning", async (t) => {
  const rest = walk(0.1);
  const human = await openHuman(t, { rest, bind: armsLowered(45) });
  const skinned = await openHuman(t, { rest, motion: walk });
  const clip = human.scene.retarget(skinned.clip);
  assertWalks(human, clip);
  assert.deepEqual(clip.warnings, []);

  // With the world's axes on every joint, all angles are zero in the T-pose.
  const zeroed = human.scene.retarget((await openHuman(t, { rest, skin: false, motion: walk })).clip);
  assertWalks(human, zeroed);
  assert.deepEqual(zeroed.warnings, []);

  const axes = (part) => turn(Z, part.endsWith("Leg") ? 180 : 0);
  const estimated = human.scene.retarget((await openHuman(t, { rest, axes, skin: false, motion: walk })).clip);
  assertWalks(human, estimated, { within: 0.03 });
  assert.deepEqual(codesOf(estimated), ["RETARGET_REFERENCE_ESTIMATED"]);
});

test("a clip that keys another scale than its file has at rest", async (t) => {
  const human = await openHuman(t);
  const tracks = [{ node: 0, property: "scale", times: [0], values: [0.01, 0.01, 0.01] }];
  for (const skin of [true, false])
    assertWalks(human, human.scene.retarget((await openHuman(t, { motion: walk, tracks, skin })).clip), {
      within: 0.005,
    });
});

test("hands stay out of the floor, however long the arms", async (t) => {
  const turns = {
    hips: turn(X, 80),
    leftUpperLeg: turn(X, -80),
    rightUpperLeg: turn(X, -80),
    leftUpperArm: turn(Y, -50),
  };
  const source = await openHuman(t, { motion: () => ({ turns }) });
  const human = await openHuman(t, { shape: { arm: 0.64 } });
  const lowest = (plantFeet) =>
    human.positionOf(
      human.scene.createPose().sample(human.scene.retarget(source.clip, { plantFeet }), 0),
      "leftMiddleDistal",
    ).y;
  assert.ok(lowest(false) < -0.02 && lowest(true) > 0, `${lowest(false)} and ${lowest(true)}`);
});

test("a stout figure that lies down rests on the floor, not in it", async (t) => {
  const lying = { turns: { hips: turn(X, -90) }, hips: vector(0, 0.1, 0) };
  const source = await openHuman(t, { motion: (time) => (time < 1 ? { turns: {} } : lying) });
  const human = await openHuman(t, { girth: 0.25 });
  const pose = human.scene.createPose().sample(human.scene.retarget(source.clip), 2);
  assertNear(human.positionOf(pose, "hips").y, 0.25, 1e-3);
});

test("the option of a reference pose says what is neutral", async (t) => {
  const nodding = { turns: { head: turn(X, 20) } };
  const human = await openHuman(t);
  const source = await openHuman(t, { rest: nodding, motion: () => nodding });
  const headTurn = (options) =>
    turnOf(human, human.scene.createPose().sample(human.scene.retarget(source.clip, options), 0), "head");
  assertNear(degreesBetween(headTurn(), turn(X, 20)), 0, 0.1);
  for (const sourceReferencePose of ["rest", source.scene.createPose().sample(0, 1)])
    assertNear(degreesBetween(headTurn({ sourceReferencePose }), new Quaternion()), 0, 0.1);
});

/** How far a planted foot strays across the floor and from it, over both feet's stances, in leg lengths. */
function footErrors(human, clip, { thigh, shin, ankle }) {
  const pose = human.scene.createPose();
  const errors = { slide: 0, height: 0 };
  for (const [part, landing] of [
    ["leftFoot", 0],
    ["rightFoot", 0.5],
    ["leftFoot", 1],
  ]) {
    const start = human.positionOf(pose.sample(clip, landing), part);
    for (let time = landing; time <= landing + STANCE; time += 1 / 60) {
      const at = human.positionOf(pose.sample(clip, time), part);
      errors.slide = Math.max(errors.slide, at.distanceTo(start) / (thigh + shin));
      errors.height = Math.max(errors.height, Math.abs(at.y - ankle) / (thigh + shin));
    }
  }
  return errors;
}

test("on any body a planted foot stays on the floor and moves less than 1% of a leg's length", async (t) => {
  const source = await openHuman(t, { motion: walk });
  const random = seeded(3);
  const between = () =>
    Object.fromEntries(Object.entries(DWARF).map(([key, own]) => [key, own + ((STILTS[key] ?? own) - own) * random()]));
  for (const shape of [DWARF, STILTS, ...Array.from({ length: 8 }, between)]) {
    const human = await openHuman(t, { shape, rebuilds: random() < 0.5 ? [looseFeet] : [twistChain] });
    const { slide, height } = footErrors(human, human.scene.retarget(source.clip), shape);
    assert.ok(slide < 0.01 && height < 0.01, `${JSON.stringify(shape)} slides ${slide} and hovers ${height}`);
  }
  const dwarf = await openHuman(t, { shape: DWARF });
  assert.ok(footErrors(dwarf, dwarf.scene.retarget(source.clip, { plantFeet: false }), DWARF).slide > 0.03);
});

test("feet stay planted in a clip that plays in place, on a slope, and in a trimmed source", async (t) => {
  const human = await openHuman(t, { shape: DWARF });
  const [pose, leg] = [human.scene.createPose(), DWARF.thigh + DWARF.shin];
  const footAt = (clip, time) => human.positionOf(pose.sample(clip, time), "leftFoot");
  const stride = (clip, from, to) => footAt(clip, to).sub(footAt(clip, from)).divideScalar(leg).toArray();

  const inPlace = (time) => ({ ...walk(time), hips: walk(time).hips.setZ(0) });
  const treadmill = human.scene.retarget((await openHuman(t, { motion: inPlace })).clip);
  for (const seconds of [0.2, 0.4, STANCE])
    assertNear(stride(treadmill, 1, 1 + seconds), [0, 0, (-0.8 * seconds) / LEG], 0.01);

  const tilt = turn(X, -12);
  const uphill = (time) => {
    const { hips, turns } = walk(time);
    return { hips: hips.applyQuaternion(tilt), turns: { ...turns, hips: product(tilt, turns.hips) } };
  };
  const climb = human.scene.retarget((await openHuman(t, { motion: uphill })).clip);
  assertNear(stride(climb, 1, 1 + STANCE), [0, 0, 0], 0.01);
  assertNear(stride(climb, 0.3, 1.3)[1], (0.8 * Math.sin((12 * Math.PI) / 180)) / LEG, 0.06);

  const { scene, clip } = await openHuman(t, { motion: walk });
  assertNear(stride(human.scene.retarget(scene.trim(clip, 0.75, 2)), 0.25, 0.25 + STANCE), [0, 0, 0], 0.01);
});

test("eyes and jaw follow, whatever their axes", async (t) => {
  const face = (joints) => {
    const head = joints.find(({ part }) => part === "head").at;
    for (const [part, x] of Object.entries({ leftEye: 0.03, rightEye: -0.03, jaw: 0 }))
      joints.push({ part, parent: "head", at: vector(x, 0.05, 0.07).add(head) });
  };
  const random = seeded(5);
  const rig = { rebuilds: [face], axes: () => randomTurn(random) };
  const turns = { leftEye: turn(Y, 20), jaw: turn(X, 15) };
  const [human, source] = [await openHuman(t, rig), await openHuman(t, { ...rig, motion: () => ({ turns }) })];
  const pose = human.scene.createPose().sample(human.scene.retarget(source.clip), 0);
  for (const part of Object.keys(turns))
    assertNear(degreesBetween(turnOf(human, pose, part), turns[part]), 0, 0.1, part);
});

test("the character keeps its bone lengths, travels by its legs' length, and never jolts", async (t) => {
  const source = await openHuman(t, { motion: walk });
  for (const shape of [DWARF, STILTS]) {
    const human = await openHuman(t, { shape, rebuilds: [looseFeet] });
    const [clip, pose] = [human.scene.retarget(source.clip), human.scene.createPose()];
    const leg = shape.thigh + shape.shin;
    const at = (time, part) => human.positionOf(pose.sample(clip, time), part);
    assertNear(at(2, "hips").z - at(0, "hips").z, (1.6 * leg) / LEG, 1e-3);
    for (let time = 0; time < 2; time += 1 / 240) {
      assertNear(at(time, "leftFoot").distanceTo(at(time, "leftLowerLeg")), shape.shin, 1e-4);
      // The source's knee is fastest at about 3 leg lengths a second.
      assert.ok(
        at(time, "leftLowerLeg").distanceTo(at(time + 1 / 240, "leftLowerLeg")) < (5 * leg) / 240,
        `at ${time}`,
      );
    }
  }
});

test("a floor that is not at 0 is found, and a jump keeps its height", async (t) => {
  const human = await openHuman(t);
  for (const level of [-0.93, 0.4]) {
    const motion = (time) => ({ ...walk(time), hips: walk(time).hips.add(vector(0, level, 0)) });
    assertWalks(human, human.scene.retarget((await openHuman(t, { motion })).clip), { message: `level ${level}` });
  }
  const idle = await openHuman(t, { motion: () => ({ turns: {}, hips: vector(0, 1.12, 0) }) });
  assertNear(human.scene.createPose().sample(human.scene.retarget(idle.clip), 1).bounds().min[1], 0, 1e-3);
  const jump = (time) => ({ turns: {}, hips: vector(0, 0.99 + Math.max(0, 0.5 - 4.9 * (time - 1) ** 2), 0) });
  const clip = human.scene.retarget((await openHuman(t, { motion: jump, size: 3 })).clip);
  assertNear(human.positionOf(human.scene.createPose().sample(clip, 1), "leftFoot").y, 0.58, 1e-3);
});

test("twist is spread over twist bones", async (t) => {
  const source = await openHuman(t, {
    motion: () => ({ turns: { leftHand: turn(X, 80), rightUpperArm: turn(X, 60) } }),
  });
  const expected = [
    [twistLeaves, { leftLowerArm: 0, leftLowerArmTwist: 40, leftHand: 80, rightUpperArm: 60, rightUpperArmTwist: 30 }],
    [twistChain, { leftLowerArm: 0, leftLowerArmTwist: 40, leftHand: 80, rightUpperArm: 30, rightUpperArmTwist: 60 }],
  ];
  for (const [rebuild, rolls] of expected) {
    const human = await openHuman(t, { rebuilds: [rebuild] });
    const pose = human.scene.createPose().sample(human.scene.retarget(source.clip), 0);
    for (const [part, degrees] of Object.entries(rolls))
      assertNear(degreesBetween(turnOf(human, pose, part), turn(X, degrees)), 0, 0.3, part);
  }
});

test("a knee that the source bends sideways gets a thigh that faces the bend", async (t) => {
  const turns = { leftLowerLeg: product(turn(Y, 80), turn(X, 90)) };
  const [human, source] = [await openHuman(t), await openHuman(t, { motion: () => ({ turns }) })];
  const pose = human.scene.createPose().sample(human.scene.retarget(source.clip), 0);
  assertNear(degreesBetween(turnOf(human, pose, "leftUpperLeg"), turn(Y, 80 - 25)), 0, 0.1);
  assertNear(human.positionOf(pose, "leftFoot").toArray(), human.positionIn({ turns }, "leftFoot").toArray(), 1e-3);
});

test("morphs carry over by name, and the result lists its map and what it left out", async (t) => {
  const source = await openHuman(t, {
    motion: (time) => ({ ...walk(time), turns: { ...walk(time).turns, tail1: turn(Z, 20 * time) } }),
    name: (part) => `take:${part}`,
    rebuilds: [tail, controls],
    morphs: ["blendShape1.eyeBlink_L", "jawOpen", "snarl", "idle"],
    tracks: [0, 1, 2].map((morph) => ({
      mesh: 0,
      property: "weights",
      morph,
      times: [0, 2],
      values: [0, 1 / (morph + 1)],
    })),
  });
  const human = await openHuman(t, { morphs: ["JawOpen", "smile", "eyeBlinkLeft"], without: /Little|Toes/ });
  const clip = human.scene.retarget(source.clip);
  source.scene.dispose();
  assertNear(human.scene.createPose().sample(clip, 1).morphWeights(human.scene.nodes.indexOf("Body")), [0.25, 0, 0.5]);
  assert.equal(clip.method, "retargeted");
  assert.deepEqual(clip.map.leftHand, { node: human.nodeOf("leftHand"), source: "take:leftHand" });
  assert.equal(clip.map.leftToes, undefined);
  const little = ["left", "right"].flatMap((side) =>
    ["Proximal", "Intermediate"].map((joint) => `take:${side}Little${joint}`),
  );
  assert.deepEqual([...clip.unmatched].sort(), ["snarl", ...little, "take:tail1"].sort());
  assert.deepEqual(codesOf(clip), ["RETARGET_MOTION_LEFT_OUT"]);
});

test("a finger that the source lacks curls as its neighbour does", async (t) => {
  const human = await openHuman(t);
  const source = await openHuman(t, { motion: walk, without: /Ring|Little/ });
  assertWalks(human, human.scene.retarget(source.clip));
});

test("the maps override what was found", async (t) => {
  const human = await openHuman(t);
  const source = await openHuman(t, { motion: walk });
  const clip = human.scene.retarget(source.clip, {
    map: { leftIndexProximal: null },
    sourceMap: { head: "neck", neck: null },
  });
  assert.equal(clip.map.head.source, "neck");
  const [pose, own] = [human.scene.createPose().sample(clip, 0.25), source.scene.createPose().sample(0, 0.25)];
  assertNear(degreesBetween(turnOf(human, pose, "head"), turnOf(source, own, "neck")), 0, 0.1);
  assertNear(degreesBetween(turnOf(human, pose, "leftIndexProximal"), turnOf(human, pose, "leftHand")), 0, 0.1);
});

test("it is a clip like any other, and a pure function of time", async (t) => {
  const human = await openHuman(t, { shape: DWARF, rebuilds: [looseFeet] });
  const { scene } = human;
  const clip = scene.retarget((await openHuman(t, { motion: walk })).clip);
  const pose = scene.createPose();
  const first = snapshot(pose.sample(clip, 0.62));
  for (const time of [1.9, -3, 0.1, 1e9]) assert.ok(pose.sample(clip, time).worldMatrices.every(Number.isFinite));
  assert.deepEqual(snapshot(pose.sample(clip, 0.62)), first);

  assertNear(scene.bake(clip, { times: [0.62], channels: ["worldMatrices"] }).worldMatrices, first.worldMatrices);
  assertNear(scene.createPose().mix([{ clip, time: 0.62, weight: 1 }]).worldMatrices, first.worldMatrices);
  assertNear(scene.createPose().sample(scene.trim(clip, 0.5, 1), 0.12).worldMatrices, first.worldMatrices);
  const body = scene.nodes.indexOf("Body");
  const crowd = scene.createCrowd({ node: body, count: 1, clips: [clip] });
  crowd.times[0] = 0.62;
  assertNear(crowd.sample().skinMatrices, pose.skinMatrices(body));
  // The feet hang from the root, and must stay under the body all the same.
  const held = scene.inPlace(clip);
  for (const part of ["hips", "leftFoot"])
    assertNear(
      human.positionOf(pose.sample(held, 2), part).z,
      human.positionOf(pose.sample(clip, 0), part).z,
      1e-3,
      part,
    );
});

test("the fox takes a walk, and gives its own to a human", async (t) => {
  const [fox, human] = [await open(t, characterBytes), await openHuman(t, { motion: walk })];
  const pose = fox.createPose().sample(fox.retarget(human.clip), 0.25);
  assertNear(pose.bounds().min[1], 0, 0.005);
  const wave = human.scene.createPose().sample(human.scene.retarget(fox.findClip("Wave")), 1);
  assert.ok(human.positionOf(wave, "rightHand").y > human.positionOf(wave, "rightUpperArm").y);
});

test("a figure that is not human gets an error that says which parts are missing", async (t) => {
  const [human, legless] = [
    await openHuman(t, { motion: walk }),
    await openHuman(t, { without: /left(Upper|Lower|Foot|Toes|Hand|Thumb|Index|Middle|Ring|Little)/ }),
  ];
  assert.throws(() => legless.scene.retarget(human.clip), {
    name: "RigreelError",
    code: "NOT_HUMANOID",
    message: /this scene .* no leftUpperLeg, leftLowerLeg, leftFoot, leftUpperArm, leftLowerArm, leftHand\. .* map/,
  });
  const machine = await open(t, arm().fbx);
  assert.throws(() => human.scene.retarget(machine.clips[0]), {
    code: "NOT_HUMANOID",
    message: /clip's scene .* hips, .*sourceMap/,
  });
});

test("wrong arguments are named", async (t) => {
  const [{ scene }, source] = [await openHuman(t), await openHuman(t, { motion: walk, skin: false })];
  const cases = [
    [null, TypeError, /options must be an object/],
    [{ plantFeet: 1 }, TypeError, /plantFeet must be a boolean/],
    [{ map: 3 }, TypeError, /map must be an object/],
    [{ map: { lefthand: 1 } }, RangeError, /map has "lefthand"/],
    [{ sourceMap: { head: "nobody" } }, RangeError, /"nobody"/],
    [{ map: { head: 3, neck: 3 } }, RangeError, /both head and neck/],
    [{ referencePose: "T" }, TypeError, /referencePose must be/],
    [{ sourceReferencePose: "bind" }, RangeError, /sourceReferencePose is "bind"/],
    [{ sourceReferencePose: scene.createPose() }, RangeError, /another scene/],
  ];
  for (const [options, { name }, message] of cases)
    assert.throws(() => scene.retarget(source.clip, options), { name, message });
  assert.throws(() => scene.retarget("motion"), { name: "TypeError", message: /clip must be/ });
  source.scene.dispose();
  assert.throws(() => scene.retarget(source.clip), /disposed/);
});

test("adapt() binds the same skeleton, retargets another body, and refuses what fits neither way", async (t) => {
  const human = await openHuman(t, { rebuilds: [tail] });
  const methodFor = async (options) =>
    human.scene.adapt((await openHuman(t, { motion: walk, ...options })).clip).method;
  assert.equal(await methodFor({ name: (part) => `take:${part}`, rebuilds: [controls], skin: false }), "bound");
  assert.equal(await methodFor({ shape: DWARF }), "retargeted");
  assert.equal(await methodFor({ shape: { thigh: 0.52, arm: 0.24 } }), "retargeted");
  assert.equal(await methodFor({ size: 1.1 }), "retargeted");
  assert.equal(await methodFor({ name: (_, i) => String(i) }), "retargeted");
  const [machine, other] = [await open(t, arm().fbx), await open(t, arm().fbx)];
  assert.equal(machine.adapt(other.clips[0]).method, "bound");
  assert.throws(() => human.scene.adapt(other.clips[0]), { code: "NOT_HUMANOID" });
});
