import assert from "node:assert/strict";
import { test } from "node:test";
import { findHumanoid, HUMAN_BONE_PARENTS, HUMAN_BONES } from "rigreel";
import { arm, characterBytes, open, readProjectFile } from "../support/core.mjs";
import { armsLowered, openHuman, PARTS, REBUILDS, randomTurn, seeded, turn, walk, X, Y, Z } from "../support/human.mjs";

const { twistChain, twistLeaves, controls, biped, looseFeet, longSpine, tail } = REBUILDS;
const TRUNK = ["hips", "spine", "chest", "upperChest", "neck", "head", "headTip"];
const LIMBS = ["UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"];
const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"];

// Each is the trunk's names, the limbs' and the fingers'. A star stands for the side, and # for a finger's joint.
const SCHEMES = {
  Mixamo: [
    "Hips Spine Spine1 Spine2 Neck Head HeadTop_End",
    "*UpLeg *Leg *Foot *ToeBase *Shoulder *Arm *ForeArm *Hand",
    "*HandThumb# *HandIndex# *HandMiddle# *HandRing# *HandPinky#",
    { prefix: "mixamorig:" },
  ],
  "Mixamo through Three.js": [
    "Hips Spine Spine1 Spine2 Neck Head HeadTop_End",
    "*UpLeg *Leg *Foot *ToeBase *Shoulder *Arm *ForeArm *Hand",
    "*HandThumb# *HandIndex# *HandMiddle# *HandRing# *HandPinky#",
    { prefix: "mixamorig" },
  ],
  "typing slips": [
    "Hpis Spien Spine1 Spine2 Nek Head.001 Head.002",
    "*Thihg *Kne *Fot *Toe *Sholder *UperArm *Elbwo *Wirst",
    "*Thumb# *Indx# *Midle# *Ring# *Pinki#",
  ],
  Unity: [
    "Hips Spine Chest UpperChest Neck Head Head_end",
    "*_UpperLeg *_LowerLeg *_Foot *_Toes *_Shoulder *_UpperArm *_LowerArm *_Hand",
    "*_Thumb# *_Index# *_Middle# *_Ring# *_Little#",
    { prefix: "Little_Red_" },
  ],
  Unreal: [
    "pelvis spine_01 spine_02 spine_03 neck_01 head head_end",
    "thigh_* calf_* foot_* ball_* clavicle_* upperarm_* lowerarm_* hand_*",
    "thumb_0#_* index_0#_* middle_0#_* ring_0#_* pinky_0#_*",
    { sides: ["l", "r"], rebuilds: [twistLeaves, controls] },
  ],
  Biped: [
    "Pelvis Spine Spine1 Spine2 Neck Head HeadNub",
    "*_Thigh *_Calf *_Foot *_Toe0 *_Clavicle *_UpperArm *_Forearm *_Hand",
    "*_Finger0# *_Finger1# *_Finger2# *_Finger3# *_Finger4#",
    { prefix: "Bip001 ", sides: ["L", "R"], rebuilds: [biped] },
  ],
  Rigify: [
    "spine spine.001 spine.002 spine.003 spine.004 spine.006 spine.006_end",
    "thigh.* shin.* foot.* toe.* shoulder.* upper_arm.* forearm.* hand.*",
    "thumb.0#.* f_index.0#.* f_middle.0#.* f_ring.0#.* f_pinky.0#.*",
    { prefix: "DEF-", sides: ["L", "R"], rebuilds: [twistChain, looseFeet] },
  ],
  VRoid: [
    "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head C_Head_end",
    "*_UpperLeg *_LowerLeg *_Foot *_ToeBase *_Shoulder *_UpperArm *_LowerArm *_Hand",
    "*_Thumb# *_Index# *_Middle# *_Ring# *_Little#",
    { prefix: "J_Bip_", sides: ["L", "R"], rebuilds: [tail] },
  ],
  Daz: [
    "hip abdomenLower abdomenUpper chestUpper neckLower head head_end",
    "*ThighBend *Shin *Foot *Toe *Collar *ShldrBend *ForearmBend *Hand",
    "*Thumb# *Index# *Mid# *Ring# *Pinky#",
    { sides: ["l", "r"], rebuilds: [twistChain] },
  ],
  "Character Creator": [
    "Hip Waist Spine01 Spine02 NeckTwist01 Head Head_end",
    "*_Thigh *_Calf *_Foot *_ToeBase *_Clavicle *_Upperarm *_Forearm *_Hand",
    "*_Thumb# *_Index# *_Mid# *_Ring# *_Pinky#",
    { prefix: "CC_Base_", sides: ["L", "R"], rebuilds: [twistLeaves] },
  ],
  Rokoko: [
    "Hips Spine1 Spine2 Spine3 Neck Head HeadTip",
    "*Thigh *Shin *Foot *Toe *Shoulder *Arm *ForeArm *Hand",
    "*Finger1_# *Finger2_# *Finger3_# *Finger4_# *Finger5_#",
  ],
  CMU: [
    "root lowerback upperback thorax lowerneck head head_end",
    "*femur *tibia *foot *toes *clavicle *humerus *radius *wrist",
    "*thumb# *index# *middle# *ring# *pinky#",
    { sides: ["l", "r"] },
  ],
  SMPL: [
    "pelvis spine1 spine2 spine3 neck head head_end",
    "*_hip *_knee *_ankle *_foot *_collar *_shoulder *_elbow *_wrist",
    "*_thumb# *_index# *_middle# *_ring# *_pinky#",
    { sides: ["left", "right"] },
  ],
  Japanese: [
    "腰 背骨 胸 上胸 首 頭 頭先",
    "*足 *ひざ *足首 *つま先 *肩 *腕 *ひじ *手首",
    "*親指# *人指# *中指# *薬指# *小指#",
    { sides: ["左", "右"] },
  ],
};

