import type { Pose } from "rigreel";
import { toJson } from "../terminal.js";
import { type Sampler, VELOCITY_CHANNELS } from "./sampler.js";
import type { Take } from "./takes.js";
import { TextBuffer } from "./text.js";

const CHANNELS = ["translations", "rotations", "scales", "visible", "drawn", "deleted", "meshes"] as const;
const keys = (...names: string[]): Uint8Array[] => names.map((name) => Buffer.from(`,"${name}":`));
const POSITION_KEYS = keys("x", "y", "z");
const ROTATION_KEYS = keys("qx", "qy", "qz", "qw");
const SCALE_KEYS = keys("sx", "sy", "sz");
const LINEAR_KEYS = keys("vx", "vy", "vz");
const ANGULAR_KEYS = keys("wx", "wy", "wz");
const [COMMA] = Buffer.from(",");

/** Members of an object, to follow others. */
const members = (object: object): Uint8Array => Buffer.from(`,${toJson(object).slice(1, -1)}`);

/** By the bits visible, drawn and deleted, from the lowest. */
const FLAGS = Array.from({ length: 8 }, (_, bits) =>
  members({ visible: !!(bits & 1), drawn: !!(bits & 2), deleted: !!(bits & 4) }),
);

/** Encodes each reference once, when it is first met. */
function references(
  key: string,
  nameOf: (index: number) => string,
  indexOf = (index: number) => index,
): (index: number) => Uint8Array {
  const known = new Map<number, Uint8Array>();
  return (index) => {
    let bytes = known.get(index);
    if (!bytes) {
      bytes = members({ [key]: index < 0 ? null : nameOf(index), [`${key}Index`]: index < 0 ? -1 : indexOf(index) });
      known.set(index, bytes);
    }
    return bytes;
  };
}

const userMembers = (pose: Pose, node: number): Uint8Array =>
  members(
    node < 0
      ? { userData: null, attributes: {} }
      : { userData: pose.node(node).userData ?? null, attributes: pose.attributes(node) },
  );

/** The nodes whose user data or attributes the clip may change. The others' are encoded once. */
function nodesWithChangingData({ scene }: Sampler, { clip }: Take): Set<number> {
  const changing = new Set<number>();
  for (const { target, channel, values } of clip?.tracks ?? []) {
    if (target.kind !== "node" || target.index < 0) continue;
    if (Array.isArray(values) || Object.hasOwn(scene.nodes.attributes(target.index), channel)) {
      changing.add(target.index);
    }
  }
  return changing;
}

function writeVector(text: TextBuffer, names: Uint8Array[], values: Float32Array, row: number): void {
  for (let i = 0; i < names.length; i++) {
    text.bytes(names[i]);
    text.float(values, row * names.length + i);
  }
}

function writeVertices(text: TextBuffer, positions: Float32Array): void {
  text.ascii(',"vertices":[');
  for (let at = 0; at < positions.length; at += 3) {
    text.ascii(at === 0 ? "[" : ",[");
    text.float(positions, at);
    text.floats(COMMA, positions, at + 1, 2);
    text.ascii("]");
  }
  text.ascii("]");
}

export function* encodeJsonLines(sampler: Sampler): Generator<Uint8Array> {
  const { scene, rows, job, settings } = sampler;
  const { nodes } = rows;
  const text = new TextBuffer("null");
  const names = rows.names.map((name) => members({ node: name }));
  const indices = Array.from(nodes, (node) => members({ index: node }));
  // Among the joints of a skeleton, the parent is the row that the local transform is relative to.
  const parents = rows.skipsDropped ? "parentRows" : "parents";
  const parent = rows.skipsDropped
    ? references(
        "parent",
        (row) => rows.names[row],
        (row) => nodes[row],
      )
    : references("parent", (node) => scene.nodes.names[node]);
  const channels = [...CHANNELS, parents, ...(settings.velocities ? VELOCITY_CHANNELS : [])] as const;
  const mesh = references("mesh", (index) => scene.meshes[index].name);

  for (const take of sampler.takes) {
    const source = members({ clip: take.label, file: job.input });
    const changing = nodesWithChangingData(sampler, take);
    const firstPose = sampler.poseAt(take, take.timeAt(0));
    const constantData = Array.from(nodes, (node) => (changing.has(node) ? undefined : userMembers(firstPose, node)));
    for (const chunk of sampler.chunks(channels, [take])) {
      let row = 0;
      for (const seconds of chunk.times) {
        const opening = Buffer.from(`{"time":${seconds}`);
        let pose: Pose | undefined;
        const poseNow = (): Pose => (pose ??= sampler.poseAt(take, seconds));
        for (let i = 0; i < nodes.length; i++, row++) {
          if (settings.drawn && !chunk.drawn[row]) continue;
          text.bytes(opening);
          text.bytes(names[i]);
          writeVector(text, POSITION_KEYS, chunk.translations, row);
          writeVector(text, ROTATION_KEYS, chunk.rotations, row);
          writeVector(text, SCALE_KEYS, chunk.scales, row);
          text.bytes(FLAGS[chunk.visible[row] | (chunk.drawn[row] << 1) | (chunk.deleted[row] << 2)]);
          text.bytes(indices[i]);
          text.bytes(source);
          text.bytes(parent(chunk[parents][row]));
          text.bytes(mesh(chunk.meshes[row]));
          text.bytes(constantData[i] ?? userMembers(poseNow(), nodes[i]));
          if (settings.velocities) {
            writeVector(text, LINEAR_KEYS, chunk.linearVelocities, row);
            writeVector(text, ANGULAR_KEYS, chunk.angularVelocities, row);
          }
          if (settings.vertices && chunk.meshes[row] >= 0) writeVertices(text, poseNow().deform(nodes[i]).positions);
          text.ascii("}\n");
          if (text.isFull) yield text.take();
        }
        sampler.finishFrame();
      }
    }
  }
  yield text.take();
}
