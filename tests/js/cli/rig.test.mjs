// What `rigreel sample` gives researchers: whole rigs, skeletons, even steps and velocities.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertClose, python, readCsv, readJsonLines, readNpz, slider, workspace } from "../support/cli.mjs";
import { human, raisedHand } from "../support/cli-figures.mjs";
import { assertNear, characterBytes, line } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { raw3d, TRIANGLE, track } from "../support/raw3d-writer.mjs";

/** The largest errors when NumPy rebuilds world matrices from local transforms, and vertices from weights. */
const rebuild = (npz) =>
  python(
    `import numpy
a = dict(numpy.load(io.BytesIO(data)))
def worlds(t, q, s, parents):
    m = numpy.zeros(t.shape[:-1] + (4, 4))
    v, w = q[..., None, :3].astype(float), q[..., None, 3:]
    twice = 2 * numpy.cross(v, numpy.eye(3))
    m[..., :3, :3] = (numpy.eye(3) + w * twice + numpy.cross(v, twice)).swapaxes(-1, -2) * s[..., None, :]
    m[..., :3, 3], m[..., 3, 3] = t, 1
    up = lambda f, n: numpy.eye(4) if n < 0 else up(f, parents[f, n]) @ m[f, n]
    return numpy.array([[up(f, n) for n in range(m.shape[1])] for f in range(m.shape[0])])
world = worlds(a["local_translations"], a["local_rotations"], a["local_scales"], a["frame_parents"])
rest = worlds(*(a[name][None] for name in ("rest_translations", "rest_rotations", "rest_scales", "parents")))
errors = [world - a["world_matrices"], world[..., :3, 3] - a["translations"], rest - a["rest_world_matrices"]]
if "vertices" in a:
    skin = world[:, a["skin_nodes"]] @ a["inverse_bind_matrices"]
    points = numpy.c_[a["rest_vertices"], numpy.ones(len(a["rest_vertices"]))]
    errors.append(numpy.einsum("vk,fvkij,vj->fvi", a["skin_weights"], skin[:, a["skin_joints"], :3], points) - a["vertices"])
reply([float(abs(error).max()) for error in errors])`,
    npz,
  );

const assertRebuilds = (npz) => {
  const errors = rebuild(npz);
  assert.ok(
    errors.every((error) => error < 1e-4),
    String(errors),
  );
};

/** A camera, then a skeleton under a turned and scaled node, with a plain node between two joints and a rigid hat. */
function puppet() {
  const fbx = new Fbx({ unit: 100 });
  fbx.node("Camera");
  const armature = fbx.node("Armature", { translation: [1, 0, 0], rotation: [0, 0, 90], scale: [2, 2, 2] });
  const hips = fbx.joint("Hips", { parent: armature, translation: [1, 0, 0] });
  const spacer = fbx.node("Spacer", { parent: hips, translation: [0, 1, 0], rotation: [170, 0, 0] });
  const bones = [0, 1, 2, 3, 4].map((i) => fbx.joint(`Bone${i}`, { parent: spacer, translation: [i, 1, 0] }));
  const body = fbx.mesh("Body", { points: TRIANGLE, polygons: [[0, 1, 2]] });
  fbx.skin(
    body,
    [hips, ...bones].map((bone, i) => ({ bone, points: i > 0 ? [0] : [0, 1, 2] })),
  );
  fbx.mesh("Hat", { parent: bones[0], points: TRIANGLE, polygons: [[0, 1, 2]] });
  fbx.mesh("Floor", { points: TRIANGLE, polygons: [[0, 1, 2]] });
  fbx
    .clip("Sway")
    .animate(hips, "Lcl Translation", { x: 1, y: line(0, 1) })
    .animate(spacer, "Lcl Rotation", { x: 170, y: line(0, 300) })
    .animate(bones[1], "Lcl Rotation", { z: line(0, 90) });
  return { "puppet.fbx": fbx.binary() };
}