function namer([trunk, limbs, fingers, { prefix = "", sides = ["Left", "Right"] } = {}]) {
  return (part) => {
    const [, side, own, extra = ""] = part.match(/^(left|right)?(.*?)(Twist|Ik)?$/);
    if (!side) return prefix + (trunk.split(" ")[TRUNK.indexOf(own)] ?? own);
    const finger = FINGERS.findIndex((name) => own.startsWith(name));
    const joint = PARTS.filter((other) => other.startsWith(side + FINGERS[finger])).indexOf(part) + 1;
    const pattern = finger < 0 ? limbs.split(" ")[LIMBS.indexOf(own)] : fingers.split(" ")[finger].replace("#", joint);
    return `${prefix}${pattern.replace("*", sides[side === "left" ? 0 : 1])}${extra && `_${extra}`}`;
  };
}

const tableOf = ({ nodeOf }, parts = PARTS) => Object.fromEntries(parts.map((part) => [part, nodeOf(part)]));

for (const [title, scheme] of Object.entries(SCHEMES)) {
  test(`names: ${title}, with and without a skin`, async (t) => {
    for (const skin of [true, false]) {
      const human = await openHuman(t, { name: namer(scheme), rebuilds: scheme[3]?.rebuilds, skin });
      assert.deepEqual(findHumanoid(human.scene), tableOf(human));
    }
  });
}

test("numbers for names, with any axes, size, facing, pose and extra joints", async (t) => {
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    const twists = [[], [twistChain], [twistLeaves]][seed % 3];
    const rebuilds = [...twists, ...[controls, biped, tail, longSpine].filter(() => random() < 0.4)];
    const human = await openHuman(t, {
      name: () => String(Math.floor(random() * 1e6)),
      axes: () => randomTurn(random),
      size: 10 ** (random() * 4 - 2),
      facing: random() * 360,
      bind: armsLowered(random() * 85),
      rest: seed % 2 ? walk(random()) : undefined,
      skin: seed % 4 < 2,
      rebuilds,
    });
    // Which of four joints is the chest is a matter of taste.
    const parts = PARTS.filter((part) => part !== "chest");
    const { chest: _, ...found } = findHumanoid(human.scene) ?? {};
    assert.deepEqual(found, tableOf(human, parts), `seed ${seed}: ${rebuilds.map(({ name }) => name)}`);
  }
});

