// The elements of Model.xml: nodes, and the keys that move them.
import { between, random, range } from "./numbers.mjs";
import { DURATION } from "./options.mjs";

/** @typedef {number | string | boolean | undefined} Scalar */
/** @typedef {Scalar | (Scalar | Scalar[])[]} Value */
/** @typedef {Record<string, Value>} Attributes */
/** @typedef {[time: number, value: Scalar]} Key */

const { floor } = Math;
/** The mean seconds between the keys of something that moves. */
export const TICK = 0.094;

export const SECTIONS = [
  "Views",
  "Nodes",
  "Buttons",
  "Layers",
  "Materials",
  "Textures",
  "Meshes",
  "VertexBuffers",
  "IndexBuffers",
  "Lights",
  "Updates",
];
/** @type {Record<string, Buffer[]>} */
export const sections = Object.fromEntries(SECTIONS.map((name) => [name, []]));
export const totals = { moving: new Set(), keys: 0, vertices: 0 };

/**
 * Numbers as .NET prints a float: seven digits, 1E-05 for small ones, lists joined by spaces.
 * @param {Value} value @returns {string}
 */
function format(value) {
  if (Array.isArray(value)) return value.map(format).join(" ");
  if (typeof value !== "number" || Number.isInteger(value)) return String(value);
  if (Math.abs(value) >= 1e-4) return String(Number(value.toPrecision(7)));
  return Number(value.toPrecision(7))
    .toExponential()
    .replace(/e-(\d+)/, (_, digits) => `E-${digits.padStart(2, "0")}`);
}

/**
 * Appends an element to a section and returns its position there.
 * @param {string} section @param {string} name @param {Attributes} attributes @param {string} [children]
 */
export function add(section, name, attributes, children) {
  const text = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${format(value)}"`)
    .join("");
  return (
    sections[section].push(
      Buffer.from(`    <${name}${text}${children ? `>\r\n${children}    </${name}>` : " />"}\r\n`),
    ) - 1
  );
}

/** @param {string} Name @param {number} [Parent] @param {number[]} [Location] @param {Attributes} [attributes] */
export function node(Name, Parent, Location, attributes = {}) {
  /** @param {number} digits */
  const hex = (digits) =>
    range(digits)
      .map(() => floor(random() * 16).toString(16))
      .join("");
  const CustomAttributes = `UID|${[8, 4, 4, 4, 12].map(hex).join("-")}|`;
  return add("Nodes", "Node", {
    Index: sections.Nodes.length,
    Name,
    Parent,
    Layer: 0,
    ...attributes,
    CustomAttributes,
    Location,
  });
}

/**
 * @param {string} name @param {number} parent @param {number[] | undefined} location
 * @param {number} Mesh @param {Value} [Materials] @param {Attributes} [attributes]
 */
export const part = (name, parent, location, Mesh, Materials, attributes) =>
  node(name, parent, location, { Mesh, Materials, ...attributes });

/**
 * Writes keys, given as [time, value] in time order, leaving out the ones after the recording ends.
 * @param {string} channel @param {Attributes} target @param {Key[]} keys
 */
export function track(channel, target, keys) {
  const kept = keys.filter(([time]) => time <= DURATION);
  if (kept.length === 0) return;
  totals.keys += kept.length;
  if (/^R?[XYZ]$/.test(channel)) totals.moving.add(target.Node);
  add("Updates", channel, {
    ...target,
    Time: kept.map(([time]) => Number(time.toFixed(6))).join(" "),
    Value: kept.map(([, value]) => value),
  });
}

/** Records what one node does: dense, irregularly timed keys while it moves and none while it waits. */
export class Recorder {
  /** @type {Record<string, Key[]>} */
  channels = {};
  /** @param {number} Node */
  constructor(Node) {
    this.Node = Node;
  }
  /** @param {number} time @param {Record<string, Scalar>} values */
  set(time, values) {
    for (const [channel, value] of Object.entries(values)) {
      this.channels[channel] ??= [];
      this.channels[channel].push([time, value]);
    }
  }
  /**
   * A jump: two keys at one time, the old value and the new.
   * @param {number} time @param {Record<string, Scalar>} values
   */
  jump(time, values) {
    for (const [channel, value] of Object.entries(values)) {
      const last = this.channels[channel]?.at(-1);
      if (last && /^R?[XYZ]$/.test(channel) && last[0] !== time) this.set(time, { [channel]: last[1] });
      this.set(time, { [channel]: value });
    }
  }
  flush() {
    for (const [channel, keys] of Object.entries(this.channels)) track(channel, { Node: this.Node }, keys);
  }
}

/**
 * Calls step(time, fraction) at both ends of a movement and at irregular times between.
 * @param {number} start @param {number} end @param {(time: number, fraction: number) => void} step
 */
export function during(start, end, step, tick = TICK) {
  for (let time = start; time < end - 1e-3; time += tick * between(0.25, 1.75))
    step(time, (time - start) / (end - start));
  step(end, 1);
}
