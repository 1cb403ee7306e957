// Writes build/seeds/TARGET/*, which the fuzzers start from and the sweep damages, and build/seeds/TARGET.dict.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles, root } from "../../scripts/support/system.mjs";
import { encodeAscii, encodeBinary } from "../js/support/fbx-writer.mjs";
import { toBytes, unicodePathField, zip } from "../js/support/zip-writer.mjs";
import { bvhSeeds } from "./seeds/bvh.mjs";
import { demo3dSeeds } from "./seeds/demo3d.mjs";
import { fbxSeeds } from "./seeds/fbx.mjs";
import { raw3dSeeds } from "./seeds/raw3d.mjs";

/** The form that exercise_file() takes: see tests/c/support_exercise.h. */
const bundle = (entries) =>
  Buffer.concat(
    Object.entries(entries).flatMap(([path, data], i) => [i ? `\n--file ${path}\n` : "", data].map(toBytes)),
  );
const bundles = (seeds) => Object.entries(seeds).map(([name, entries]) => [name, bundle(entries)]);
const stored = (entries) =>
  Object.fromEntries(Object.entries(entries).map(([path, data]) => [`model/${path}`, { data, method: 0 }]));
const utf16 = Buffer.from(`\ufeff${raw3dSeeds.motion["Model.xml"]}`, "utf16le");

const fields = unicodePathField("\u7bb1\ud55c.png", Buffer.from("caf\u00e9.png"));

const TARGETS = {
  fbx_binary: {
    sources: ["src/fbx"],
    seeds: fbxSeeds.flatMap(({ name, records, version }, i) => [
      [name, encodeBinary(records, { version })],
      ...(i < 2 ? [[`${name}-deflated`, encodeBinary(records, { version, compress: true, bigEndian: i === 1 })]] : []),
    ]),
  },
  fbx_ascii: {
    sources: ["src/fbx"],
    seeds: fbxSeeds.map(({ name, records, version }) => [name, encodeAscii(records, { version }).replaceAll("\t", "")]),
  },
  raw3d: { sources: ["src/raw3d", "src/e3d"], seeds: bundles(raw3dSeeds) },
  demo3d: { sources: ["src/demo3d", "src/e3d"], seeds: bundles(demo3dSeeds) },
  bvh: { sources: ["src/bvh"], seeds: Object.entries(bvhSeeds) },
  zip: {
    sources: ["src/import"],
    seeds: [
      ["deflated", zip(raw3dSeeds.buffers, { comment: "note" })],
      ["stored", zip(stored(demo3dSeeds.meshes), { streamed: true })],
      ["utf16", zip({ "Model.xml": utf16, "caf\u00e9.png": { data: "image", flags: 0, fields } }, { zip64: true })],
    ],
  },
  number: {
    sources: [],
    seeds: [
      "-1.5E+02",
      "4.9406564584124654e-324",
      "9007199254740993.000000000000000001",
      "-9223372036854775808",
      "0xff",
      "aW1hZ2U=",
    ].map((text, i) => [`${i}`, text]),
  },
};

/** Every name that a reader compares with is a string, or a row of a table, in its source. */
function dictionary(folders) {
  const source = folders
    .flatMap((folder) => listFiles(folder, /\.[ch]$/))
    .map((file) => readFileSync(join(root, file), "utf8"))
    .join("");
  const names = [...source.matchAll(/"([\w|. ]+)"|\bX\((\w+)[),]/g)].map(([, text, row]) => text ?? row);
  const words = names.flatMap((name) => (name.split(" ").length > 2 ? (name.match(/\b[A-Z]\w+/g) ?? []) : name));
  return [...new Set([...words, "e-", "&#10;", "<![CDATA["])].map((word) => `"${word.slice(0, 60)}"\n`).join("");
}

const folder = join(root, "build", "seeds");
rmSync(folder, { recursive: true, force: true });
for (const [target, { sources, seeds }] of Object.entries(TARGETS)) {
  mkdirSync(join(folder, target), { recursive: true });
  for (const [name, content] of seeds) writeFileSync(join(folder, target, name), content);
  writeFileSync(join(folder, `${target}.dict`), dictionary(sources));
}