test("meshes and markers that are named like joints are passed over", async (t) => {
  const impostors = (joints) => {
    for (const { part, at } of joints.filter((joint) => /(Arm|Leg|Hand|Foot|head|hips)$/.test(joint.part)))
      joints.push({ part: `${part}Marker`, at, isBare: true });
  };
  const human = await openHuman(t, { rebuilds: [impostors], name: (part) => part.replace("Marker", "") });
  assert.deepEqual(findHumanoid(human.scene), tableOf(human));
});

test("nested copies of joints carry the skin, or the hips and the spine are siblings", async (t) => {
  const copies = (joints) => {
    for (const joint of joints.filter(({ part }) => part !== "headTip")) {
      joints.push({ part: `${joint.part}Copy`, parent: joint.part, at: joint.at });
      joint.isBare = true;
    }
  };
  const siblings = (joints) => Object.assign(joints[2], { parent: "root", follows: "hips" });
  for (const rebuilds of [[copies], [controls, siblings]]) {
    const human = await openHuman(t, { rebuilds, name: (part) => part.replace("Copy", "") });
    assert.deepEqual(findHumanoid(human.scene), tableOf(human));
  }
});

test("parts that a figure lacks are left out, and the keys keep the order of HUMAN_BONES", async (t) => {
  const scene = await open(t, characterBytes);
  const found = findHumanoid(scene);
  assert.equal(
    Object.values(found)
      .map((node) => scene.nodes.names[node])
      .join(" "),
    "Hips Spine Spine1 Neck Head LeftUpLeg LeftLeg LeftFoot RightUpLeg RightLeg RightFoot " +
      "LeftArm LeftForeArm LeftHand RightArm RightForeArm RightHand",
  );
  assert.deepEqual(
    Object.keys(found),
    HUMAN_BONES.filter((bone) => bone in found),
  );
  assert.equal(HUMAN_BONES.length, 55);
  for (const [i, bone] of HUMAN_BONES.entries()) assert.ok(HUMAN_BONES.indexOf(HUMAN_BONE_PARENTS[bone]) < i, bone);
});

test("a file's own table wins, even against the names", async (t) => {
  const swapped = (part) => part.replace(/^(left|right)/, (side) => (side === "left" ? "right" : "left"));
  const parts = PARTS.filter((part) => !/Toes|upperChest/.test(part));
  const human = await openHuman(t, { name: swapped, humanoid: (nodeOf) => tableOf({ nodeOf }, parts) });
  assert.deepEqual(findHumanoid(human.scene), tableOf(human, parts));
});

test("what is not human gives undefined", async (t) => {
  const legs = { leftUpperLeg: turn(X, -90), rightUpperLeg: turn(X, -90) };
  const onAllFours = { turns: { hips: turn(X, 90), ...legs, leftUpperArm: turn(Y, -90), rightUpperArm: turn(Y, 90) } };
  const lying = { turns: { hips: turn(Z, 90) } };
  assert.equal(findHumanoid((await openHuman(t, { bind: onAllFours })).scene), undefined);
  assert.notEqual(findHumanoid((await openHuman(t, { bind: lying })).scene), undefined);
  assert.equal(findHumanoid((await openHuman(t, { without: /Leg|Foot|Toes/ })).scene), undefined);
  assert.equal(
    findHumanoid((await openHuman(t, { without: /Leg|Foot|Toes/, name: (_, i) => `${i}` })).scene),
    undefined,
  );
  assert.equal(findHumanoid(await open(t, arm().fbx)), undefined);
  assert.equal(findHumanoid(await open(t, readProjectFile("examples/assets/warehouse.raw3d"))), undefined);
  assert.throws(() => findHumanoid({}), { name: "TypeError", message: /scene must be a scene/ });
});
