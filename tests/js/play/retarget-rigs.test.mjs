// Finding, retargeting and binding, on skeletons that are laid out as the common tools lay theirs out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createScene, findHumanoid } from "rigreel";
import { toBVH } from "rigreel/bvh";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { assertNear, codesOf, open, worldPosition } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { describeStudioRig, STUDIO_RIGS } from "../support/studio-rigs.mjs";

const { mixamo, mixamoWorld, unreal4, unreal5 } = STUDIO_RIGS;
const TIMES = [0, 0.25, 0.55, 0.8];
const BONES = ["left", "right"].flatMap((side) =>
  [
    ["UpperArm", "LowerArm"],
    ["LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg"],
    ["LowerLeg", "Foot"],
  ].map((ends) => ends.map((end) => side + end)),
);
const degrees = (radians) => (radians * 180) / Math.PI;

async function openRig(t, rig, options, edit) {
  const figure = describeStudioRig(rig, options);
  edit?.(figure.description);
  const scene = await createScene(figure.description);
  t.after(() => scene.dispose());
  const matrixOf = (pose, part) =>
    new Matrix4().fromArray(pose.worldMatrices, scene.nodes.indexOf(figure.names[part]) * 16);
  const atRest = scene.createPose();
  return {
    ...figure,
    scene,
    clip: scene.clips[0],
    placeOf: (pose, part) => new Vector3().setFromMatrixPosition(matrixOf(pose, part)),
    turnOf: (pose, part) =>
      new Quaternion().setFromRotationMatrix(matrixOf(pose, part).multiply(matrixOf(atRest, part).invert())),
  };
}

/** The limbs must point as the source's do, the lower foot be on the floor, and these parts turn as the source's. */
function assertMarches(character, clip, source, message, turned = { head: 1 }) {
  const pose = character.scene.createPose();
  for (const time of TIMES) {
    pose.sample(clip, time);
    for (const [from, to] of BONES) {
      const wanted = source.partAt(to, time).place.sub(source.partAt(from, time).place);
      const error = degrees(character.placeOf(pose, to).sub(character.placeOf(pose, from)).angleTo(wanted));
      // Planting the feet bends the legs a little.
      assert.ok(error < (from.endsWith("Arm") ? 0.5 : 8), `${message}: ${from} is off by ${error} at ${time}`);
    }
    for (const [part, most] of Object.entries(turned)) {
      const error = degrees(character.turnOf(pose, part).angleTo(source.partAt(part, time).turn));
      assert.ok(error < most, `${message}: ${part} is turned ${error} off at ${time}`);
    }
    assertNear(pose.bounds().min[1], 0, 0.015, `${message}: the floor at ${time}`);
  }
}

/** The joints below the description's container, with each one's local rotation at every key as Z, Y, X degrees. */
function jointsOf({ description: { nodes, clips } }, preRotationOf = () => new Quaternion()) {
  return clips[0].tracks.map(({ node, times, values }) => {
    const anglesOf = (rotation) => new Euler().setFromQuaternion(rotation, "ZYX").toArray().slice(0, 3).map(degrees);
    const before = preRotationOf(node);
    const keys = times.map((_, key) =>
      anglesOf(new Quaternion().fromArray(values, key * 4).premultiply(before.clone().invert())),
    );
    return { ...nodes[node], node, times, keys, preRotation: anglesOf(before) };
  });
}

for (const [name, rig] of Object.entries(STUDIO_RIGS)) {
  test(`${name}: every part is found, and it takes and gives a motion`, async (t) => {
    const [own, other] = [await openRig(t, rig), await openRig(t, mixamo)];
    const bare = await openRig(t, rig, { skin: false });
    const onAFrame = await openRig(t, rig, { skin: false, restAt: 0 });
    for (const { scene } of [own, bare, onAFrame]) {
      const found = Object.entries(findHumanoid(scene)).map(([bone, node]) => [bone, scene.nodes.names[node]]);
      assert.deepEqual(Object.fromEntries(found), own.names);
    }
    assertMarches(own, own.scene.retarget(other.clip), other, "taking");
    assertMarches(other, other.scene.retarget(own.clip), own, "giving");
    assertMarches(other, other.scene.retarget(bare.clip), own, "giving with no skin");
    // The back stoops by 35 degrees and the head looks 40 aside throughout, and neither must be taken for neutral.
    assertMarches(other, other.scene.retarget(onAFrame.clip), own, "resting on a frame", { head: 3, neck: 12 });
  });
}

