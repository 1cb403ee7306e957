// `rigreel events` for one input.
import type { Clip, Pose, Scene, SceneEvent } from "rigreel";
import type { Job } from "../batch/task.js";
import { csvCell } from "../csv-cell.js";
import { motionWarnings, openScene } from "../open.js";
import { shortestDecimal } from "../sample/text.js";
import { type LabelledClip, rangeIn, selectClips, selectNodes } from "../selection.js";
import { toJson } from "../terminal.js";
import type { EventSettings } from "./command.js";
import { measureStays } from "./lifetimes.js";

const EVENT_COLUMNS = "time,type,node,path,parent,value,valueIndex,x,y,z,index,clip,file";
const STAY_COLUMNS = "node,path,from,to,duration,distance,appeared,disappeared,index,clip,file";
/** What makes a node a load, when the command names none. */
const LOAD_EVENTS: readonly SceneEvent["type"][] = ["shown", "hidden", "parent"];
const PIECE_CHARACTERS = 1 << 16;

/** Its keys are the columns, in their order. */
type Row = Record<string, string | number | boolean | null>;

/** What an event's value refers to, in words. */
function valueText({ nodes, meshes, layers }: Scene, { type, value }: SceneEvent): string | null {
  if (typeof value !== "number") return value ?? null;
  if (value < 0) return null;
  return type === "parent" ? nodes.path(value) : (type === "mesh" ? meshes : layers)[value].name;
}

function* eventRows(job: Job, pose: Pose, clip: Clip, events: SceneEvent[], share: number): Generator<Row> {
  const { scene, worldMatrices, parents } = pose;
  for (const [i, event] of events.entries()) {
    const { time, type, node, value } = event;
    if (time !== events[i - 1]?.time) pose.sample(clip, time);
    const [x, y, z] = Array.from(worldMatrices.subarray(16 * node + 12, 16 * node + 15), shortestDecimal);
    job.advance(share / events.length);
    yield {
      time,
      type,
      node: scene.nodes.names[node],
      path: scene.nodes.path(node),
      parent: parents[node] < 0 ? null : scene.nodes.path(parents[node]),
      value: valueText(scene, event),
      valueIndex: typeof value === "number" ? value : -1,
      x,
      y,
      z,
      index: node,
    };
  }
}

function* listRows(
  job: Job,
  scene: Scene,
  settings: EventSettings,
  chosen: Int32Array,
  clips: (LabelledClip & { from: number; to: number })[],
): Generator<Row> {
  const { nodes } = scene;
  const pose = scene.createPose();
  const fps = settings.fps ?? scene.file.frameRate ?? 30;
  for (const { clip, label, from, to } of clips) {
    const events = scene.events(clip, { nodes: chosen, from, to });
    const source = { clip: label, file: job.input };
    if (!settings.lifetimes) {
      for (const row of eventRows(job, pose, clip, events, 1 / clips.length)) yield { ...row, ...source };
      continue;
    }
    const switched = events.filter(({ type }) => LOAD_EVENTS.includes(type)).map(({ node }) => node);
    const loads = settings.nodes.length > 0 ? chosen : Int32Array.from(new Set(switched)).sort();
    const advance = (share: number): void => job.advance(share / clips.length);
    for (const stay of measureStays(pose, { clip, nodes: loads, events, from, to, fps }, advance)) {
      yield {
        node: nodes.names[stay.node],
        path: nodes.path(stay.node),
        from: stay.from,
        to: stay.to,
        duration: stay.to - stay.from,
        distance: shortestDecimal(Math.fround(stay.distance)),
        appeared: stay.appeared,
        disappeared: stay.disappeared,
        index: stay.node,
        ...source,
      };
    }
  }
}

function* encodeRows(rows: Iterable<Row>, { format, lifetimes, toTerminal }: EventSettings): Generator<Uint8Array> {
  if (format === "csv") yield Buffer.from(`${lifetimes ? STAY_COLUMNS : EVENT_COLUMNS}\n`);
  const cell = (value: Row[string]): string | number =>
    typeof value === "string" ? csvCell(value, toTerminal) : value === null ? "" : Number(value);
  let text = "";
  for (const row of rows) {
    text += `${format === "csv" ? Object.values(row).map(cell).join(",") : toJson(row)}\n`;
    if (text.length < PIECE_CHARACTERS) continue;
    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}

export async function produceEvents(job: Job, settings: EventSettings): Promise<Iterable<Uint8Array>> {
  // A scene without its meshes would have no changes of mesh.
  const scene = job.keep(await openScene(job.input, { ...settings.load, motionOnly: settings.lifetimes }));
  job.warn(...motionWarnings(scene));
  const clips = selectClips(job, scene, settings);
  if (clips.length === 0) job.warn("has no clip, so nothing happens in it");
  const ranges = clips.map((each) => ({ ...each, ...rangeIn(each.clip, settings) }));
  return encodeRows(listRows(job, scene, settings, selectNodes(scene.nodes, settings.nodes), ranges), settings);
}
