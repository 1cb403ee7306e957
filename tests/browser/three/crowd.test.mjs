// A crowd as pixels, beside as many playbacks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { figure, strip } from "../../js/support/three-skins.mjs";
import { BACKENDS, BLACK, BLUE, useBrowser, WHITE } from "./support.mjs";

const { open, run, draw } = useBrowser();

/** Each character is { x, y, scale, flip, turn, clip, time, next, fade, tint }. It takes the playback's place. */
async function gather(characters) {
  const { createCrowdPlayback } = await import("rigreel/three");
  const { THREE, scene, three, world } = view;
  view.placeOf = ({ x = 0, y = 0, scale = 1, flip = 1, turn = 0 }) =>
    new THREE.Matrix4()
      .makeRotationY(turn)
      .scale(new THREE.Vector3(scale * flip, scale, scale))
      .setPosition(x, y, 0);
  view.crowd?.dispose();
  const crowd = await createCrowdPlayback(scene, { three, count: characters.length, defaultLight: view.lit });
  for (const [i, { clip = 0, time = 0, next = 0, fade = 0, tint = "white" }] of characters.entries()) {
    crowd.setMatrixAt(i, view.placeOf(characters[i])).setColorAt(i, tint);
    [crowd.clips[i], crowd.times[i], crowd.nextClips[i], crowd.nextTimes[i], crowd.fades[i]] = [
      clip,
      time,
      next,
      time,
      fade,
    ];
  }
  view.playback.group.removeFromParent();
  world.add(crowd.update().group);
  view.crowd = crowd;
}

/** Playbacks in the crowd's place. Its light stays. */
async function disperse(characters) {
  const { THREE, scene, three, world } = view;
  view.crowd.visible.fill(0);
  view.crowd.update();
  for (const character of characters) {
    const { clip = 0, time = 0, next = 0, fade = 0, tint = "white" } = character;
    const playback = await view.createPlayback(scene, { three, defaultLight: false });
    playback.mix([
      { clip, time, weight: 1 - fade },
      { clip: next, time, weight: fade },
    ]);
    const materials = playback.group.children.flatMap(({ material }) => material ?? []);
    for (const { color } of new Set(materials)) color.multiply(new THREE.Color(tint));
    world.add(playback.group);
    playback.group.applyMatrix4(view.placeOf(character));
  }
}

async function assertAsPlaybacks(characters) {
  const picture = await draw();
  assert.ok(picture.count() > 150);
  await run(disperse, characters);
  const differences = picture.count(await draw(), 4);
  assert.ok(differences <= 4, `${differences} pixels differ`);
  return picture;
}

const FIGURES = [
  { x: -1.9, y: 0.8, scale: 0.4, time: 0.5, tint: "red" },
  { x: -1.9, y: -0.3, scale: 0.4, clip: 1, time: 0.7, turn: 0.6 },
  { x: -1.9, y: -1.9, scale: 0.5, time: 1, next: 1, fade: 0.3, tint: "#8080ff" },
];
const MIRRORED = { x: 1.9, y: 1.4, scale: 0.4, flip: -1, time: 0.2, turn: 0.4, tint: "yellow" };
const STRIPS = [
  { x: -1, time: 0.2 },
  { x: 1, time: 1, scale: 0.8, flip: -1 },
];

for (const backend of BACKENDS) {
  test(`${backend}: skinned, rigid and mirrored meshes and characters with their own clips, fades and tints`, async () => {
    await open(backend, figure());
    await run(gather, [...FIGURES, MIRRORED]);
    await assertAsPlaybacks([...FIGURES, MIRRORED]);
  });

  test(`${backend}: 12 influences, dual quaternions and morphs in a crowd`, async () => {
    await open(backend, strip({ type: "Blend", shares: 0.5, influences: 12 }));
    await run(gather, STRIPS);
    await assertAsPlaybacks(STRIPS);
  });

  test(`${backend}: a crowd takes a draw call for each material, and draws only those in view`, async () => {
    await open(backend, figure());
    const far = Array.from({ length: 2000 }, (_, i) => ({ x: 10 + i }));
    await run(gather, [...far, ...FIGURES]);
    const counts = () =>
      run(async () => {
        await view.draw();
        const { calls, drawCalls = calls, triangles } = view.renderer.info.render;
        return [drawCalls, triangles];
      });
    const [calls, triangles] = await counts();
    await run(() => void view.crowd.group.removeFromParent());
    // WebGPURenderer draws a last pass of its own.
    const [otherCalls, otherTriangles] = await counts();
    assert.deepEqual([calls - otherCalls, triangles - otherTriangles], [2, FIGURES.length * 6]);
  });

  test(`${backend}: a character out of view casts its shadow into it`, async () => {
    await open(backend, strip({ influences: 8 }), { defaultLight: false });
    const characters = [
      { x: -5, time: 0.1 },
      { x: -1, time: 0.3, flip: -1 },
    ];
    await run(() => {
      const { THREE, world } = view;
      const wall = new THREE.Mesh(new THREE.PlaneGeometry(4, 4), new THREE.MeshLambertMaterial()).translateZ(-3);
      const sun = Object.assign(new THREE.DirectionalLight(0xffffff, 6), { castShadow: true });
      sun.position.set(-10, 0, 5);
      Object.assign(sun.shadow, { bias: -0.01 }).camera.far = 20;
      world.add(Object.assign(wall, { receiveShadow: true }), sun);
      view.lit = false;
    });
    await run(gather, characters).finally(() => run(() => void delete view.lit));
    const picture = await assertAsPlaybacks(characters);
    picture.expect(1.05, 0, BLACK, 20).expect(0.2, 0, WHITE, 40);
  });

  test(`${backend}: the host's material is deformed and tinted, and disposing gives all memory back`, async () => {
    await open(backend, figure());
    const memory = () => run(() => [view.renderer.info.memory.geometries, view.renderer.info.memory.textures]);
    await run(() => view.crowd?.dispose());
    await draw();
    const before = await memory();
    await run(gather, [{ x: -2, y: -2, time: 1, tint: "blue" }]);
    await run(() => void view.crowd.replaceMaterial("white", new view.THREE.MeshBasicMaterial()));
    (await draw()).expect(-0.5, 0.5, BLUE);
    await run(() => view.crowd.dispose());
    assert.deepEqual(await memory(), before);
  });
}
