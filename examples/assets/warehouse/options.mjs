// The command line of make-warehouse.mjs.
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, duration: { type: "string", default: "600" } },
});

export const [OUTPUT] = positionals;
export const SCALE = Number(values.scale);
export const DURATION = Number(values.duration);

if (positionals.length !== 1 || !(SCALE > 0 && SCALE <= 20) || !(DURATION > 0 && DURATION <= 3600)) {
  console.error("usage: node make-warehouse.mjs OUT.raw3d [--scale 1] [--duration 600]");
  console.error("The scale is at most 20, and the duration at most 3600 seconds.");
  process.exit(2);
}
