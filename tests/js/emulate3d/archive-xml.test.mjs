import assert from "node:assert/strict";
import { test } from "node:test";
import { constants, deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { load } from "rigreel";
import { refuses } from "../support/core.mjs";
import { open } from "../support/fbx-checks.mjs";
import { zip } from "../support/zip-writer.mjs";

// Tags are read directly, where they are plain, from the first end tag on.
const scene = (nodes) => `<Scene><Views/><Nodes>${nodes}</Nodes><!-- padding for whole vectors --></Scene>`;
const namesOf = async (t, document) => (await open(t, zip({ "Model.xml": document }))).nodes.names;

test("the bytes decide the encoding, whatever the declaration says", async (t) => {
  const name = "Förderer 箱 📦";
  const text = (declared) => `<?xml version="1.0" encoding="${declared}"?>${scene(`<Node Name="${name}"/>`)}`;
  const wide = Buffer.from(`\ufeff${text("utf-8")}`, "utf16le");
  const documents = [
    text("utf-16"),
    `\ufeff${text("windows-1252")}`,
    wide,
    Buffer.from(wide).swap16(),
    wide.subarray(2),
  ];
  for (const document of documents) assert.deepEqual(await namesOf(t, document), [name]);
  await refuses(Buffer.from(scene('<Node Name="Förderer"/>'), "latin1"), "XML_INVALID", /save it as UTF-8/);
});

test("any well-formed spelling is read, and unknown elements are skipped whole", async (t) => {
  const nodes = `<Node Name = 'a"b' /><!-- <Node/> --><?pi <Node/> ?><![CDATA[<Node/>]]>
    <Node Name="&lt;&#x41;&#xA;"></Node ><Node Name="x\ty\r\nz>"><Future><Node/></Future></Node>`;
  assert.deepEqual(await namesOf(t, scene(nodes)), ['a"b', "<A\n", "x y z>"]);
});

test("what is not well-formed is refused with its line", async () => {
  const faults = [
    '<Node A="1" A="2"/>',
    '<Node A="1"B="2"/>',
    '<Node A="<"/>',
    "<Node></Nod>",
    "<Node/ >",
    '</Nodes A="1">',
  ];
  for (const fault of [...faults, '<Node A="&x;"/>', '<Node A="\x01"/>', "< Node/>", "<Node></Node/>"]) {
    await refuses(scene(`\n<Node/>\r\n${fault}`), "XML_INVALID", /line 3:/);
  }
  await refuses(`${scene("")}<Scene/>`, "XML_INVALID", /junk/);
  await refuses(scene('<Node Name="a"/>').slice(0, 30), "TRUNCATED", /cut short/);
});

test("only a declaration, comments, instructions and space may come before the root", async (t) => {
  const root = scene('<Node Name="a"/>');
  const declaration = '<?xml version="1.0"?>';
  for (const prolog of [`${declaration}\n<!-- c --><?pi?> `, "\n<!-- c -->", `\ufeff${declaration}`]) {
    assert.deepEqual(await namesOf(t, prolog + root), ["a"]);
  }
  for (const prolog of [`<!-- c -->${declaration}`, declaration + declaration, '<?xml version="1.0" a="b"?>']) {
    await refuses(prolog + root, "XML_INVALID", /line 1: .*declaration/);
  }
  await refuses(`${declaration}<!-- c --><!DOCTYPE Scene SYSTEM "s.dtd">${root}`, "XML_INVALID", /DOCTYPE/);
});

test("prefixed names need no declared namespace, and may not repeat", async (t) => {
  assert.deepEqual(await namesOf(t, scene('<!----><Node xmlns:a="u" a:Name="x" b:Name="y" Name="z"/>')), ["z"]);
  await refuses(scene('<Node a:b="1" a:b="2"/>'), "XML_INVALID", /duplicate/);
});

test("a document of over 512 MiB is inflated in pieces, whatever its kinds of block", async (t) => {
  const [head, tail] = scene('<Node Name="a"/>|<Node Name="b"/>').split("|");
  const filler = Buffer.from(`<X/>${" ".repeat(4092)}`.repeat(256));
  const parts = [Buffer.from(head), ...Array(513).fill(filler), Buffer.from(tail)];
  // A full flush ends on a byte and forgets what came before, so such blocks can be strung together.
  const blocks = [{ level: 0 }, { strategy: constants.Z_FIXED }, {}].map((options) =>
    deflateRawSync(filler, { ...options, finishFlush: constants.Z_FULL_FLUSH }),
  );
  const packed = Buffer.concat([
    deflateRawSync(head, { finishFlush: constants.Z_FULL_FLUSH }),
    ...Array.from({ length: 513 }, (_, i) => blocks[Math.min(i, 2)]),
    deflateRawSync(tail),
  ]);
  assert.deepEqual(await namesOf(t, { data: Buffer.concat(parts), packed }), ["a", "b"]);
});

test("a DOCTYPE is refused before its entities are read", async () => {
  await refuses(`<!DOCTYPE Scene [<!ENTITY a "b">]>${scene('<Node Name="&a;"/>')}`, "XML_INVALID", /DOCTYPE/);
});

test("plain tags are accepted and read exactly as expat does", async () => {
  const outcome = (document) =>
    load(Buffer.from(document)).then(
      (loaded) => {
        loaded.dispose();
        return loaded.nodes.names;
      },
      (error) => error.code,
    );
  const sound = '<Node Name="a b" Mesh="-1" />\n<Node Name="0123456789 0123456789"><X A="1"/></Node>';
  const change = fc.tuple(fc.nat(sound.length), fc.nat(2), fc.constantFrom("", ..."<>/=\"'& \t\n\x7f:éN1"));
  const property = fc.asyncProperty(fc.array(change, { maxLength: 2 }), async (changes) => {
    const nodes = changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sound);
    // After a comment, expat reads on for a kilobyte.
    assert.deepEqual(await outcome(scene(nodes)), await outcome(scene(`<!---->${nodes}`)));
  });
  await fc.assert(property, { seed: 3, numRuns: 1500 });
});

test("a document of many steps keeps its elements and its line numbers", async (t) => {
  const count = 100000;
  const nameOf = (i) => (i % 700 === 0 || (i > 40000 && i < 70000) ? "Förderer" : "Conveyor");
  const nodes = Array.from({ length: count }, (_, i) => `<Node Name="${nameOf(i)}" Parent="${i ? 0 : -1}" />\n`).join(
    "",
  );
  assert.deepEqual(
    await namesOf(t, scene(nodes)),
    Array.from({ length: count }, (_, i) => nameOf(i)),
  );
  await refuses(scene(`${nodes}<Node></Nod>`), "XML_INVALID", new RegExp(`line ${count + 1}:`));
});

test("nesting is limited, and depth costs no stack", async (t) => {
  const nested = (depth) => scene(`${"<a>".repeat(depth)}${"</a>".repeat(depth)}`);
  assert.deepEqual(await namesOf(t, nested(1022)), []);
  await refuses(nested(1023), "LIMIT_EXCEEDED", /nesting/);
});

test("a value that spans several of expat's windows is whole, wherever they end", async (t) => {
  // Each name needs decoding, and together they put the ends of windows within every kind of token.
  const names = Array.from({ length: 700 }, (_, i) => `${"x".repeat(i * 7)}&箱`);
  const nodes = names.map((name) => `<Node Name="${name.replace("&", "&amp;")}"/>\r\n${"<Node/>".repeat(150)}`);
  const read = await namesOf(t, scene(nodes.join("")));
  assert.deepEqual([read.length, read.filter(Boolean)], [700 * 151, names]);
});
