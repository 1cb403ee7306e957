import { printable } from "../terminal.js";
import type { Sampler } from "./sampler.js";
import type { Take } from "./selection.js";
import { TextBuffer } from "./text.js";

const TRANSFORM_HEADER = "time,node,x,y,z,qx,qy,qz,qw,sx,sy,sz,visible,drawn,index,clip,file\n";
const VERTEX_HEADER = "time,node,x,y,z,vertex,index,clip,file\n";
const [COMMA, ZERO] = Buffer.from(",0");
/** What a spreadsheet would run. Apostrophes before it count too, so that the guard can be taken off again. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** Semicolons and tabs too, since spreadsheets in some locales split at them. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** The text that a row shares with others, encoded once. */
class Cells {
  readonly names: Uint8Array[];
  readonly indices: Uint8Array[];
  readonly #endings: Map<Take, Uint8Array>;

  constructor({ scene, nodes, takes, file, settings }: Sampler) {
    const cell = (raw: string): string => {
      const shown = settings.toTerminal ? printable(raw) : raw;
      const text = FORMULA.test(shown) ? `'${shown}` : shown;
      return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    this.names = Array.from(nodes, (node) => Buffer.from(`,${cell(scene.nodes.names[node])}`));
    this.indices = Array.from(nodes, (node) => Buffer.from(`,${node}`));
    this.#endings = new Map(takes.map((take) => [take, Buffer.from(`,${cell(take.label)},${cell(file)}\n`)]));
  }

  ending(take: Take): Uint8Array {
    return this.#endings.get(take) as Uint8Array;
  }
}

function* transformRows(sampler: Sampler, cells: Cells, text: TextBuffer): Generator<Uint8Array> {
  for (const chunk of sampler.chunks(["translations", "rotations", "scales", "visible", "drawn"])) {
    const ending = cells.ending(chunk.take);
    let row = 0;
    for (const seconds of chunk.times) {
      const time = Buffer.from(String(seconds));
      for (let i = 0; i < cells.names.length; i++, row++) {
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
        if (text.isFull) yield text.take();
      }
      sampler.advance(1 / sampler.frameCount);
    }
  }
}

function* vertexRows(sampler: Sampler, cells: Cells, text: TextBuffer): Generator<Uint8Array> {
  for (const { take, times } of sampler.chunks([])) {
    const ending = cells.ending(take);
    for (const seconds of times) {
      const time = Buffer.from(String(seconds));
      const pose = sampler.poseAt(take, seconds);
      for (const [i, node] of sampler.nodes.entries()) {
        if (pose.meshes[node] < 0) continue;
        const { positions } = pose.deform(node);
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
      sampler.advance(1 / sampler.frameCount);
    }
  }
}

export function* encodeCsv(sampler: Sampler): Generator<Uint8Array> {
  const { vertices } = sampler.settings;
  const text = new TextBuffer();
  yield Buffer.from(vertices ? VERTEX_HEADER : TRANSFORM_HEADER);
  yield* (vertices ? vertexRows : transformRows)(sampler, new Cells(sampler), text);
  yield text.take();
}
