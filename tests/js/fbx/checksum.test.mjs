// node:zlib writes these arrays, so it is the independent source of their Adler-32.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { load } from "rigreel";
import { open } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";

// Each polygon is point 0 alone, which is stored as -1: bytes of 255, the most that the sums must hold.
function fileOfOnes(count) {
  const fbx = new Fbx();
  fbx.mesh("m", { points: [1, 2, 3], polygons: Array.from({ length: count }, () => [0]) });
  return Buffer.from(fbx.binary({ compress: true }));
}

test("deflated arrays of any length pass their checksum", async (t) => {
  for (const count of [1, 3, 4, 5, 1387, 1388, 1389, 50001]) {
    assert.deepEqual([...(await open(t, fileOfOnes(count), { space: "source" })).meshes[0].positions], [1, 2, 3]);
  }
});

test("a deflated array with a wrong checksum is refused", async () => {
  const bytes = fileOfOnes(5000);
  const stored = deflateSync(Buffer.alloc(20000, 255));
  bytes[bytes.indexOf(stored) + stored.length - 1] ^= 1;
  await assert.rejects(load(bytes), { code: "FBX_INVALID", message: /PolygonVertexIndex is damaged/ });
});

test("small meshes keep their own points, when they are copies and when only their checksums agree", async (t) => {
  // Steps of +1, -2 and +1 in evenly spaced bytes leave both sums of Adler-32 as they were.
  const step = 2 ** -4;
  const pointsOf = (k) => [1.5 + k * step, 1.5 - 2 * k * step, 1.5 + k * step, 0, 1, 0, 0, 0, 1];
  const shifts = [0, 0, 1, 0, 2, 1];
  const fbx = new Fbx();
  for (const k of shifts) fbx.mesh("m", { points: pointsOf(k), polygons: [[0, 1, 2]] });
  const ending = (k) => deflateSync(Float64Array.from(pointsOf(k)), { level: 0 }).subarray(-16);
  assert.deepEqual(ending(0), ending(1));
  for (const bigEndian of [false, true]) {
    const { meshes } = await open(t, fbx.binary({ compress: { level: 0 }, bigEndian }), { space: "source" });
    assert.deepEqual(
      meshes.map(({ positions }) => [...positions]),
      shifts.map(pointsOf),
    );
  }
});
