import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { codesOf, refuses } from "../support/core.mjs";
import { open } from "../support/fbx-checks.mjs";
import { element, raw3d, track } from "../support/raw3d-writer.mjs";

const NODE = { Node: 7 };
const recording = (...updates) => raw3d({ nodes: [{ Index: 7, UserData: "rest" }], updates });
const tracksOf = async (t, file, options) => (await open(t, file, options)).clips[0].tracks;

test("clip.tracks lists each track, and an unknown one warns, counts and keeps its XML", async (t) => {
  const future = "<Future Node='99' Time='0 8' Value='a &amp; b'><More /></Future>";
  const roughness = track("Material", { ...NODE, Name: "Roughness" }, [1], ["?"]);
  const scene = await open(
    t,
    recording(track("Material", { ...NODE, Index: 2 }, [1, 2], ["FF", "0"]), future, roughness),
  );
  const [{ name, start, duration, tracks }] = scene.clips;
  assert.deepEqual([name, start, duration], ["Recording", 0, 8]);
  assert.deepEqual(
    tracks.map(({ target, channel, property, times, values, xml }) => [
      { ...target },
      channel,
      property,
      [...times],
      values && [...values],
      xml,
    ]),
    [
      [{ kind: "node", index: 0, slot: 2 }, "Material", "Diffuse", [1, 2], [255, 0], undefined],
      [{ kind: "unknown", index: -1, slot: -1 }, "Future", "", [0, 8], undefined, future],
      [{ kind: "node", index: 0, slot: 0 }, "Material", "Roughness", [1], undefined, roughness],
    ],
  );
  assert.deepEqual(codesOf(scene), Array(2).fill("RAW3D_ANIMATION_CHANNEL_UNSUPPORTED"));
});

test("numbers of any length and spelling are read as JavaScript reads them", async (t) => {
  const digits = (most) => fc.string({ unit: fc.constantFrom(..."0123456789"), maxLength: most, size: "max" });
  const spelling = fc
    .tuple(digits(10), fc.constantFrom(".", ".", ""), digits(12), fc.constantFrom("", "", "", "E-05", "e+2"))
    .filter(([whole, , fraction]) => whole + fraction !== "")
    .map((parts) => parts.join(""));
  const words = fc.sample(spelling, { seed: 3, numRuns: 20000 }).sort((a, b) => a - b);
  const signed = words.map((word, i) => ["", "-", "", "-", "+", " \t"][i % 6] + word);
  const [{ times, values }] = await tracksOf(t, recording(track("X", NODE, words, signed)));
  assert.deepEqual(times, Float64Array.from(words, Number));
  assert.deepEqual(values, Float32Array.from(signed, Number));
});

test("tracks share times only where their text is the same", async (t) => {
  const texts = ["0 1", "0 1", "0 2", "0\t2", "0\t3", "0\t3", "0 3"];
  const tracks = await tracksOf(t, recording(...texts.map((text) => track("X", NODE, text, [0, 0]))));
  assert.deepEqual(
    tracks.map(({ times }) => times[1]),
    [1, 1, 2, 2, 3, 3, 3],
  );
});

test("an invalid track is refused with its channel, target and line", async () => {
  const cases = [
    [track("X", NODE, [1, 0.5], [0, 0]), 'X track of node 7 has the time "0.5", which is less than the one before'],
    [track("X", NODE, [-1], [0]), '"-1", which is negative'],
    [track("Future", {}, ["1e999"], [0]), 'Future track has the time "1e999", which is not a finite number'],
    [track("X", NODE, "0,5", [0]), '"0,5", which is not a finite number'],
    [track("X", NODE, [], []), "has no keys"],
    [track("X", {}, [0], [0]), "has no Node attribute"],
    [track("X", { Node: 0 }, [0], [0]), "of node 0 has a target that does not exist"],
    [track("LightAR", { Light: 7 }, [0], [0]), "of light 7 has a target that does not exist"],
    [
      track("Material", { ...NODE, Name: "U", Index: -1 }, [0], [0]),
      'Material (U) track of node 7 has the invalid slot "-1"',
    ],
    [track("X", NODE, [0, 1], [0]), "has 1 values for 2 times"],
    [track("Visible", NODE, [0], [1, 1]), "has 2 values for 1 times"],
    [track("X", NODE, [0, 1], [0, "NaN"]), '"NaN", which is not a finite number'],
    [track("X", NODE, [0], ["1e39"]), '"1e39", which is not a finite number'],
    [track("Visible", NODE, [0], ["Yes"]), "neither True nor False"],
    [track("Mesh", NODE, [0], [2 ** 31]), "not a 32-bit integer"],
    [track("InterpolationMode", NODE, [0], [4]), "not a mode"],
    [track("Material", NODE, [0], ["1FFFFFFFF"]), "not an ARGB colour"],
  ];
  for (const [invalid, words] of cases) {
    const message = new RegExp(`^Model\\.xml, line 8: the .*${words.replace(/[().]/g, "\\$&")}`);
    await refuses(recording(track("Y", NODE, [0], [0]), invalid), "RAW3D_TRACK_INVALID", message);
  }
});

