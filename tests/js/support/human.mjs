// A human rig that a test can rename, turn, resize and rebuild, and a walk for it. The arithmetic is Three.js's.
import { createScene } from "rigreel";
import { Matrix4, Quaternion, Vector3 } from "three";

export const vector = (x = 0, y = 0, z = 0) => new Vector3(x, y, z);
export const [X, Y, Z] = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)];
export const turn = (axis, degrees) => new Quaternion().setFromAxisAngle(axis, (degrees * Math.PI) / 180);
export const product = (...turns) => turns.reduce((all, one) => all.multiply(one), new Quaternion());

export function seeded(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export const randomTurn = (random) => new Quaternion(...[0, 1, 2, 3].map(() => random() - 0.5)).normalize();

const ADULT = { thigh: 0.44, shin: 0.42, hipWidth: 0.09, ankle: 0.08, foot: 0.13, arm: 0.28, back: 0.12 };
const FINGERS = { Index: 0.03, Middle: 0.01, Ring: -0.01, Little: -0.03 };

/** Each joint as { part, parent, at }, in a T-pose that faces +Z. */
function tPose(shape) {
  const { thigh, shin, hipWidth, ankle, foot, arm, back } = { ...ADULT, ...shape };
  const joints = [{ part: "hips", at: vector(0, ankle + shin + thigh + 0.05, 0) }];
  const add = (part, parent, x, y, z) =>
    joints.push({ part, parent, at: vector(x, y, z).add(joints.find((joint) => joint.part === parent).at) });
  add("spine", "hips", 0, 0.09, 0);
  add("chest", "spine", 0, back, 0);
  add("upperChest", "chest", 0, back, 0);
  add("neck", "upperChest", 0, 0.17, 0);
  add("head", "neck", 0, 0.11, 0.02);
  add("headTip", "head", 0, 0.2, 0);
  for (const [side, x] of Object.entries({ left: 1, right: -1 })) {
    add(`${side}UpperLeg`, "hips", x * hipWidth, -0.05, 0);
    add(`${side}LowerLeg`, `${side}UpperLeg`, 0, -thigh, 0);
    add(`${side}Foot`, `${side}LowerLeg`, 0, -shin, 0);
    add(`${side}Toes`, `${side}Foot`, 0, 0.02 - ankle, foot);
    add(`${side}Shoulder`, "upperChest", x * 0.05, 0.12, 0);
    add(`${side}UpperArm`, `${side}Shoulder`, x * 0.12, 0, 0);
    add(`${side}LowerArm`, `${side}UpperArm`, x * arm, 0, 0);
    add(`${side}Hand`, `${side}LowerArm`, x * arm * 0.92, 0, 0);
    add(`${side}ThumbMetacarpal`, `${side}Hand`, x * 0.025, -0.015, 0.03);
    add(`${side}ThumbProximal`, `${side}ThumbMetacarpal`, x * 0.025, -0.01, 0.025);
    add(`${side}ThumbDistal`, `${side}ThumbProximal`, x * 0.02, -0.008, 0.02);
    for (const [finger, z] of Object.entries(FINGERS)) {
      add(`${side}${finger}Proximal`, `${side}Hand`, x * 0.09, 0, z);
      add(`${side}${finger}Intermediate`, `${side}${finger}Proximal`, x * 0.04, 0, 0);
      add(`${side}${finger}Distal`, `${side}${finger}Intermediate`, x * 0.025, 0, 0);
    }
  }
  return joints;
}

/** The parts that the rig has, which are VRM's names. */
export const PARTS = tPose().flatMap(({ part }) => (part === "headTip" ? [] : part));

/** Changes to the hierarchy. `follows` is the joint that a moved one still goes with. */
export const REBUILDS = {
  /** Within each limb's bones, as Daz and Rigify have them. */
  twistChain(joints) {
    for (const end of joints.filter(({ part }) => /(LowerArm|Hand|LowerLeg)$/.test(part))) {
      const at = end.at.clone().lerp(joints.find(({ part }) => part === end.parent).at, 0.5);
      joints.splice(joints.indexOf(end), 0, { part: `${end.parent}Twist`, parent: end.parent, at });
      end.parent = `${end.parent}Twist`;
    }
  },
  /** Beside them, as Unreal has them. */
  twistLeaves(joints) {
    for (const end of joints.filter(({ part }) => /(LowerArm|Hand|LowerLeg)$/.test(part))) {
      const at = end.at.clone().lerp(joints.find(({ part }) => part === end.parent).at, 0.5);
      joints.push({ part: `${end.parent}Twist`, parent: end.parent, at });
    }
  },
  /** A root on the floor, with IK targets that nothing follows. */
  controls(joints) {
    joints[0].parent = "root";
    joints.unshift({ part: "root", at: vector(), isBare: true });
    for (const { part, at } of joints.filter((joint) => /(Foot|Hand)$/.test(joint.part)))
      joints.push({ part: `${part}Ik`, parent: "root", at, isBare: true });
  },
  longSpine(joints) {
    const chest = joints.find(({ part }) => part === "chest");
    const at = chest.at.clone().lerp(joints.find(({ part }) => part === "spine").at, 0.5);
    joints.splice(joints.indexOf(chest), 0, { part: "waist", parent: "spine", at });
    chest.parent = "waist";
  },
  tail(joints) {
    for (let i = 0; i < 5; i++)
      joints.push({ part: `tail${i}`, parent: i ? `tail${i - 1}` : "hips", at: vector(0, 0.95, -0.1 - 0.12 * i) });
  },
  /** Thighs under the spine, and collar bones under the neck. */
  biped(joints) {
    for (const joint of joints) {
      if (/UpperLeg$/.test(joint.part)) Object.assign(joint, { parent: "spine", follows: "hips" });
      if (/Shoulder$/.test(joint.part)) Object.assign(joint, { parent: "neck", follows: "upperChest" });
    }
  },
  /** Feet that hang from the root. */
  looseFeet(joints) {
    if (joints[0].part !== "root") {
      joints[0].parent = "root";
      joints.unshift({ part: "root", at: vector(), isBare: true });
    }
    for (const joint of joints)
      if (/Foot$/.test(joint.part)) Object.assign(joint, { parent: "root", follows: joint.parent });
  },
};

/** A pose is { hips: a position, turns: { part: its turn from the T-pose, on top of its parent's } }. */
function solve(joints, { hips, turns }) {
  const solved = new Map();
  for (const { part, parent, follows = parent, at } of joints) {
    const above = solved.get(follows) ?? { turn: new Quaternion(), position: vector(), at: vector() };
    const position = at.clone().sub(above.at).applyQuaternion(above.turn).add(above.position);
    const own = product(above.turn, turns[part] ?? new Quaternion());
    solved.set(part, { at, turn: own, position: part === "hips" && hips ? hips : position });
  }
  return solved;
}

export const armsLowered = (degrees) => ({
  turns: { leftUpperArm: turn(Z, -degrees), rightUpperArm: turn(Z, degrees) },
});

export const STEP_SECONDS = 0.5;
/** A foot is flat and still for this share of its cycle. The left one lands at 0, and the right half a cycle later. */
export const STANCE = 0.6;
const SPEED = 0.8;

/** The adult's walk along +Z, with swaying hips, planted feet, swinging arms and curling fingers. */
export function walk(seconds) {
  const { thigh, shin, hipWidth, ankle } = ADULT;
  const cycles = seconds / (2 * STEP_SECONDS);
  const wave = Math.cos(2 * Math.PI * cycles);
  const sway = Math.sin(2 * Math.PI * cycles);
  const pelvis = product(turn(Y, -10 * wave), turn(Z, 4 * sway));
  const hips = vector(0.02 * sway, 0.93, SPEED * seconds);
  const turns = {
    hips: pelvis,
    spine: product(turn(Y, 8 * wave), turn(X, 4)),
    chest: turn(Y, 6 * wave),
    upperChest: turn(Z, -4 * sway),
    neck: turn(X, -3),
    head: turn(Y, 25 * sway),
  };
  for (const [side, x] of Object.entries({ left: 1, right: -1 })) {
    const phase = cycles + (x > 0 ? 0 : 0.5);
    const swing = Math.max(0, (phase % 1) - STANCE) / (1 - STANCE);
    const steps = Math.floor(phase) + swing * swing * (3 - 2 * swing) + STANCE / 2 - (x > 0 ? 0 : 0.5);
    const goal = vector(x * hipWidth, ankle + 0.12 * Math.sin(Math.PI * swing), steps * 2 * STEP_SECONDS * SPEED);
    const leg = goal.sub(
      vector(x * hipWidth, -0.05, 0)
        .applyQuaternion(pelvis)
        .add(hips),
    );
    const angleOpposite = (c, a, b) => (Math.acos((a * a + b * b - c * c) / (2 * a * b)) * 180) / Math.PI;
    const aimed = new Quaternion().setFromUnitVectors(vector(0, -1, 0), leg.clone().normalize());
    const upper = product(aimed, turn(X, -angleOpposite(shin, thigh, leg.length())));
    const knee = turn(X, 180 - angleOpposite(leg.length(), thigh, shin));
    Object.assign(turns, {
      [`${side}UpperLeg`]: product(pelvis.clone().invert(), upper),
      [`${side}LowerLeg`]: knee,
      [`${side}Foot`]: product(upper, knee).invert(),
      [`${side}Shoulder`]: turn(Z, -x * 5),
      [`${side}UpperArm`]: product(turn(X, 25 * x * wave), turn(Z, -x * 70)),
      [`${side}LowerArm`]: turn(Y, -x * (40 - 20 * x * wave)),
      [`${side}Hand`]: product(turn(X, 30 * sway), turn(Z, -x * 15)),
      [`${side}ThumbProximal`]: turn(Y, x * 20 * (1 + wave)),
    });
    for (const finger of Object.keys(FINGERS))
      for (const joint of ["Proximal", "Intermediate"]) turns[side + finger + joint] = turn(Z, -x * (30 + 20 * wave));
  }
  return { hips, turns };
}

/** A small box at each joint that is not bare. Those of the feet reach the floor, and that of the hips `girth` ahead and behind. */
function skinOf(joints, matrices, toWorld, bind, { morphs = [], girth = 0.04 }) {
  const skinned = [...joints.keys()].filter((i) => !joints[i].isBare && joints[i].part !== "headTip");
  const positions = skinned.flatMap((i) => {
    const { position, turn: own } = bind.get(joints[i].part);
    const depth = /(Foot|Toes)$/.test(joints[i].part) ? joints[i].at.y : 0.01;
    const half = joints[i].part === "hips" ? girth : 0.04;
    return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
      vector(corner & 1 ? 0.02 : -0.02, corner & 2 ? 0.01 : -depth, corner & 4 ? half : -half)
        .applyQuaternion(own)
        .add(position)
        .applyMatrix4(toWorld)
        .toArray(),
    );
  });
  const owners = skinned.flatMap((_, joint) => Array(8).fill(joint));
  return {
    positions,
    topology: "points",
    skin: {
      joints: skinned,
      inverseBindMatrices: skinned.flatMap((i) => matrices[i].clone().invert().elements),
      influences: { joints: owners, weights: owners.map(() => 1) },
    },
    morphs: morphs.map((name) => ({ name, shapes: [{ vertices: [0], positionOffsets: [0, 0, 1] }] })),
  };
}

