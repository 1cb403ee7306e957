// node:zlib writes these arrays, so it is the independent source of their Adler-32.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { load } from "rigreel";
import { open } from "./support/core.mjs";
import { Fbx } from "./support/fbx-writer.mjs";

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
