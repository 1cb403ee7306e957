// Lights, shadows and the floor, as pixels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Set3d } from "../../js/support/three-scenes.mjs";
import { BACKENDS, BLACK, toLinear, useBrowser } from "./support.mjs";

const { open, run, draw, at, thereAndBack } = useBrowser();
const TYPES = { ambient: 0, point: 1, spot: 2, directional: 3 };

/** A matte wall, and a light 2 in front of it on a node with the scale that Blender writes. */
function wall(light, properties) {
  const set = new Set3d(properties);
  set.tile("wall", [0, 0], set.lit([0.9, 0.9, 0.9]), { Mesh: set.square(4) });
  if (light)
    set.add("lights", {
      Node: set.add("nodes", { Name: "lamp", Location: [0, 0, -2], Scale: [100, 100, 100] }),
      ...light,
    });
  return set;
}

/** Checks the light's share at the centres of some pixels, against a picture in which it does not fade. */
function expectShares(picture, unfaded, share) {
  const y = 1 / 32;
  for (const x of [0.5, 6.5, 12.5, 18.5, 24.5, 30.5].map((pixel) => pixel / 16)) {
    const distance = Math.hypot(x, y, 2);
    const seen = toLinear(picture.at(x, y)[0]) / toLinear(unfaded.at(x, y)[0]);
    const expected = share(distance, 2 / distance);
    assert.ok(Math.abs(seen - expected) < 0.012, `at x = ${x} the share is ${seen}, not ${expected}`);
  }
}

for (const backend of BACKENDS) {
  test(`${backend}: a point light follows its attenuation and range, at any scale of the group`, async () => {
    const set = wall({ Type: "Point" });
    set
      .change("LightAL", { Light: 0 }, 0, 0.5)
      .change("LightAQ", { Light: 0 }, 0, 0.25)
      .change("LightAR", { Light: 0 }, 0, 2.6);
    await open(backend, set);
    const [unfaded, faded] = await thereAndBack();
    expectShares(faded, unfaded, (d) => (d > 2.6 ? 0 : 1 / (1 + 0.5 * d + 0.25 * d * d)));
    await run(() => {
      view.playback.group.scale.setScalar(2);
      Object.assign(view.camera, { zoom: 0.5 }).updateProjectionMatrix();
    });
    assert.equal(faded.count(await at(1), 1), 0);
  });

  test(`${backend}: a point light becomes a spot with a cone and a falloff`, async () => {
    const set = wall({ SpotlightInnerAngle: 0.5, SpotlightOuterAngle: 1.4, SpotlightFalloff: 2 });
    await open(backend, set.change("LightType", { Light: 0 }, TYPES.point, TYPES.spot));
    const [point, spot] = await thereAndBack();
    const [inner, outer] = [Math.cos(0.25), Math.cos(0.7)];
    expectShares(spot, point, (_, cosine) => Math.min(1, Math.max(0, (cosine - outer) / (inner - outer))) ** 2);
  });

  for (const Type of ["Directional", "Spot", "Point"]) {
    test(`${backend}: a ${Type.toLowerCase()} light casts shadows while its flag is on`, async () => {
      const set = wall({ Type, SpotlightInnerAngle: 2, SpotlightOuterAngle: 2 });
      // They face away from the camera, so only their shadows show.
      const behind = { Rotation: [0, Math.PI, 0], Scale: [0.5, 0.5, 1] };
      set.tile("blocker", [0.6, 0, 0.5], 0, behind);
      set.tile("shadowless", [-0.6, 0, 0.5], 0, { ...behind, CastsShadow: false });
      await open(backend, set.change("LightCS", { Light: 0 }, false, true));
      const [first, second] = await thereAndBack();
      assert.ok(first.at(0.7, 0)[0] > 180);
      second.expect(0.7, 0, BLACK).expect(-0.7, 0, first.at(-0.7, 0));
    });
  }

  test(`${backend}: the host's lights and materials behave as before`, async () => {
    await open(backend, wall({ Type: "Point", AttenuationLinear: 1, Enabled: false }));
    await run(() => {
      const { THREE, world, playback } = view;
      const lamp = new THREE.PointLight(0xffffff, 8, 3, 1.5);
      const spot = new THREE.SpotLight(0xff0000, 8, 0, 0.5, 0.5);
      for (const light of [lamp, spot]) world.add(light.translateZ(2));
      const { geometry, material } = playback.group.getObjectByName("wall");
      const stock = new THREE.MeshStandardMaterial({ color: material.color, roughness: material.roughness });
      world.add(Object.assign(new THREE.Mesh(geometry.clone(), stock), { name: "stock", visible: false }));
    });
    const ours = await draw();
    assert.ok(ours.count() > 1000);
    await run(() => {
      view.playback.dispose();
      view.world.getObjectByName("stock").visible = true;
    });
    assert.equal(ours.count(await draw(), 1), 0);
  });
}