/**
 * Describes the rig for createScene().
 * - `name(part, index)` names a joint, and `axes(part)` gives its own axes in the T-pose.
 * - `bind` and `rest` are poses, and `motion(seconds)` gives one. `skin: false` leaves it no bind pose.
 * - `size` scales it, `unit` is the scale of a node above it, and `facing` turns it, in degrees.
 * - `mirrored(part)` gives a joint a negative scale, and `without` is a pattern of parts to leave out.
 */
export function describeHuman(options = {}) {
  const { shape, rebuilds = [], name = String, axes = () => new Quaternion(), mirrored = () => false } = options;
  const { bind = { turns: {} }, rest = bind, motion, seconds = 2, skin = true, tracks = [] } = options;
  const { size = 1, unit = 1, facing = 0, without = /^$/, humanoid } = options;
  const joints = tPose(shape).filter(({ part }) => !without.test(part));
  for (const rebuild of rebuilds) rebuild(joints);
  const parts = joints.map(({ part }) => part);
  const parents = joints.map(({ parent }) => parts.indexOf(parent));
  const ownAxes = parts.map(axes);
  const toWorld = new Matrix4().compose(vector(), turn(Y, facing), vector(size, size, size));
  const container = new Matrix4().makeScale(unit, unit, unit);
  const worldsOf = (pose) =>
    [...solve(joints, pose).values()].map(({ position, turn: own }, i) => {
      const scale = vector(mirrored(parts[i]) ? -1 : 1, 1, 1).multiplyScalar(unit / size);
      return new Matrix4().compose(position, product(own, ownAxes[i]), scale).premultiply(toWorld);
    });
  const localsOf = (pose) =>
    worldsOf(pose).map((world, i, worlds) => {
      const local = [vector(), new Quaternion(), vector()];
      (worlds[parents[i]] ?? container)
        .clone()
        .invert()
        .multiply(world)
        .decompose(...local);
      const [translation, rotation, scale] = local.map((part) => part.toArray());
      return { translation, rotation, scale };
    });

  const nodes = localsOf(rest).map((local, i) => ({
    ...local,
    name: name(parts[i], i),
    kind: "joint",
    parent: parents[i] + 1,
  }));
  const times = Array.from({ length: seconds * 60 + 1 }, (_, frame) => frame / 60);
  const frames = motion ? times.map((time) => localsOf(motion(time))) : [];
  const keyed = joints.flatMap(({ part, follows }, i) =>
    (part === "hips" || follows ? ["rotation", "translation"] : ["rotation"]).map((property) => {
      return { node: i + 1, property, times, values: frames.flatMap((locals) => locals[i][property]) };
    }),
  );
  const mesh = skin && skinOf(joints, worldsOf(bind), toWorld, solve(joints, bind), options);
  if (mesh) mesh.skin.joints = mesh.skin.joints.map((joint) => joint + 1);
  const nodeOf = (part) => (parts.includes(part) ? parts.indexOf(part) + 1 : undefined);
  return {
    nodeOf,
    /** Where a part is in a pose, by arithmetic alone. */
    positionIn: (pose, part) => solve(joints, pose).get(part).position.clone().applyMatrix4(toWorld),
    description: {
      nodes: [{ name: "Armature", scale: [unit, unit, unit] }, ...nodes, ...(mesh ? [{ name: "Body", mesh: 0 }] : [])],
      meshes: mesh ? [mesh] : [],
      clips: motion ? [{ name: "motion", tracks: [...keyed, ...tracks] }] : [],
      humanoid: humanoid?.(nodeOf),
    },
  };
}

/** As describeHuman(), with the scene, which is disposed of when the test ends. */
export async function openHuman(t, options) {
  const human = describeHuman(options);
  const scene = await createScene(human.description);
  t.after(() => scene.dispose());
  const matrixOf = (pose, part) => new Matrix4().fromArray(pose.worldMatrices, human.nodeOf(part) * 16);
  return {
    ...human,
    scene,
    clip: scene.clips[0],
    matrixOf,
    positionOf: (pose, part) => vector().setFromMatrixPosition(matrixOf(pose, part)),
  };
}
