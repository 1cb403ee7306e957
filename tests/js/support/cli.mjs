// Runs the built command line in a folder of its own, and reads its output back with Python.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findPythonWithNumpy } from "../../../scripts/support/packages.mjs";
import { Fbx } from "./fbx-writer.mjs";

export const CLI = fileURLToPath(new URL("../../../dist/node/cli.js", import.meta.url));
const maxBuffer = 1 << 28;
let interpreter;

/** Runs `code` with `input` on standard input; it answers through `reply(value)`. */
export function python(code, input) {
  interpreter ??= findPythonWithNumpy();
  const prelude = "import csv, io, json, sys\ndata = sys.stdin.buffer.read()\nreply = lambda x: print(json.dumps(x))\n";
  return JSON.parse(execFileSync(interpreter, ["-c", prelude + code], { input, maxBuffer }));
}

export const readCsv = (bytes) =>
  python("reply(list(csv.DictReader(io.StringIO(data.decode(), newline=''), strict=True)))", bytes);

export const readJsonLines = (bytes) => python("reply([json.loads(line) for line in data.split(b'\\n')[:-1]])", bytes);

/** `{ name: { type, shape, values } }`, with null for NaN. Reading an entry checks its CRC. */
export const readNpz = (bytes) =>
  python(
    `import numpy
reply({name: {"type": array.dtype.str, "shape": array.shape, "values": numpy.where(array != array, None, array).tolist()}
       for name, array in numpy.load(io.BytesIO(data)).items()})`,
    bytes,
  );

/** A temporary folder that holds `files`, by relative path. It goes when the test ends, and so do its processes. */
export function workspace(t, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "rigreel-cli-"));
  const children = [];
  t.after(() => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(cwd, { recursive: true, force: true });
  });
  const path = (name) => join(cwd, name);
  const write = (name, bytes) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), bytes);
  };
  for (const [name, bytes] of Object.entries(files)) write(name, bytes);
  const run = (...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd, maxBuffer, timeout: 60000 });
    return { status, stdout, stderr: String(stderr) };
  };
  return {
    path,
    write,
    run,
    read: (name) => readFileSync(path(name)),
    /** Every file under a folder, hidden ones too. */
    list: (name) =>
      readdirSync(path(name), { recursive: true })
        .filter((entry) => !statSync(join(path(name), entry), { throwIfNoEntry: false })?.isDirectory())
        .sort(),
    /** The standard output of a run that must succeed without a word, except on which clips it passed over. */
    output(...args) {
      const { status, stdout, stderr } = run(...args);
      assert.deepEqual([status, stderr.replaceAll(/^.* and passed over .*\n/gm, "")], [0, ""]);
      return stdout;
    },
    start(...args) {
      children.push(spawn(process.execPath, [CLI, ...args], { cwd }));
      return children.at(-1);
    },
  };
}

/** One second of a node that moves `distance` metres along x. */
export function slider(distance = 1, name = "Slider") {
  const fbx = new Fbx({ unit: 100 });
  fbx.clip("Slide").animate(fbx.node(name), "Lcl Translation", { x: { times: [0, 1], values: [0, distance] } });
  return fbx.binary();
}

/** `expected` is a number or nested lists of them. */
export function assertClose(actual, expected, message = "") {
  const [got, wanted] = [actual, expected].map((value) => [value].flat(Infinity).map(Number));
  const close = got.length === wanted.length && got.every((value, i) => Math.abs(value - wanted[i]) < 1e-5);
  assert.ok(close, `${message} got ${got}, expected ${wanted}`);
}
