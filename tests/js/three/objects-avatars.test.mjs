// fromObject3D(), and the recipe that puts an FBX clip on an avatar from GLTFLoader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findHumanoid } from "rigreel";
import { fromObject3D, toAnimationClip } from "rigreel/three";
import {
  Bone,
  BoxGeometry,
  BufferAttribute,
  Group,
  Mesh,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { arm, assertNear, characterBytes, line, open, worldPosition } from "../support/core.mjs";
import { QUAD } from "../support/fbx-writer.mjs";
import { exportGlb, loadGlb, placeOf, pointsOf, show } from "../support/objects.mjs";

/** A tall figure in a T-pose that faces +Z: each part, its parent, and its step from that. */
const FIGURE = [
  ["hips", undefined, 0, 1.05, 0],
  ["spine", "hips", 0, 0.12, 0],
  ["chest", "spine", 0, 0.18, 0],
  ["neck", "chest", 0, 0.24, 0],
  ["head", "neck", 0, 0.1, 0],
  ...[
    ["left", 1],
    ["right", -1],
  ].flatMap(([side, x]) => [
    [`${side}Shoulder`, "chest", 0.05 * x, 0.18, 0],
    [`${side}UpperArm`, `${side}Shoulder`, 0.13 * x, 0, 0],
    [`${side}LowerArm`, `${side}UpperArm`, 0.3 * x, 0, 0],
    [`${side}Hand`, `${side}LowerArm`, 0.27 * x, 0, 0],
    [`${side}UpperLeg`, "hips", 0.1 * x, -0.05, 0],
    [`${side}LowerLeg`, `${side}UpperLeg`, 0, -0.47, 0],
    [`${side}Foot`, `${side}LowerLeg`, 0, -0.45, 0],
    [`${side}Toes`, `${side}Foot`, 0, -0.07, 0.13],
  ]),
];

/** Built with Three.js alone, with a small box on each bone. */
function figure(nameOf, facing = 1) {
  const [root, parts] = [new Group(), new Map()];
  for (const [part, parent, x, y, z] of FIGURE) {
    const bone = Object.assign(new Bone(), { name: nameOf(part, parts.size) });
    bone.position.set(x * facing, y, z * facing);
    (parts.get(parent) ?? root).add(bone);
    parts.set(part, bone);
  }
  const bones = [...parts.values()];
  const boxes = bones.map((bone, joint) => {
    const box = new BoxGeometry(0.02, 0.02, 0.02).translate(...bone.getWorldPosition(new Vector3()).toArray());
    const each = (Type, first) =>
      new BufferAttribute(
        new Type(24 * 4).map((_, i) => (i % 4 === 0 ? first : 0)),
        4,
      );
    return box.setAttribute("skinIndex", each(Uint16Array, joint)).setAttribute("skinWeight", each(Float32Array, 1));
  });
  const body = Object.assign(new SkinnedMesh(mergeGeometries(boxes), new MeshStandardMaterial()), { name: "body" });
  root.add(body).updateMatrixWorld(true);
  body.bind(new Skeleton(bones));
  return { root, parts, body };
}

async function sceneOf(t, object) {
  const scene = await fromObject3D(object);
  t.after(() => scene.dispose());
  return scene;
}

test("the scene has the object's hierarchy, and deforms as Three.js does", async (t) => {
  const { root, parts, body } = figure((part) => part);
  root.position.set(1, 2, 3);
  root.scale.setScalar(2);
  parts.get("leftUpperArm").rotation.z = 1;
  Object.assign(parts.get("neck"), { matrixAutoUpdate: false }).matrix.makeRotationX(0.5).setPosition(0, 0.3, 0);
  const { position } = body.geometry.attributes;
  body.geometry.morphAttributes.position = [
    new BufferAttribute(
      position.array.map((value) => value + 0.1),
      3,
    ),
  ];
  body.updateMorphTargets();
  body.morphTargetInfluences[0] = 0.5;
  root.updateMatrixWorld(true);
  const scene = await sceneOf(t, root);
  const pose = scene.createPose();
  for (const [part] of FIGURE) assertNear(worldPosition(pose, part), placeOf(root, part), 1e-5, part);
  assertNear(pose.deform(scene.nodes.indexOf("body")).positions, pointsOf(body), 1e-5);
  assert.equal(scene.nodes.kinds[scene.nodes.indexOf("head")], "joint");
});

test("a bound clip finds objects whose names a track cannot spell, and morphs by name", async (t) => {
  const { fbx } = arm();
  const jaw = fbx.morph(fbx.mesh("face", QUAD), "jaw", [{ points: [0], offsets: [0, 0, 1] }]);
  fbx.clip("talk").animate(jaw, "DeformPercent", line(0, 100));
  const motion = await open(t, fbx);

  const [shoulder, elbow, hand] = ["arm/shoulder.L", "elbow", "hand"].map((name) =>
    Object.assign(new Bone(), { name }),
  );
  elbow.position.x = 1;
  hand.position.x = 0.5;
  const geometry = new BoxGeometry();
  geometry.morphAttributes.position = ["blink", "jaw"].map((name) =>
    Object.assign(geometry.attributes.position.clone(), { name }),
  );
  const face = Object.assign(new Mesh(geometry), { name: "face" });
  const root = new Group().add(shoulder.add(elbow.add(hand)), face);
  const avatar = await sceneOf(t, root);
  const rename = (name) => (name === "shoulder" ? shoulder.name : name);
  const clipOf = (name) => toAnimationClip(avatar, avatar.bindClip(motion.findClip(name), { rename }));
  show(root, clipOf("swing"), 1);
  assertNear(placeOf(root, "hand"), [0, 1.5, 0], 1e-3);
  show(root, clipOf("talk"), 0.25);
  assertNear(face.morphTargetInfluences, [0, 0.25], 1e-3);
});

const vrm0 = (nodes) => ({ VRM: { humanoid: { humanBones: nodes.map(([bone, node]) => ({ bone, node })) } } });
const vrm1 = (nodes) => ({
  VRMC_vrm: {
    specVersion: "1.0",
    humanoid: { humanBones: Object.fromEntries(nodes.map(([bone, node]) => [bone, { node }])) },
  },
});
/** A VRM's bones are named here as the other side's, so that only its table can tell. VRM 0 faces -Z. */
const misnamed = (part) => part.replace(/left|right/, (side) => (side === "left" ? "right" : "left"));
const AVATARS = {
  "a glTF avatar": { nameOf: (part) => `rig:${part}`, facing: 1 },
  "a VRM 1 avatar": { nameOf: misnamed, facing: 1, extensionsOf: vrm1 },
  "a VRM 0 avatar": { nameOf: (_, index) => `n${index}`, facing: -1, extensionsOf: vrm0 },
};
for (const [kind, { nameOf, facing, extensionsOf }] of Object.entries(AVATARS)) {
  test(`three lines put the fox's wave on ${kind} from GLTFLoader`, async (t) => {
    const { root, parts } = figure(nameOf, facing);
    const gltf = await loadGlb(
      await exportGlb(root, (json, nodeMap) => {
        if (extensionsOf) json.extensions = extensionsOf([...parts].map(([part, bone]) => [part, nodeMap.get(bone)]));
      }),
    );
    const motion = await open(t, characterBytes);

    const avatar = await sceneOf(t, gltf);
    const clip = toAnimationClip(avatar, avatar.retarget(motion.findClip("Wave")));
    show(gltf.scene, clip, 0.6);

    const at = (part) => new Vector3(...placeOf(gltf.scene, parts.get(part).name.replace(":", "")));
    const [pose, fox] = [motion.createPose().sample("Wave", 0.6), findHumanoid(motion)];
    const foxAt = (part) => new Vector3().fromArray(pose.worldMatrices, fox[part] * 16 + 12);
    for (const side of ["left", "right"]) {
      for (const [from, to, length] of [
        ["UpperArm", "LowerArm", 0.3],
        ["LowerArm", "Hand", 0.27],
      ]) {
        const limb = at(side + to).sub(at(side + from));
        const wanted = foxAt(side + to)
          .sub(foxAt(side + from))
          .multiply(new Vector3(facing, 1, facing));
        assertNear(limb.length(), length, 1e-4);
        assert.ok(limb.angleTo(wanted) < 0.1, `${side}${from} is ${limb.angleTo(wanted)} radians off`);
      }
      assertNear(at(`${side}Foot`).y, 0.08, 0.03);
    }
  });
}

test("what is no Object3D, or lacks its bones, is refused by name", async () => {
  await assert.rejects(fromObject3D({}), { name: "TypeError", message: /^object must be/ });
  await assert.rejects(fromObject3D(figure((part) => part).body), { name: "RangeError", message: /"hips" of "body"/ });
});
