// Files as people download them: gzipped, or zipped with their images.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { arm, assertNear, codesOf, open, refuses, worldPosition } from "./support/core.mjs";
import { Fbx } from "./support/fbx-writer.mjs";
import { zip } from "./support/zip-writer.mjs";

function textured(...paths) {
  const fbx = new Fbx();
  for (const path of paths) fbx.material(path, {}, { maps: { DiffuseColor: fbx.texture(path) } });
  return fbx.binary();
}

const imagesOf = (scene) => scene.textures.map(({ bytes }) => bytes && String(Buffer.from(bytes)));

test("a gzipped file plays, from bytes or from a Blob", async (t) => {
  const packed = gzipSync(arm().fbx.binary());
  for (const source of [packed, new Blob([packed])]) {
    const pose = (await open(t, source)).createPose();
    assertNear(worldPosition(pose.sample("swing", 1), "hand"), [0, 1.5, 0]);
  }
});

test("a gzipped file stops inflating at each limit on its size", async () => {
  const bomb = gzipSync(Buffer.alloc(20e6));
  for (const name of ["inputBytes", "inflatedBytes", "memoryBytes"]) {
    await refuses(bomb, "LIMIT_EXCEEDED", new RegExp(name), { limits: { [name]: 4e6 } });
  }
});

test("a zipped FBX file finds an image by its path, then by its name, then with another extension", async (t) => {
  const archive = zip({
    "__MACOSX/source/._Fox.fbx": "twin",
    "other/skin.png": "a namesake",
    "source/Fox.FBX": textured("..\\maps\\skin.png", "D:\\art\\Eyes.PNG", "wall.tga", "fur.png"),
    "maps/skin.png": "skin",
    "textures/eyes.png": "eyes",
    "textures/wall.txt": "notes",
    "textures/wall.jpeg": "wall",
  });
  const scene = await open(t, archive);
  assert.equal(scene.format, "fbx");
  assert.deepEqual(imagesOf(scene), ["skin", "eyes", "wall", undefined]);
  assert.deepEqual(codesOf(scene), ["FBX_RESOURCE_MISSING"]);

  const asked = [];
  const resolveResource = (path) => {
    asked.push(path);
    return Buffer.from("fur");
  };
  assert.deepEqual(imagesOf(await open(t, archive, { resolveResource })), ["skin", "eyes", "wall", "fur"]);
  assert.deepEqual(asked, ["fur.png"]);
});