test("a light changes colour, is switched off, and goes with its deleted node but not its hidden one", async () => {
  const changes = [
    ["LightMaterial", { Light: 0 }, "FFFFFFFF", "FF0000FF", [0, 0, 1]],
    ["LightEnabled", { Light: 0 }, true, false, [0, 0, 0]],
    ["Delete", { Node: 1 }, false, true, [0, 0, 0]],
  ];
  for (const [channel, target, before, after, shares] of changes) {
    await open("webgl", wall({}).change(channel, target, before, after).change("Visible", { Node: 1 }, false, false));
    const [first, second] = await thereAndBack();
    first.expect(1, 1, [230, 230, 230], 6);
    second.expect(
      1,
      1,
      shares.map((share) => share * first.at(1, 1)[2]),
    );
  }
});

test("ambient light comes from the scene and from a light of that type", async () => {
  const set = wall({ Enabled: false, Type: "Ambient" }).change("ALR", {}, 0, 1);
  await open("webgl", set);
  (await thereAndBack())[1].expect(0, 0, [230, 0, 0], 6);
  const turned = wall({})
    .change("LightType", { Light: 0 }, TYPES.directional, TYPES.ambient)
    .change("RY", { Node: 1 }, 3, 3);
  await open("webgl", turned);
  const [first, second] = await thereAndBack();
  first.expect(0, 0, BLACK);
  second.expect(0, 0, [230, 230, 230], 6);
  await open("webgl", turned, { lights: false });
  assert.equal((await at(1)).count(), 0);
});

test("the default light switches, and a second playback does not double it", async () => {
  const set = wall().change("SceneUseDefaultLighting", {}, false, true);
  await open("webgl", set);
  const [first, second] = await thereAndBack();
  assert.equal(first.count(), 0);
  assert.ok(second.at(0, 0)[0] > 150 && second.at(0, 0)[0] < 250);
  await run(async () => {
    view.other = await view.createPlayback(view.scene, { three: view.three });
    view.world.add(view.other.seek(1).group);
    view.other.group.position.set(50, -20, 0);
  });
  assert.equal(second.count(await at(1)), 0);
  await run(() => view.playback.seek(0).group.position.setX(50) && view.other.group.position.set(0, 0, 0) && undefined);
  assert.equal(second.count(await draw()), 0);
  await run(() => view.other.dispose());
  await open("webgl", set, { defaultLight: false });
  assert.equal((await at(1)).count(), 0);
});

test("the floor lies on its recorded plane", async () => {
  const set = new Set3d({ AmbientLightColor: [1, 1, 1], FloorOrigin: [0, 0, -1], FloorNormal: [0, 0, -1] });
  const red = set.unlit([1, 0, 0]);
  set.tile("above", [-1, 0, 1.1], red);
  set.tile("below", [1, 0, 0.9], red);
  await open("webgl", set.change("SceneShowDefaultFloor", {}, false, true));
  const [first, second] = await thereAndBack();
  first.expect(1, 0, [255, 0, 0]).expect(0, 1.5, BLACK);
  second.expect(-1, 0, [255, 0, 0]).expect(1, 0, second.at(0, 1.5));
  assert.equal(second.count(), 64 * 64);
  await open("webgl", set, { floor: false });
  assert.equal(first.count(await at(1)), 0);
});

test("createRenderer picks WebGPU, falls back to WebGL, and sets the playbacks' default", async () => {
  await open("webgl", wall());
  const choices = await run(async () => {
    const { createRenderer } = await import("rigreel/three");
    const choose = async (options) => {
      const { renderer, backend, three } = await createRenderer(options);
      const playback = await view.createPlayback(view.scene);
      const usesNodes = playback.group.getObjectByName("wall").material.isNodeMaterial === true;
      playback.dispose();
      renderer.dispose();
      return [backend, renderer instanceof (three.WebGPURenderer ?? three.WebGLRenderer), usesNodes];
    };
    const choices = [await choose(), await choose({ backend: "webgl" })];
    navigator.gpu.requestAdapter = async () => null;
    choices.push(await choose());
    delete navigator.gpu.requestAdapter;
    return choices;
  });
  assert.deepEqual(choices, [
    // Versions that are too old for the binding's WebGPU get WebGL.
    BACKENDS.includes("webgpu") ? ["webgpu", true, true] : ["webgl", true, false],
    ["webgl", true, false],
    ["webgl", true, false],
  ]);
});
