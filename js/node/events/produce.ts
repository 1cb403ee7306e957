// `rigreel events` for one input.
import type { Scene, SceneEvent } from "rigreel";
import type { Job } from "../batch/task.js";
import { csvCell } from "../csv-cell.js";
import { motionWarnings, openScene } from "../open.js";
import { shortestDecimal } from "../sample/text.js";
import { type LabelledClip, rangeIn, selectClips, selectNodes } from "../selection.js";
import { toJson } from "../terminal.js";
import type { EventSettings } from "./command.js";
import { measureStays, type Stay } from "./lifetimes.js";
import { byTime, Locator } from "./locator.js";

const EVENT_COLUMNS = "time,type,node,path,parent,value,valueIndex,x,y,z,index,clip,file";
const STAY_COLUMNS = "node,path,from,to,duration,distance,appeared,disappeared,index,clip,file";
const PIECE_CHARACTERS = 1 << 16;

/** Its keys are the columns, in their order. */
type Row = Record<string, string | number | boolean | null>;
/** Adds a share of one clip to the progress shown. */
type Advance = (share: number) => void;

/** What makes a node a load, when the command names none. */
const marksLoad = ({ type }: SceneEvent): boolean => type === "shown" || type === "hidden" || type === "parent";

/** What an event's value refers to, in words. */
function valueText({ nodes, meshes, layers }: Scene, { type, value }: SceneEvent): string | null {
  if (typeof value !== "number") return value ?? null;
  if (value < 0) return null;
  return type === "parent" ? nodes.path(value) : (type === "mesh" ? meshes : layers)[value].name;
}

function* eventRows(scene: Scene, locator: Locator, events: SceneEvent[], advance: Advance): Generator<Row> {
  const { nodes } = scene;
  for (const [time, group] of byTime(events)) {
    const subjects = group.map(({ node }) => node);
    const positions = locator.positionsAt(subjects, time);
    advance(group.length / events.length);
    for (const [i, event] of group.entries()) {
      const { type, node, value } = event;
      const parent = locator.parentAt(node, time);
      const [x, y, z] = Array.from(positions.subarray(3 * i, 3 * i + 3), shortestDecimal);
      yield {
        time,
        type,
        node: nodes.names[node],
        path: nodes.path(node),
        parent: parent < 0 ? null : nodes.path(parent),
        value: valueText(scene, event),
        valueIndex: typeof value === "number" ? value : -1,
        x,
        y,
        z,
        index: node,
      };
    }
  }
}

const stayRow = ({ nodes }: Scene, { node, from, to, distance, appeared, disappeared }: Stay): Row => ({
  node: nodes.names[node],
  path: nodes.path(node),
  from,
  to,
  // To the nanosecond, or the subtraction's rounding would show as 61.469539999999995.
  duration: Math.round((to - from) * 1e9) / 1e9,
  distance: shortestDecimal(Math.fround(distance)),
  appeared,
  disappeared,
  index: node,
});

function* listRows(
  job: Job,
  scene: Scene,
  settings: EventSettings,
  chosen: Set<number>,
  clips: (LabelledClip & { from: number; to: number })[],
): Generator<Row> {
  const pose = scene.createPose();
  const fps = settings.fps ?? scene.file.frameRate ?? 30;
  const advance: Advance = (share) => job.advance(share / clips.length);
  for (const { clip, label, from, to } of clips) {
    const source = { clip: label, file: job.input };
    const all = scene.events(clip, { from, to });
    const drawn = pose.sample(clip, from).drawn.slice();
    const locator = new Locator(pose, clip, from, all);
    const events = all.filter(({ node }) => chosen.has(node));
    if (settings.lifetimes) {
      const loads = settings.nodes.length > 0 ? chosen : new Set(events.filter(marksLoad).map(({ node }) => node));
      const present = [...chosen].filter((node) => drawn[node] && loads.has(node));
      const stays = measureStays(locator, { present, events, from, to, fps }, advance);
      for (const stay of stays) yield { ...stayRow(scene, stay), ...source };
    } else {
      for (const row of eventRows(scene, locator, events, advance)) yield { ...row, ...source };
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
  const chosen = new Set(selectNodes(scene.nodes, settings.nodes));
  return encodeRows(listRows(job, scene, settings, chosen, ranges), settings);
}