test("an FBX take that rests on a frame has its T-pose in its pre-rotations", async (t) => {
  // Rolls that no estimate could know.
  const source = describeStudioRig({ ...mixamo, roll: (name) => 23 * name.length });
  const fbx = new Fbx();
  const take = fbx.clip("March");
  const made = [];
  const preRotationOf = (node) => new Quaternion(...source.description.nodes[node].rotation);
  for (const { node, name, parent, translation, times, keys, preRotation } of jointsOf(source, preRotationOf)) {
    const properties = { RotationActive: true, PreRotation: preRotation };
    made[node] = fbx.joint(name, { parent: made[parent], translation, rotation: keys[0], properties });
    const [x, y, z] = [0, 1, 2].map((axis) => ({ times, values: keys.map((key) => key[axis]) }));
    take.animate(made[node], "Lcl Rotation", { x, y, z });
  }
  const character = await openRig(t, mixamoWorld);
  const clip = character.scene.retarget((await open(t, fbx)).clips[0]);
  assertMarches(character, clip, source, "pre-rotations", { head: 0.1, neck: 0.1, leftShoulder: 0.1, leftHand: 0.1 });
  assert.deepEqual(codesOf(clip), []);
});

test("a BVH file whose offsets are in each joint's own axes, so that it rests folded up", async (t) => {
  const character = await openRig(t, mixamoWorld);
  for (const rig of [mixamo, { ...unreal4, isZUp: false }]) {
    const source = describeStudioRig(rig);
    const [joints, order] = [jointsOf(source), []];
    const print = (joint) => {
      order.push(joint);
      const head = `${joint.parent ? "JOINT" : "ROOT"} ${joint.name} {\nOFFSET ${joint.translation.join(" ")}`;
      const children = joints.filter(({ parent }) => parent === joint.node).map(print);
      return `${head}\nCHANNELS 3 Zrotation Yrotation Xrotation\n${children.join("")}}\n`;
    };
    const hierarchy = print(joints[0]);
    const frames = joints[0].times.map((_, frame) => order.flatMap(({ keys }) => keys[frame].toReversed()).join(" "));
    const text = `HIERARCHY\n${hierarchy}MOTION\nFrames: ${frames.length}\nFrame Time: 0.05\n${frames.join("\n")}\n`;
    const scene = await open(t, new TextEncoder().encode(text));
    assert.equal(scene.nodes.names[findHumanoid(scene).head], source.names.head);
    assertMarches(character, character.scene.retarget(scene.clips[0]), source, "folded", { head: 3, leftFoot: 8 });
  }
});

test("a BVH file with Z up, as Blender writes them, is stood up; a figure that lies down is not", async (t) => {
  const character = await openRig(t, mixamoWorld);
  const onItsFace = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  const turned = (translation) =>
    openRig(t, mixamo, { skin: false }, ({ nodes }) => Object.assign(nodes[0], { rotation: onItsFace, translation }));
  const source = await turned([0, 0, 0]);
  const scene = await open(t, new TextEncoder().encode(toBVH(source.scene, { fps: 20 }).text));
  assertMarches(character, character.scene.retarget(scene.clips[0]), source, "Z up");

  const lying = character.scene.createPose().sample(character.scene.retarget((await turned([0, 0.6, -1])).clip), 0);
  assertNear(character.placeOf(lying, "hips").y, character.placeOf(lying, "chest").y, 0.05);
});

test("a BVH file in metres is not taken for feet because of its IK targets", async (t) => {
  const { text } = toBVH((await openRig(t, unreal5)).scene);
  assert.equal((await open(t, new TextEncoder().encode(text))).file.metersPerUnit, 1);
});

test("a take that rests on a frame with its hips turned still runs straight ahead", async (t) => {
  const aside = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 1).toArray();
  const source = await openRig(t, mixamoWorld, { restAt: 0 }, ({ nodes }) =>
    Object.assign(nodes[1], { rotation: aside }),
  );
  const character = await openRig(t, mixamo);
  assertMarches(character, character.scene.retarget(source.clip), source, "turned hips");
});

/** Mixamo's rig with some joints elsewhere. */
function reshaped(places) {
  const move = (row, name, parent) => (places[name] ? `${name} ${parent} ${places[name]}` : row);
  return { ...mixamo, rows: mixamo.rows.replace(/(\S+) (\S+)(?: -?[\d.]+){3}/g, move) };
}

test("a hunched figure leans at most 10 degrees more than the source, and a beast stands on its own feet", async (t) => {
  const source = await openRig(t, mixamo, {}, ({ clips }) => clips[0].tracks.splice(1));
  const back = { Spine1: "0 119 6", Spine2: "0 129 14", Neck: "0 140 28", Head: "0 145 38" };
  const arms = { "*Shoulder": "7 137 24", "*Arm": "19 137 24", "*ForeArm": "46 137 24", "*Hand": "74 137 24" };
  const hunched = await openRig(t, reshaped({ ...back, ...arms }));
  const pose = hunched.scene.createPose().sample(hunched.scene.retarget(source.clip), 0);
  const torso = hunched.placeOf(pose, "leftUpperArm").sub(hunched.placeOf(pose, "leftUpperLeg"));
  assertNear(degrees(Math.atan2(torso.z, torso.y) - Math.atan2(-6.2, 143.6 - 93.1)), 10, 0.1);
  assertNear(degrees(hunched.turnOf(pose, "head").angleTo(new Quaternion())), 0, 0.1);

  const beast = await openRig(t, reshaped({ "*Leg": "9 62 20", "*Foot": "8.61 32 -18" }));
  const clip = beast.scene.retarget(source.clip);
  assertNear(
    degrees(beast.turnOf(beast.scene.createPose().sample(clip, 0), "leftFoot").angleTo(new Quaternion())),
    0,
    0.1,
  );
  assert.deepEqual(codesOf(clip), []);
});

