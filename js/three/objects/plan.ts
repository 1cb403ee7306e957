// Which objects stand for a scene's nodes, and under which names. Objects and clips are made apart, and must agree.
import type { CameraState, Scene } from "rigreel";
import { Matrix4, PropertyBinding, type Quaternion } from "three";
import { cameraTurn } from "./cameras.js";
import { type Hierarchy, restHierarchy } from "./hierarchy.js";
import { type MorphTarget, morphTargetsOf, UniqueNames } from "./names.js";

/** One mesh that a node draws at some time. */
export interface Drawing {
  readonly mesh: number;
  /** Of the object that draws it: the node's own, or a child of that. */
  readonly name: string;
  readonly morphTargets: readonly Pick<MorphTarget, "name" | "column">[];
}

export interface NodePlan {
  readonly name: string;
  /** What the node's own object is. Whatever else the node shows becomes a child of it. */
  readonly role: "group" | "bone" | "mesh" | "camera" | "light";
  readonly drawings: readonly Drawing[];
  /** Follows the node's rotation, to make a camera look along -Z. */
  readonly turn?: Quaternion | undefined;
}

export interface Plan {
  readonly nodes: readonly NodePlan[];
  readonly rest: Hierarchy;
  /** For the helper above a node, should it need one. */
  helperName(node: number): string;
}

/** What a scene's clips are made for: the host's objects after fromObject3D(), and else those of toObject3D(). */
export const targetPlans = new WeakMap<Scene, Plan>();

/** The nodes that are ever hidden, and each node's meshes. */
function surveyDrawing(scene: Scene, drawnAtRest: Uint8Array) {
  const hides = drawnAtRest.map((drawn) => 1 - drawn);
  const meshes = Array.from(scene.nodes.meshes, (mesh) => (mesh < 0 ? [] : [mesh]));
  const note = (node: number, mesh: number) => {
    if (mesh >= 0 && !meshes[node].includes(mesh)) meshes[node].push(mesh);
  };
  for (const clip of scene.nodes.switching.includes(1) ? scene.clips : []) {
    const [from, to] = [Math.min(0, clip.keyRange[0]), Math.max(clip.duration, clip.keyRange[1])];
    const start = scene.bake(clip, { times: [from], channels: ["drawn", "meshes"] });
    for (const [node, mesh] of start.meshes.entries()) {
      note(node, mesh);
      if (!start.drawn[node] || mesh !== scene.nodes.meshes[node]) hides[node] = 1;
    }
    for (const { node, type, value } of scene.events(clip, { from, to })) {
      if (type === "mesh") note(node, value as number);
      if (type === "mesh" || type === "hidden") hides[node] = 1;
    }
  }
  return { hides, meshes };
}

/** The nodes that are joints, or that some skin follows. A mesh's unweighted points follow its own node. */
function findBones({ nodes, meshes }: Scene): Uint8Array {
  const isBone = new Uint8Array(nodes.kinds.map((kind) => +(kind === "joint")));
  for (const [mesh, { skin }] of meshes.entries()) {
    for (const joint of skin?.joints ?? []) if (joint >= 0 && nodes.meshes[joint] !== mesh) isBone[joint] = 1;
  }
  return isBone;
}

/**
 * Namesakes are numbered if a track may have to tell them apart. A bone is the first to keep its name, since other
 * files' clips look for it.
 */
function nameNodes(scene: Scene, isBone: Uint8Array, mayBeAnimated: (node: number) => boolean): string[] {
  const names = scene.nodes.names.map(PropertyBinding.sanitizeNodeName);
  const keepers = new Map<string, number>();
  const contested = new Set<string>();
  names.forEach((name, node) => {
    const keeper = keepers.get(name);
    if (keeper === undefined || isBone[node] > isBone[keeper]) keepers.set(name, node);
    if (mayBeAnimated(node)) contested.add(name);
  });
  const unique = new UniqueNames(names);
  return names.map((name, node) => {
    if (name === "") return mayBeAnimated(node) ? unique.after("node") : name;
    return keepers.get(name) === node || !contested.has(name) ? name : unique.after(name);
  });
}

/** Whether a node's camera or light stands off its origin. */
function isShifted(scene: Scene, node: number): boolean {
  return (
    scene.nodes
      .meshTransform(node)
      ?.subarray(12, 15)
      .some((length) => length !== 0) ?? false
  );
}

export function makePlan(scene: Scene, mayBeAnimated: (node: number) => boolean = () => true): Plan {
  const pose = scene.createPose();
  const { hides, meshes } = surveyDrawing(scene, pose.drawn);
  const isBone = findBones(scene);
  const names = nameNodes(scene, isBone, mayBeAnimated);
  const unique = new UniqueNames(names);
  const parents = new Set(scene.nodes.parents);
  const cameras = new Map<number, CameraState>(pose.cameras().map((camera) => [camera.node, camera]));
  const lights = new Set(pose.lights().map(({ node }) => node));
  const morphTargets = scene.meshes.map(morphTargetsOf);

  const roleOf = (node: number): Pick<NodePlan, "role" | "turn"> => {
    if (isBone[node]) return { role: "bone" };
    // Three.js hides an object's children with it, and the scene does not.
    const mayHideItself = !(hides[node] && (parents.has(node) || lights.has(node)));
    if (meshes[node].length > 0) return { role: meshes[node].length === 1 && mayHideItself ? "mesh" : "group" };
    if (isShifted(scene, node)) return { role: "group" };
    const camera = cameras.get(node);
    if (!camera) return { role: lights.has(node) ? "light" : "group" };
    const turn = cameraTurn(camera, new Matrix4().fromArray(pose.worldMatrices, node * 16));
    return turn && parents.has(node) ? { role: "group" } : { role: "camera", turn };
  };
  const nodes = names.map((name, node) => {
    const { role, turn } = roleOf(node);
    const drawings = meshes[node].map((mesh) => ({
      mesh,
      name: role === "mesh" ? name : unique.after(`${name}_mesh`),
      morphTargets: morphTargets[mesh],
    }));
    return { name, role, turn, drawings };
  });
  pose.dispose();
  const helperNames: string[] = [];
  const helperName = (node: number) => (helperNames[node] ??= unique.after(`${names[node]}_helper`));
  const rest = restHierarchy(scene);
  // Those of the rest pose are named first, so that every plan of one scene names them alike.
  for (const node of rest.helpers.keys()) helperName(node);
  return { nodes, rest, helperName };
}
