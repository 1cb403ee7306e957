import { csvCell } from "../csv-cell.js";
import { type Sampler, VELOCITY_CHANNELS } from "./sampler.js";
import type { Take } from "./takes.js";
import { TextBuffer } from "./text.js";

const TRANSFORM_HEADER = "time,node,x,y,z,qx,qy,qz,qw,sx,sy,sz,visible,drawn,index,clip,file";
const VELOCITY_HEADER = ",vx,vy,vz,wx,wy,wz";
const VERTEX_HEADER = "time,node,x,y,z,vertex,index,clip,file";
const [COMMA, ZERO, LINE_END] = Buffer.from(",0\n");
const CHANNELS = ["translations", "rotations", "scales", "visible", "drawn"] as const;

/** The text that a row shares with others, encoded once. */
class Cells {
  readonly names: Uint8Array[];
  readonly indices: Uint8Array[];
  readonly #endings: Map<Take, Uint8Array>;

  constructor({ rows, takes, job, settings }: Sampler) {
    const cell = (text: string): string => csvCell(text, settings.toTerminal);
    this.names = rows.names.map((name) => Buffer.from(`,${cell(name)}`));
    this.indices = Array.from(rows.nodes, (node) => Buffer.from(`,${node}`));
    const end = settings.velocities ? "" : "\n";
    this.#endings = new Map(takes.map((take) => [take, Buffer.from(`,${cell(take.label)},${cell(job.input)}${end}`)]));
  }

  ending(take: Take): Uint8Array {
    return this.#endings.get(take) as Uint8Array;
  }
}

function* transformRows(sampler: Sampler, cells: Cells, text: TextBuffer): Generator<Uint8Array> {
  const { velocities, drawn: onlyDrawn } = sampler.settings;
  for (const chunk of sampler.chunks([...CHANNELS, ...(velocities ? VELOCITY_CHANNELS : [])])) {
    const ending = cells.ending(chunk.take);
    let row = 0;
    for (const seconds of chunk.times) {
      const time = Buffer.from(String(seconds));
      for (let i = 0; i < cells.names.length; i++, row++) {
        if (onlyDrawn && !chunk.drawn[row]) continue;
        text.bytes(time);
        text.bytes(cells.names[i]);
        text.floats(COMMA, chunk.translations, 3 * row, 3);
        text.floats(COMMA, chunk.rotations, 4 * row, 4);
        text.floats(COMMA, chunk.scales, 3 * row, 3);
        text.byte(COMMA);
        text.byte(ZERO + chunk.visible[row]);
        text.byte(COMMA);
        text.byte(ZERO + chunk.drawn[row]);
        text.bytes(cells.indices[i]);
        text.bytes(ending);
        if (velocities) {
          text.floats(COMMA, chunk.linearVelocities, 3 * row, 3);
          text.floats(COMMA, chunk.angularVelocities, 3 * row, 3);
          text.byte(LINE_END);
        }
        if (text.isFull) yield text.take();
      }
      sampler.finishFrame();
    }
  }
}

function* vertexRows(sampler: Sampler, cells: Cells, text: TextBuffer): Generator<Uint8Array> {
  for (const { take, times } of sampler.chunks([])) {
    const ending = cells.ending(take);
    for (const seconds of times) {
      const time = Buffer.from(String(seconds));
      const pose = sampler.poseAt(take, seconds);
      for (const [i, node] of sampler.rows.nodes.entries()) {
        if (sampler.settings.drawn && !pose.drawn[node]) continue;
        const positions = sampler.verticesOf(pose, i);
        if (!positions) continue;
        for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
          text.bytes(time);
          text.bytes(cells.names[i]);
          text.floats(COMMA, positions, 3 * vertex, 3);
          text.byte(COMMA);
          text.ascii(String(vertex));
          text.bytes(cells.indices[i]);
          text.bytes(ending);
          if (text.isFull) yield text.take();
        }
      }
      sampler.finishFrame();
    }
  }
}

export function* encodeCsv(sampler: Sampler): Generator<Uint8Array> {
  const { vertices, velocities } = sampler.settings;
  const text = new TextBuffer();
  yield Buffer.from(`${vertices ? VERTEX_HEADER : TRANSFORM_HEADER}${velocities ? VELOCITY_HEADER : ""}\n`);
  yield* (vertices ? vertexRows : transformRows)(sampler, new Cells(sampler), text);
  yield text.take();
}