const strings = (Time, Value, more) => track("UserData", { ...NODE, ...more }, Time, Value);
const JSON_KEYS = { ValueEncoding: "json" };
const listed = (Time, values) => element("UserData", { ...NODE, Time, Value: "unused" }, `<Values>${values}</Values>`);

test("string keys are split only where their boundaries are certain", async (t) => {
  const cases = [
    [strings([1], " a b "), [" a b "]],
    [strings([1, 2, 3], "a\tb  c\n"), ["a\tb", "", "c\n"]],
    [strings([1, 2], " "), ["", ""]],
    [listed([1, 2, 3], "<Value> a </Value><Value/><Value><![CDATA[<&>]]>&amp;</Value>"), [" a ", "", "<&>&"]],
    [strings([1, 2], ' [ "a b" , "\\"\\\\\\/\\n\\u00e9\\ud83d\\udce6" ] ', JSON_KEYS), ["a b", '"\\/\né📦']],
  ];
  for (const [xml, values] of cases) assert.deepEqual((await tracksOf(t, recording(xml)))[0].values, values);

  const ambiguous = strings([1, 6], "one two three");
  const scene = await open(t, recording(ambiguous));
  assert.deepEqual([codesOf(scene), scene.clips[0].duration], [["RAW3D_STRING_KEYS_AMBIGUOUS"], 6]);
  assert.deepEqual(
    [scene.clips[0].tracks[0].xml, scene.createPose().sample(0, 6).node(0).userData],
    [ambiguous, "rest"],
  );
});

test("resolveStringKeys is asked once for each track without a list, and beats JSON", async (t) => {
  const owner = track("ClientOwner", NODE, [3], "me");
  const json = strings([1, 2], "a & b", JSON_KEYS);
  const resolveStringKeys = t.mock.fn(({ property }) => (property === "userData" ? ["a &", "b"] : undefined));
  const tracks = await tracksOf(t, recording(listed([0], "<Value>x</Value>"), json, owner), { resolveStringKeys });
  assert.deepEqual(
    tracks.map(({ values }) => values),
    [["x"], ["a &", "b"], ["me"]],
  );
  assert.deepEqual(
    resolveStringKeys.mock.calls.map((call) => call.arguments[0]),
    [
      { nodeId: 7, property: "userData", times: Float64Array.of(1, 2), encoded: "a & b", xml: json },
      { nodeId: 7, property: "clientOwner", times: Float64Array.of(3), encoded: "me", xml: owner },
    ],
  );
});

test("a list, JSON or an answer must hold one string for each time", async () => {
  const refusesKeys = (xml, message, options) => refuses(recording(xml), "RAW3D_TRACK_INVALID", message, options);
  await refusesKeys(listed([1, 2], "<Value/>"), /1 strings for 2 times/);
  await refusesKeys(strings([1], "[]", JSON_KEYS), /0 strings for 1 times/);
  for (const json of ["", "]", '"a"', "[1]", '["a",]', '["a"', '["a', '["a"]x', '["\\x"]', '["\\u12"]', '["\\']) {
    await refusesKeys(strings([1], json, JSON_KEYS), /not a JSON array of strings/);
  }
  for (const answer of [["a", "b"], [1]]) {
    await refusesKeys(strings([1], "a"), /resolveStringKeys/, { resolveStringKeys: () => answer });
  }
});
