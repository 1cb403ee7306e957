import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { listEntries, readEntry } from "rigreel";
import { refuses } from "../support/core.mjs";
import { open } from "../support/fbx-checks.mjs";
import { raw3d, raw3dEntries } from "../support/raw3d-writer.mjs";
import { unicodePathField, zip } from "../support/zip-writer.mjs";

const IMAGE = Uint8Array.from({ length: 5000 }, (_, i) => (i * i) % 251);
const RECORDING = { nodes: [{ Name: "Belt" }], textures: [{ Path: "t.png" }], files: { "t.png": IMAGE } };
const MODEL = raw3dEntries(RECORDING)["Model.xml"];
const withImage = (entry) => zip({ "Model.xml": MODEL, "t.png": { data: IMAGE, ...entry } });

test("every way to lay an archive out gives the same bytes", async (t) => {
  const archives = [
    withImage({ method: 0 }),
    withImage({ method: 8 }),
    raw3d(RECORDING, { zip64: true }),
    raw3d(RECORDING, { streamed: true }),
    raw3d(RECORDING, { comment: `PK\x05\x06${"\0".repeat(18)}` }),
    Buffer.concat([raw3d(RECORDING), Buffer.alloc(100)]),
    Buffer.concat([raw3d(RECORDING), Buffer.alloc(1 << 20)]),
    Buffer.concat([raw3d(RECORDING, { zip64: true }), Buffer.alloc(70000, 0x1a)]),
  ];
  for (const archive of archives) assert.deepEqual((await open(t, archive)).textures[0].bytes, IMAGE);
});

test("a path finds its entry by either slash, in any case and in either encoding", async (t) => {
  const paths = ["\\Maps\\A.PNG", "maps/b.png", "Gr€ün.png", "箱.png"];
  const files = {
    "maps/a.png": "a",
    "MAPS\\B.png": "b",
    codePage: { data: "c", flags: 0, nameBytes: Buffer.from("Gr\x80\xfcn.png", "latin1") },
    "箱.png": { data: "d", flags: 0 },
  };
  const { textures } = await open(t, raw3d({ textures: paths.map((Path) => ({ Path })), files }));
  assert.deepEqual(
    textures.map(({ path, bytes }) => [path, String.fromCharCode(...bytes)]),
    paths.map((path, i) => [path, "abcd"[i]]),
  );
});

test("any entry can be had on request", async () => {
  const file = raw3d({ ...RECORDING, files: { "Aspects.json": "{}", empty: "" } });
  assert.deepEqual(await listEntries(file), ["Model.xml", "Aspects.json", "empty"]);
  assert.equal(Buffer.from(await readEntry(file, "/model.XML")).toString(), MODEL);
  assert.equal((await readEntry(file, "empty")).length, 0);
  assert.equal(await readEntry(file, "absent"), undefined);
});

test("more entries than 16 bits can count are all found", async () => {
  const entries = Object.fromEntries(
    Array.from({ length: 66000 }, (_, i) => [`e${i}`, { data: "", method: 0, crc: 0 }]),
  );
  assert.equal((await listEntries(zip(entries))).length, 66000);
});

test("an archive that is cut short anywhere says so", async () => {
  const file = raw3d({ nodes: [{}] });
  for (let size = 2; size < file.length; size++) await refuses(file.subarray(0, size), "TRUNCATED", /cut short/);
});

test("a damaged or unreadable entry is named, with the cause", async () => {
  await refuses(withImage({ crc: 1 }), "ZIP_CHECKSUM_MISMATCH", /"t\.png".*CRC-32/);
  await refuses(withImage({ crc: 1, method: 0 }), "ZIP_CHECKSUM_MISMATCH", /"t\.png"/);
  await refuses(withImage({ packed: Buffer.alloc(40, 0xff) }), "ZIP_INVALID", /"t\.png".*does not inflate/);
  await refuses(withImage({ size: 4999 }), "ZIP_INVALID", /does not inflate/);
  await refuses(withImage({ size: 5001 }), "ZIP_INVALID", /does not inflate/);
  await refuses(withImage({ size: 1e9 }), "ZIP_INVALID", /size that it cannot have/);
  await refuses(withImage({ method: 14 }), "ZIP_UNSUPPORTED", /"t\.png".*method 14/);
  await refuses(withImage({ flags: 1 }), "ZIP_ENCRYPTED", /"t\.png".*password/);
});

test("an entry that nothing uses is not read", async (t) => {
  const scene = await open(t, raw3d({ nodes: [{}], files: { notes: { data: "x", flags: 1, method: 99 } } }));
  assert.equal(scene.nodes.count, 1);
});

test("a wrong count of entries, or a second disk, is refused", async () => {
  const patched = (fromEnd, value) => {
    const file = raw3d(RECORDING);
    file[file.length - fromEnd] = value;
    return file;
  };
  await refuses(patched(12, 200), "ZIP_INVALID", /list of entries/);
  await refuses(patched(18, 1), "ZIP_UNSUPPORTED", /split/);
});

