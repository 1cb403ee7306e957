// Each is tried under a cap on time and memory, with another scene open.
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertRefused } from "./support/capped.mjs";
import { arm, characterBytes, readProjectFile } from "./support/core.mjs";
import { zip } from "./support/zip-writer.mjs";

const recording = readProjectFile("examples/assets/warehouse.raw3d");
const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
const latin1 = (text) => Buffer.from(text, "latin1");
const model = (entry) => zip({ "Model.xml": { data: "<Scene><Nodes><Node /></Nodes></Scene>", ...entry } });
const entities = Array.from({ length: 12 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`).join("");

const CASES = {
  "an empty file": ["", "EMPTY_FILE", /empty/],
  "an HTML error page": ["\n<!DOCTYPE html>\n<html><h1>404 Not Found</h1></html>", "UNKNOWN_FORMAT", /HTML page/],
  "a Git LFS pointer": [
    `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 358620\n`,
    "UNKNOWN_FORMAT",
    /Git LFS pointer.*git lfs pull/,
  ],
  "a glTF file": ['{\n "asset": { "version": "2.0" }, "scenes": [] }', "UNKNOWN_FORMAT", /glTF/],
  "a binary glTF file": [latin1("glTF\x02\0\0\0\x14\0\0\0\0\0\0\0JSON"), "UNKNOWN_FORMAT", /glTF/],
  "an OBJ file": ["# a triangle\no part\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "UNKNOWN_FORMAT", /OBJ/],
  "a PNG image": [latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), "UNKNOWN_FORMAT", /image.*png/],
  "a JPEG image": [latin1("\xff\xd8\xff\xe0\0\x10JFIF\0"), "UNKNOWN_FORMAT", /image.*jpeg/],
  "half a gzipped file": [half(gzipSync(arm().fbx.ascii())), "GZIP_INVALID", /cut short/],
  "a file gzipped twice": [gzipSync(gzipSync(arm().fbx.ascii())), "UNKNOWN_FORMAT", /gzip, twice/],
  "UTF-16 with no mark": [Buffer.from(arm().fbx.text(), "utf16le"), "UNKNOWN_FORMAT", /UTF-16/],
  "half a binary FBX file": [half(characterBytes), "TRUNCATED", /cut short.*byte \d+/],
  "half an ASCII FBX file": [half(arm().fbx.ascii()), "TRUNCATED", /cut short.*line \d+/],
  "half an archive": [half(recording), "TRUNCATED", /ZIP archive is cut short/],
  "half a document": [model({ data: "<Scene><Nodes><No" }), "TRUNCATED", /Model\.xml is cut short/],
  "a ZIP that holds two FBX files": [
    zip({ "rig/Fox.FBX": characterBytes, "b.fbx": "" }),
    "UNKNOWN_FORMAT",
    /rig\/Fox\.FBX.*b\.fbx.*unzip/,
  ],
  "a ZIP whose FBX file is something else": [zip({ "a.fbx": "<html>" }), "UNKNOWN_FORMAT", /other than FBX.*"a\.fbx"/],
  "a ZIP that holds a glTF file": [zip({ "scene.gltf": "{}" }), "UNKNOWN_FORMAT", /scene\.gltf.*unzip/],
  "a ZIP that holds no model": [zip({ "notes.txt": "hello" }), "UNKNOWN_FORMAT", /no Model\.xml/],
  "an encrypted ZIP": [model({ flags: 1 }), "ZIP_ENCRYPTED", /Model\.xml.*encrypted/],
  "a ZIP with a wrong checksum": [model({ crc: 1 }), "ZIP_CHECKSUM_MISMATCH", /Model\.xml/],
  "a ZIP entry that claims 2 GB": [model({ size: 2e9 }), "ZIP_INVALID", /claims a size/],
  "a ZIP entry that inflates past its claim": [model({ data: " ".repeat(1e8), size: 1e5 }), "ZIP_INVALID", /inflate/],
  "a document whose entities expand to a terabyte": [
    `<!DOCTYPE Scene [<!ENTITY e0 "x">${entities}]><Scene Origin="&e12;" />`,
    "XML_INVALID",
    /DOCTYPE/,
  ],
};

for (const [name, [file, code, message]] of Object.entries(CASES)) {
  test(`${name} is refused with its cause`, () => assertRefused(file, code, message));
}