test("NumPy rebuilds the world transforms and the skinned vertices of --rig", (t) => {
  const { output, run } = workspace(t, { ...puppet(), "fox.fbx": characterBytes });
  const flags = ["--rig", "--vertices", "--format=npz"];
  assertRebuilds(run("sample", "fox.fbx", "--clip=Walk", "--fps=5", ...flags).stdout);
  assertRebuilds(output("sample", "puppet.fbx", "--joints", ...flags));
  const npz = output("sample", "puppet.fbx", ...flags);
  assertRebuilds(npz);
  const { skin_weights, faces, source_vertices, world_matrices } = readNpz(npz);
  assert.deepEqual(skin_weights.shape, [9, 6]);
  assert.deepEqual(faces.values.flat(), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
  assert.deepEqual(source_vertices.values, [0, 1, 2, 0, 1, 2, 0, 1, 2]);
  assertClose(world_matrices.values[0][1], [0, -2, 0, 1, 2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1]);
});

test("--rig stays whole when nodes are dropped or change their parent", (t) => {
  const nodes = [
    { Name: "Cart", Location: [0, 0, 5], Rotation: [0, 1, 0] },
    { Name: "Box", Location: [1, 0, 0] },
  ];
  const updates = [track("Parent", { Node: 1 }, [1], [0])];
  const { output } = workspace(t, { ...puppet(), "line.raw3d": raw3d({ nodes, updates }) });
  assertRebuilds(output("sample", "puppet.fbx", "--nodes={Hips,Bone*,Hat}", "--rig", "--format=npz"));
  const npz = output("sample", "line.raw3d", "--fps=1", "--rig", "--format=npz");
  assertRebuilds(npz);
  assert.deepEqual(readNpz(npz).frame_parents.values.flat(), [-1, -1, -1, 0]);
});

test("--rig says what its arrays cannot rebuild", (t) => {
  const fbx = new Fbx({ unit: 100 });
  const squash = fbx.node("Squash", { scale: [1, 3, 1] });
  fbx.joint("Leaning", { parent: squash, rotation: [0, 0, 45] });
  const face = fbx.mesh("Face", { points: TRIANGLE, polygons: [[0, 1, 2]] });
  const smile = fbx.morph(face, "Smile", [{ points: [0], offsets: [0, 0, 1] }]);
  fbx.clip("Talk").animate(smile, "DeformPercent", line(0, 100));
  const { run } = workspace(t, { ...puppet(), "odd.fbx": fbx.binary() });
  const warnings = (...args) => run("sample", ...args, "--rig", "--format=npz").stderr;
  assert.match(warnings("odd.fbx", "--joints"), /"Leaning" is sheared/);
  assert.match(warnings("odd.fbx", "--vertices"), /vertices of "Face", because of morphs/);
  assert.match(warnings("puppet.fbx", "--vertices", "--nodes=Body"), /-1 in skin_nodes/);
});

test("--joints keeps the skeleton, relative to the nearest chosen ancestor, where --nodes warns", (t) => {
  const { output, run } = workspace(t, { ...puppet(), "plain.fbx": slider() });
  const flags = ["sample", "puppet.fbx", "--times=0", "--local"];
  const { names, parents, translations, scales } = readNpz(output(...flags, "--joints", "--format=npz"));
  assert.deepEqual(names.values, ["Hips", "Bone0", "Bone1", "Bone2", "Bone3", "Bone4"]);
  assert.deepEqual(parents.values, [-1, 0, 0, 0, 0, 0]);
  const angle = (170 * Math.PI) / 180;
  assertClose(translations.values[0].slice(0, 2), [1, 2, 0, 0, 1 + Math.cos(angle), Math.sin(angle)]);
  assertClose(scales.values[0].slice(0, 2), [2, 2, 2, 1, 1, 1]);
  const rows = readJsonLines(output(...flags, "--joints", "--nodes=*[s0]", "--format=jsonl"));
  assert.deepEqual(
    rows.map(({ node, parent }) => `${node} ${parent}`),
    ["Hips null", "Bone0 Hips"],
  );
  const old = run(...flags, "--nodes=Bone0");
  assert.match(old.stderr, /"Bone0" are relative to nodes that were not chosen/);
  assert.equal(readCsv(old.stdout)[0].y, "1");
  assert.match(run("sample", "plain.fbx", "--joints").stderr, /has no joints/);
});

test("every NPZ says what its numbers mean", (t) => {
  const { output } = workspace(t, { "a.fbx": new Fbx({ up: "z" }).binary() });
  const facts = (...flags) => {
    const arrays = readNpz(output("sample", "a.fbx", "--format=npz", ...flags));
    return ["space", "up_axis", "meters_per_unit", "frame_rate", "source_file", "local"].map(
      (key) => arrays[key].values,
    );
  };
  assert.deepEqual(facts("--fps=12"), ["gltf", "+y", 1, 12, "a.fbx", false]);
  assert.deepEqual(facts("--times=0", "--space=source", "--local"), ["source", "+z", 0.01, null, "a.fbx", true]);
});

test("an NPZ can be read from its local headers alone, and has the same bytes in a file as in a pipe", (t) => {
  const { output, read } = workspace(t, puppet());
  const args = ["sample", "puppet.fbx", "--vertices", "--rig", "--fps=3000", "--format=npz"];
  output(...args, "--out=a.npz");
  assert.ok(read("a.npz").equals(output(...args)));
  const [streamed, listed] = python(
    `import struct, zipfile, zlib
at, names = 0, []
while data[at:at + 4] == b"PK\\3\\4":
    flags, crc, stored, size, name, extra = struct.unpack_from("<H6xIIIHH", data, at + 6)
    start = at + 30 + name + extra
    assert flags == 0 and stored == size and zlib.crc32(data[start:start + size]) == crc
    names.append(data[at + 30:at + 30 + name].decode())
    at = start + size
reply([names, zipfile.ZipFile(io.BytesIO(data)).namelist()])`,
    read("a.npz"),
  );
  assert.deepEqual(streamed, listed);
});

test("--uniform leaves out the short last step", (t) => {
  const { output } = workspace(t, { "a.fbx": slider() });
  const times = (...flags) => readCsv(output("sample", "a.fbx", ...flags)).map(({ time }) => Number(time));
  assert.deepEqual(times("--fps=2.5"), [0, 0.4, 0.8, 1]);
  assert.deepEqual(times("--fps=2.5", "--uniform"), [0, 0.4, 0.8]);
  assert.deepEqual(times("--fps=2", "--uniform"), [0, 0.5, 1]);
});

test("--velocities come from the curves, at the ends too, and a jump is no speed", (t) => {
  const fbx = new Fbx({ unit: 100 });
  const arm = fbx.node("Arm", { rotation: [90, 0, 0] });
  const tip = fbx.node("Tip", { parent: arm, translation: [2, 0, 0] });
  fbx
    .clip("Turn")
    .animate(arm, "Lcl Rotation", { x: 90, z: line(0, 270) })
    .animate(tip, "Lcl Rotation", { z: line(0, 180 / Math.PI) });
  const jump = raw3d({ nodes: [{}], updates: [track("X", { Node: 0 }, [0, 1, 1, 2, 2], [0, 3, 50, 53, 0])] });
  const { output } = workspace(t, { "a.fbx": fbx.binary(), "jump.raw3d": jump });
  const near = (got, wanted) =>
    assert.ok(
      wanted.flat().every((value, i) => Math.abs(got.flat()[i] - value) < 2e-3),
      `${got} is not ${wanted}`,
    );
  const columns = (rows) => rows.map((row) => ["vx", "vy", "vz", "wx", "wy", "wz"].map((key) => Number(row[key])));
  const rate = 1.5 * Math.PI;
  // The tip also spins about its own z, which the arm has turned to -y and then carries round.
  const wanted = [0, 0.5, 1].map((time) => {
    const [sine, cosine] = [Math.sin(rate * time), Math.cos(rate * time)];
    return [-2 * rate * sine, 2 * rate * cosine, 0, sine, -cosine, rate];
  });
  const args = ["sample", "a.fbx", "--fps=2", "--nodes=Tip", "--velocities"];
  near(columns(readCsv(output(...args))), wanted);
  near(columns(readJsonLines(output(...args, "--format=jsonl"))), wanted);
  const local = readNpz(output("sample", "a.fbx", "--times=0.3", "--velocities", "--local", "--format=npz"));
  near([local.linear_velocities.values[0][1], local.angular_velocities.values[0][1]], [0, 0, 0, 0, 0, 1]);
  near(
    readCsv(output("sample", "jump.raw3d", "--fps=1", "--velocities")).map(({ vx }) => Number(vx)),
    [3, 3, 3],
  );
});

test("--in-place takes the travel out, and an NPZ keeps it", (t) => {
  const npz = workspace(t, { "a.fbx": slider(3) }).output("sample", "a.fbx", "--in-place", "--fps=1", "--format=npz");
  const { translations, travel } = readNpz(npz);
  assertClose([translations.values, travel.values], [0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0]);
});

test("--humanoid gives every rig the same joints, with a mask for the missing ones", (t) => {
  const files = { "a.fbx": human({ raises: true }), "b.fbx": human({ unreal: true, size: 2 }), "c.fbx": slider() };
  const { output, run } = workspace(t, files);
  const [a, b] = ["a.fbx", "b.fbx"].map((file) =>
    output("sample", file, "--humanoid", "--rig", "--fps=1", "--format=npz"),
  );
  assertRebuilds(a);
  const [first, second] = [a, b].map(readNpz);
  for (const key of ["names", "parents", "present"]) assert.deepEqual(second[key], first[key]);
  const names = first.names.values;
  assert.deepEqual([names.length, names[0], first.present.values.filter(Boolean).length], [55, "hips", 16]);
  const [hand, thumb] = ["leftHand", "leftThumbDistal"].map((name) => names.indexOf(name));
  assert.deepEqual([first.source_names.values[hand], second.source_names.values[hand]], ["LeftHand", "hand_l"]);
  assert.deepEqual([first.indices.values[thumb], first.drawn.values[1][thumb]], [-1, false]);
  for (const row of [hand, thumb]) assertClose(first.translations.values[1][row], raisedHand(1));
  assert.equal(readJsonLines(output("sample", "b.fbx", "--humanoid", "--format=jsonl")).length, 55);
  assert.equal(readCsv(output("sample", "b.fbx", "--humanoid", "--drawn")).length, 16);
  assert.match(run("sample", "c.fbx", "--humanoid").stderr, /has no human figure/);
});

const realRigs = fileURLToPath(new URL("../../../../shared/conformance/retarget/files", import.meta.url));
test("--humanoid gives real rigs the same joints, from which NumPy rebuilds each pose", {
  skip: !existsSync(realRigs) && "needs the public test files",
}, (t) => {
  const { run, list, read } = workspace(t);
  const { status } = run("sample", realRigs, "--humanoid", "--rig", "--times=0,0.5", "--format=npz", "--out=out");
  assert.deepEqual([status, list("out").length > 1], [0, true]);
  let first;
  for (const file of list("out")) {
    // In metres. Some of these rigs have a scale of 100, so their matrices' other numbers are not.
    const [, positionError] = rebuild(read(`out/${file}`));
    assert.ok(positionError < 1e-4, `${file}: ${positionError}`);
    const { names, parents, present } = readNpz(read(`out/${file}`));
    first ??= { names, parents };
    assert.deepEqual({ names, parents }, first, file);
    const has = (name) => present.values[names.values.indexOf(name)];
    assert.ok(["hips", "head", "leftHand", "rightHand", "leftFoot", "rightFoot"].every(has), file);
  }
});

test("--onto samples the character, in each input's motion", (t) => {
  const files = {
    "in/a.fbx": human({ raises: true }),
    "in/b.fbx": slider(),
    "giant.fbx": human({ unreal: true, size: 2 }),
  };
  const { run } = workspace(t, { ...files, "broken.fbx": "broken" });
  const { status, stdout, stderr } = run("sample", "in", "--onto=giant.fbx", "--nodes=hand_l", "--times=1");
  const rows = readCsv(stdout);
  assert.deepEqual([status, rows.map(({ file }) => file)], [1, ["in/a.fbx"]]);
  assertNear([rows[0].x, rows[0].y, rows[0].z].map(Number), raisedHand(2), 1e-3);
  assert.match(stderr, /error: in\/b\.fbx: /);
  assert.match(run("sample", "in/a.fbx", "--onto=broken.fbx").stderr, /--onto broken\.fbx: /);
});