test("an elbow that was modelled bending upwards rolls its arm by no more than 40 degrees", async (t) => {
  const source = await openRig(t, mixamo, {}, ({ clips }) => clips[0].tracks.splice(1));
  const character = await openRig(t, reshaped({ "*Hand": "66 163 -6.2" }));
  const pose = character.scene.createPose().sample(character.scene.retarget(source.clip), 0);
  assertNear(degrees(character.turnOf(pose, "leftUpperArm").angleTo(new Quaternion())), 40, 2);
});

test("bindClip() mends whole limbs that are rolled, and adapt() retargets where no pose shows the roll", async (t) => {
  const character = await openRig(t, mixamo);
  const exact = Object.fromEntries(BONES.flat().map((part) => [part, 0.1]));
  const rolls = [
    (name) => (/Leg|Foot|Toe/.test(name) ? 180 : 0),
    (name) => (/Leg|Arm/.test(name) ? 90 : 0),
    (name) => (/Arm|Hand/.test(name) ? -90 : 0),
    (name) => 77 * name.length,
  ];
  for (const roll of rolls) {
    for (const options of [{ skin: false }, { restAt: 0 }]) {
      const source = await openRig(t, { ...mixamo, roll }, options);
      const clip = character.scene.adapt(source.clip);
      assert.equal(clip.method, "bound", `${roll}`);
      assertMarches(character, clip, source, `${roll}`, exact);
    }
    const hidden = await openRig(t, { ...mixamo, roll }, { skin: false, restAt: 0 });
    assert.equal(character.scene.adapt(hidden.clip).method, "retargeted", `${roll}`);
  }
  assert.equal(character.scene.adapt((await openRig(t, mixamo, { skin: false, restAt: 0 })).clip).method, "bound");
});

test("adapt() binds a control rig's take, though without the skin other joints pass for its limbs", async (t) => {
  const twins = `
    !*UpperLeg Hips @*UpLeg
    !*LowerLeg *UpperLeg @*Leg
    !*Ankle *LowerLeg @*Foot`;
  const rig = { ...mixamo, rows: mixamo.rows.replace("*UpLeg Hips", `${twins}\n*UpLeg Hips`) };
  const [character, take] = [await openRig(t, rig), await openRig(t, rig, { skin: false })];
  assert.notEqual(findHumanoid(character.scene).leftFoot, findHumanoid(take.scene).leftFoot);
  assert.equal(character.scene.adapt(take.clip).method, "bound");
});

test("Unreal's IK targets stay on the hands and feet, and its root takes the travel", async (t) => {
  const travel = { node: 1, property: "translation", times: [0, 1], values: [0, 99.8, 0, 0, 99.8, 150] };
  const source = await openRig(t, mixamo, {}, ({ clips }) => clips[0].tracks.push(travel));
  const { scene } = await openRig(t, unreal5);
  const clip = scene.retarget(source.clip);
  for (const played of [clip, scene.inPlace(clip)]) {
    const pose = scene.createPose().sample(played, 0.8);
    for (const [target, end] of Object.entries({ ik_foot_l: "foot_l", ik_hand_l: "hand_l", ik_hand_gun: "hand_r" }))
      assertNear(worldPosition(pose, target), worldPosition(pose, end), 1e-4, target);
    const [root, pelvis] = ["root", "pelvis"].map((name) => worldPosition(pose, name));
    assertNear(root, [pelvis[0], 0, pelvis[2]], 0.01);
    assert.equal(root[2] > 1, played === clip);
  }
});

test("one finger for three, and toes that are called digits", async (t) => {
  const rows = mixamo.rows
    .replace(/.*(Ring|Pinky).*\n/g, "")
    .replaceAll("HandMiddle", "Finger_0")
    .replaceAll("ToeBase", "LegDigit11");
  const { scene, names } = await openRig(t, { ...mixamo, rows });
  const found = findHumanoid(scene);
  for (const bone of ["leftMiddleProximal", "rightMiddleDistal", "leftToes"])
    assert.equal(scene.nodes.names[found[bone]], names[bone]);
});

test("a high head stays out of the floor in a handstand, though no foot shows where that is", async (t) => {
  const upsideDown = [
    { node: 1, property: "rotation", times: [0, 1], values: [1, 0, 0, 0, 1, 0, 0, 0] },
    { node: 1, property: "translation", times: [0], values: [0, 90, 0] },
  ];
  const source = await openRig(t, mixamoWorld, {}, ({ clips }) => Object.assign(clips[0], { tracks: upsideDown }));
  const { scene } = await openRig(t, reshaped({ Head: "0 190 0" }));
  assertNear(scene.createPose().sample(scene.retarget(source.clip), 0).bounds().min[1], 0, 0.005);
});
