import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NodeIO } from "@gltf-transform/core";
import { ALL_FORMATS, BufferSource, EncodedPacketSink, Input } from "mediabunny";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import {
  CHARACTER,
  difference,
  humanBvh,
  MOTION,
  openEmpty,
  openViewer,
  openWith,
  patchOf,
  pixelsOf,
  slider,
} from "./support.mjs";

test("motions of any skeleton are renamed and removed, and leave as a GLB, a BVH and a page", async (t) => {
  const viewer = await openEmpty(t);
  await viewer.drop(CHARACTER, MOTION);
  await viewer.says("Playing character-motion");
  await viewer.dropFiles({ "raise.bvh": humanBvh() });
  await viewer.says("Playing raise on character.fbx, retargeted");
  await viewer.type("Search nodes", "LeftHand");
  const height = async (seconds) => {
    await viewer.scrub(seconds);
    return Number((await viewer.value("World (m)")).split(" ")[1]);
  };
  assert.ok((await height(1)) > (await height(0)) + 0.2, "the hand rises");

  await viewer.tab("Scene");
  const kept = ["Walk", "character-motion", "raise"];
  for (const name of await viewer.clips()) if (!kept.includes(name)) await viewer.button(`Remove ${name}`).click();
  await viewer.button("Rename character-motion").click();
  await viewer.type("Clip name", "Walk");
  await viewer.button("Rename raise").click();
  await viewer.type("Clip name", "Hail");
  const names = ["Walk", "Walk (2)", "Hail"];
  assert.deepEqual(await viewer.clips(), names);

  const glb = await viewer.save("GLB");
  const animations = (await new NodeIO().read(glb)).getRoot().listAnimations();
  assert.deepEqual(
    animations.map((animation) => animation.getName()),
    names,
  );
  const { skeleton, clip } = new BVHLoader().parse(readFileSync(await viewer.save("BVH"), "utf8"));
  assert.ok(skeleton.getBoneByName("LeftHand"));
  assert.ok(Math.abs(clip.duration - 1) < 1e-3);

  const saved = await openViewer(t, { at: await viewer.save("Playable page") });
  await saved.shows("character.fbx");
  assert.deepEqual(await saved.clips(), names);
  assert.equal(await saved.chosen("Clip"), "Hail");

  await viewer.drop(glb);
  await viewer.shows("character.glb");
  assert.deepEqual(await viewer.clips(), names);
  await viewer.field("Clip").selectOption("Hail");
  await viewer.tab("Nodes");
  await viewer.type("Search nodes", "LeftHand");
  assert.ok((await height(1)) > (await height(0)) + 0.2, "and it rises in the GLB");
});

test("a .gltf opens with its buffer, and its GLB keeps what rigreel does not read", async (t) => {
  const gltf = {
    asset: { version: "2.0", copyright: "Kept" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "the%20points.bin", byteLength: 36 }],
  };
  const points = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
  const viewer = await openWith(t, { "flag.gltf": JSON.stringify(gltf), "the points.bin": points });
  assert.ok((await viewer.share("green")) > 0.1);
  const glb = readFileSync(await viewer.save("GLB"));
  assert.ok(glb.includes('"copyright":"Kept"') && glb.includes(points));
  await viewer.dropFiles({ "avatar.vrm": glb });
  await viewer.shows("avatar.vrm");
  assert.ok((await viewer.share("green")) > 0.1);
});

/**
 * A video's duration by the browser's player, and the middle of the red in each frame by its decoder. The player's own
 * picture will not do: without a GPU, a copy of it is often blank for a while after "seeked".
 */
async function watch(page, video) {
  const track = await new Input({ source: new BufferSource(video), formats: ALL_FORMATS }).getPrimaryVideoTrack();
  const chunks = [];
  for await (const { type, microsecondTimestamp, data } of new EncodedPacketSink(track).packets()) {
    chunks.push({ type, timestamp: microsecondTimestamp, data });
  }
  const decode = async ({ bytes, config, chunks }) => {
    const player = Object.assign(document.createElement("video"), { src: URL.createObjectURL(new Blob([bytes])) });
    await new Promise((done, fail) => Object.assign(player, { onloadedmetadata: done, onerror: fail }));
    const pictures = [];
    const decoder = new VideoDecoder({ output: (picture) => pictures.push(picture), error: reportError });
    decoder.configure({ ...config, hardwareAcceleration: "prefer-software" });
    for (const chunk of chunks) decoder.decode(new EncodedVideoChunk(chunk));
    await decoder.flush();
    const middles = [];
    for (const picture of pictures) {
      const { width, height } = picture.visibleRect;
      const data = new Uint8Array(width * height * 4);
      await picture.copyTo(data, { format: "RGBA" });
      picture.close();
      const red = [...Array(width * height).keys()].filter((at) => data[at * 4] > data[at * 4 + 1] + 100);
      middles.push(red.reduce((sum, at) => sum + (at % width), 0) / red.length / width);
    }
    return { duration: player.duration, middles };
  };
  return page.evaluate(decode, { bytes: video, config: await track.getDecoderConfig(), chunks });
}

test("a PNG is the picture without the selection's marker, and a video has each frame of the range", async (t) => {
  const viewer = await openWith(t, { "slider.fbx": slider() });
  const { page } = viewer;
  const plain = await viewer.picture();
  await page.getByRole("treeitem", { name: "slider" }).click();
  assert.equal(difference(plain, pixelsOf(readFileSync(await viewer.save("Picture")))), 0);

  await viewer.button("Range").click();
  await viewer.type("Range start", "1");
  await viewer.type("Range end", "1.4");
  const expected = [];
  for (let frame = 30; frame < 42; frame += 11) {
    await viewer.type("Go to frame", String(frame));
    expected.push(patchOf(await viewer.picture(), "red").x);
  }
  await viewer.saveMenu("Video…");
  await page.getByText("slide, from 1.000 to 1.400: 0.4 s in 12 frames.").waitFor();
  await page.getByLabel("Size").selectOption("As on the screen");
  const video = new Uint8Array(readFileSync(await viewer.download(() => viewer.button("Render").click())));
  assert.equal(await viewer.field("Go to frame").inputValue(), "41");

  const { duration, middles } = await watch(page, video);
  assert.equal(middles.length, 12);
  assert.ok(Math.abs(duration - 0.4) < 0.002, `it lasts ${duration} s`);
  for (const [frame, middle] of middles.entries()) {
    const wanted = expected[0] + ((expected[1] - expected[0]) * frame) / 11;
    assert.ok(Math.abs(middle - wanted) < 0.004, `frame ${frame} has the square at ${middle}, not ${wanted}`);
  }
});
