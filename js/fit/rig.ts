// Plans the plain hierarchy that can play a scene's clips, and takes the first look at each link's motion.
import type { Scene } from "rigreel";
import { SCALE, TRANSFORM_SIZE } from "../common/transform.js";
import { CarriedSolver, countHelpers, findJourneys } from "./carried.js";
import { findSpecialHeirs, WorldSolver } from "./inherited.js";
import { bakeTransforms, type LinkSignal, localSource, type Solver, solvedSource, transformAt } from "./links.js";
import { type Source, survey } from "./signal.js";
import type { Survey } from "./time.js";
import type { Timeline } from "./timeline.js";

/** Exporters leave scales this far from what was meant. At a metre it is a hundredth of the default tolerance. */
const SCALE_SLACK = 1e-5;
const AT_REST = new Float64Array(1);

export interface Rig {
  /** Each link's parent. The first links are the scene's nodes, and helpers follow. */
  readonly parents: number[];
  /** The node that each link is, or helps to place. */
  readonly nodes: number[];
  /** A transform for each link. */
  readonly rest: Float32Array;
  /** For each timeline, what samples the links that may move. */
  readonly sources: Source<LinkSignal>[][];
  readonly world: WorldSolver;
}

const rests = new WeakMap<Scene, Float32Array>();

/** Each of a scene's clips may get a rig of its own, and all start from these. */
function restTransforms(scene: Scene): Float32Array {
  if (!rests.has(scene)) rests.set(scene, bakeTransforms(scene, null, AT_REST));
  return rests.get(scene) as Float32Array;
}

function surveyed(source: Source<LinkSignal>): Source<LinkSignal> {
  survey(source);
  return source;
}

function surveyNodes(scene: Scene, timeline: Timeline): Source<LinkSignal>[] {
  const { movers, bystanders, sharedSurvey, range } = timeline;
  const look = (nodes: readonly number[], times: Survey) => surveyed(localSource(scene, timeline, nodes, times));
  const glanced = bystanders.length > 0 ? [look(bystanders, range.glance())] : [];
  if (sharedSurvey) return [look(movers, sharedSurvey), ...glanced];
  // The joints of one machine have the very same key times.
  const groups = new Map<Float64Array, number[]>();
  for (const node of movers) {
    const keys = timeline.keysOf("node", node);
    if (!groups.get(keys)?.push(node)) groups.set(keys, [node]);
  }
  return Array.from(groups, ([keys, nodes]) => look(nodes, range.survey(keys))).concat(glanced);
}

/** Marks the nodes that ever have a scale, and those on which it ever differs between the axes. */
function findScales(rest: Float32Array, sources: Source<LinkSignal>[]) {
  const count = rest.length / TRANSFORM_SIZE;
  const [scaled, uneven] = [new Uint8Array(count), new Uint8Array(count)];
  const note = (node: number, values: Float32Array, at: number) => {
    const x = values[at];
    if (Math.abs(values[at + 1] - x) + Math.abs(values[at + 2] - x) > SCALE_SLACK * Math.abs(x)) uneven[node] = 1;
    if (uneven[node] || Math.abs(x - 1) > SCALE_SLACK) scaled[node] = 1;
  };
  for (let node = 0; node < count; node++) note(node, rest, node * TRANSFORM_SIZE + SCALE);
  for (const { signals } of sources) {
    for (const { link, channel, values } of signals) {
      if (channel.path === "scale") for (let at = 0; at < values.length; at += 3) note(link, values, at);
    }
  }
  return { scaled, uneven };
}

function belowScale(parents: Int32Array, scaled: Uint8Array): number[] {
  const below = new Uint8Array(parents.length);
  const nodes: number[] = [];
  for (let node = 0; node < parents.length; node++) {
    const parent = parents[node];
    if (parent >= 0) below[node] = below[parent] | scaled[parent];
    if (below[node]) nodes.push(node);
  }
  return nodes;
}

/** Without `mayAddHelpers` the links are the nodes, under their parents at rest, and any shear is dropped. */
export function planRig(scene: Scene, timelines: readonly Timeline[], mayAddHelpers: boolean): Rig {
  const parents = Array.from(scene.nodes.parents);
  const nodes = [...parents.keys()];
  const ownRest = restTransforms(scene);
  const own = timelines.map((timeline) => surveyNodes(scene, timeline));
  const { scaled, uneven } = findScales(ownRest, own.flat());

  /** Puts a helper between a node and its parent. */
  const addHelper = (node: number): number => {
    nodes.push(node);
    parents[node] = parents.push(parents[node]) - 1;
    return parents[node];
  };
  const run = (solver: Solver, rest = solver.solve(undefined, AT_REST)) => ({
    links: solver.links,
    rest,
    sources: timelines.map((timeline) => surveyed(solvedSource(solver, timeline))),
  });

  const solved: ReturnType<typeof run>[] = [];
  const byWorld = new Set(findSpecialHeirs(scene, belowScale(scene.nodes.parents, scaled)));
  for (const { node, anchor, journey } of findJourneys(scene, timelines)) {
    const helperCount = countHelpers(journey, uneven);
    if (!mayAddHelpers && (helperCount > 0 || anchor !== parents[node])) byWorld.add(node);
    if (byWorld.has(node)) continue;
    parents[node] = anchor;
    const links = [...Array.from({ length: helperCount }, () => addHelper(node)), node];
    const solver = new CarriedSolver(scene, links, journey, uneven);
    solved.push(run(solver, solver.isPlainAtRest ? transformAt(ownRest, node) : undefined));
  }
  let world = new WorldSolver(scene, [...byWorld]);
  if (byWorld.size > 0) solved.push(run(world));
  if (mayAddHelpers && world.sheared.size > 0) {
    world = new WorldSolver(
      scene,
      [...byWorld],
      new Map([...world.sheared].map((node) => [node, addHelper(node)])),
      world.quotients,
    );
    solved[solved.length - 1] = run(world);
  }

  const rest = new Float32Array(parents.length * TRANSFORM_SIZE);
  rest.set(ownRest);
  const isSolved = new Uint8Array(parents.length);
  for (const { links, rest: transforms } of solved) {
    for (const [i, link] of links.entries()) {
      rest.set(transforms.subarray(i * TRANSFORM_SIZE, (i + 1) * TRANSFORM_SIZE), link * TRANSFORM_SIZE);
      isSolved[link] = 1;
    }
  }
  const sources = own.map((plain, i) => [
    ...plain.map(({ signals, read }) => ({ signals: signals.filter(({ link }) => !isSolved[link]), read })),
    ...solved.map((each) => each.sources[i]),
  ]);
  return { parents, nodes, rest, sources, world };
}

/** The links in an order that has parents first. */
export function parentsFirst(parents: readonly number[]): number[] {
  const order: number[] = [];
  const placed = new Uint8Array(parents.length);
  const waiting: number[] = [];
  for (let link = 0; link < parents.length; link++) {
    for (let at = link; at >= 0 && !placed[at]; at = parents[at]) {
      waiting.push(at);
      placed[at] = 1;
    }
    while (waiting.length > 0) order.push(waiting.pop() as number);
  }
  return order;
}