test("an archive of something else says what to do", async () => {
  const twin = { "__MACOSX/._Walk.FBX": "x" };
  await refuses(zip({ ...twin, "rig/Walk.FBX": "x" }), "UNKNOWN_FORMAT", /"rig\/Walk\.FBX"; unzip it/);
  await refuses(zip({ "run.raw3d": raw3d({}) }), "UNKNOWN_FORMAT", /"run\.raw3d"; unzip it/);
  await refuses(zip({ "cell.demo3d": raw3d({}) }), "UNKNOWN_FORMAT", /"cell\.demo3d"; unzip it/);
  await refuses(zip({ "a/Model.xml": MODEL, "b/Model.xml": MODEL }), "UNKNOWN_FORMAT", /several models/);
  await refuses(zip({ "secret.txt": { data: "x", flags: 1 } }), "ZIP_ENCRYPTED", /password/);
  await refuses(zip({ "word/document.xml": "<w/>" }), "UNKNOWN_FORMAT", /no Model\.xml/);
  await refuses(zip({}), "UNKNOWN_FORMAT", /no Model\.xml/);
  await refuses(zip({ "Model.xml": "<svg/>" }), "UNKNOWN_FORMAT", /<svg>/);
  await refuses(zip({ "Model.xml": "" }), "XML_INVALID", /Model\.xml is empty/);
});

test("the limit on inflated bytes is met before an entry is inflated", async () => {
  const bomb = { data: "", packed: deflateRawSync(Buffer.alloc(1e6)).fill(0xff), size: 900000 };
  await refuses(withImage(bomb), "LIMIT_EXCEEDED", /inflatedBytes/, { limits: { inflatedBytes: 500000 } });
});

const undeclared = (bytes, more) => ({ data: IMAGE, flags: 0, nameBytes: Buffer.from(bytes, "latin1"), ...more });

test("an image is found, and listed by its true name, however the archiver spelled that", async (t) => {
  const shiftJis = "\x94\xa0.png";
  const cases = [
    ["Tür.png", undeclared("T\x81r.png")],
    ["Größe.png", undeclared("Gr\x94\xe1e.png")],
    ["Tür.png", undeclared("T\xfcr.png")],
    ["Bob’s.png", undeclared("Bob\x92s.png")],
    ["Tür.png", undeclared("Tu\xcc\x88r.png")],
    ["Tür.png", undeclared("Tu\xcc\x88r.png", { flags: 0x800 })],
    ["Tu\u0308r.png", undeclared("T\xc3\xbcr.png", { flags: 0x800 })],
    ["箱.png", undeclared(shiftJis, { fields: unicodePathField("箱.png", Buffer.from(shiftJis, "latin1")) })],
    ["箱.png", undeclared("_.png", { fields: unicodePathField("箱.png", Buffer.from("_.png")) })],
    // The entry was renamed by a program that does not know the field.
    ["new.png", undeclared("new.png", { fields: unicodePathField("箱.png", Buffer.from("_.png")) })],
  ];
  for (const [Path, image] of cases) {
    const archive = zip({ "Model.xml": raw3dEntries({ textures: [{ Path }] })["Model.xml"], image }, { zip64: true });
    assert.deepEqual((await open(t, archive)).textures[0].bytes, IMAGE, Path);
    assert.equal((await listEntries(archive))[1].normalize(), Path.normalize());
  }
  assert.deepEqual(await readEntry(zip({ image: undeclared("Stra\xe1e") }), "Straße"), IMAGE);
});

test("every composed character finds its decomposed form, and an exact name wins", async () => {
  const composed = Array.from({ length: 0xd800 }, (_, code) => String.fromCharCode(code)).filter(
    (character) => character.normalize() === character && character.normalize("NFD") !== character,
  );
  for (let i = 0; i < composed.length; i += 2000) {
    const name = composed.slice(i, i + 2000).join("");
    assert.deepEqual(await readEntry(zip({ [name.normalize("NFD")]: IMAGE }), name), IMAGE);
  }
  const namesakes = { "\u00c9": "1", "e\u0301": "2", "\u00e9": "3" };
  for (const [name, content] of Object.entries(namesakes))
    assert.equal(Buffer.from(await readEntry(zip(namesakes), name)).toString(), content);
});

test("Deflate64 is named, and an archive that is cut after an archive within it is still cut", async () => {
  await refuses(zip({ "Model.xml": { data: MODEL, method: 9 } }), "ZIP_UNSUPPORTED", /Deflate64.*zip it again/);
  const outer = zip({ inner: { data: raw3d(RECORDING), method: 0 }, rest: { data: new Uint8Array(1e5), method: 0 } });
  await refuses(outer.subarray(0, 9e4), "TRUNCATED", /cut short/);
});
