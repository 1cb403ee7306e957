"""Writes character.fbx, a fox in a jumper, and tests/fixtures/character-motion.fbx, its skeleton and wave alone.

    blender -b --factory-startup --python examples/assets/make-character.py

Lengths are in metres and angles in degrees. Z is up, the fox faces -Y, and its left is +X.
"""

from collections.abc import Callable, Sequence
from math import acos, atan2, comb, cos, degrees, exp, hypot, pi, radians, sin, tau
from pathlib import Path

import bmesh
import bpy
from mathutils import Color, Euler, Vector

Triple = Sequence[float]
Weights = dict[str, float]
Weigher = Callable[[Vector], Weights]
# For each joint, a turn about X, Y, Z and optionally X again, as the axes stand at rest. "shift" moves the hips, and
# "blink" scales the eyes.
Pose = dict[str, Triple]

HERE = Path(__file__).resolve().parent
SIDES = (("Left", 1), ("Right", -1))
FRAMES_PER_SECOND = 30
# In sRGB. Blender's own colours are linear.
COLOURS = {
    "Fur": (0.96, 0.42, 0.10),
    "Cream": (1.0, 0.94, 0.84),
    "Dark": (0.10, 0.06, 0.06),
    "Jumper": (0.06, 0.56, 0.60),
    "Scarf": (1.0, 0.76, 0.14),
    "Trousers": (0.13, 0.19, 0.38),
    "Boots": (0.42, 0.20, 0.11),
}


def smoothstep(low: float, high: float, value: float) -> float:
    f = min(1.0, max(0.0, (value - low) / (high - low)))
    return f * f * (3 - 2 * f)


# ---- Skeleton ----

HIP, KNEE, ANKLE, LEG_X = 0.56, 0.335, 0.11, 0.088
TAIL = [Vector(p) for p in ((0, 0.10, 0.57), (0, 0.28, 0.55), (0, 0.44, 0.65), (0, 0.54, 0.88))]


def on_arm(x: int, distance: float) -> Vector:
    return Vector((0.15 * x, 0, 0.895)) + Vector((0.8 * x, 0, -0.6)) * distance


def list_joints() -> dict[str, tuple[str, Vector, Vector]]:
    """Each joint's parent, head and tail, parents first."""
    joints = {}

    def chain(parent: str, names: list[str], points: list[Triple]) -> None:
        for name, head, tail in zip(names, points, points[1:]):
            joints[name] = (parent, Vector(head), Vector(tail))
            parent = name

    chain("", ["Hips", "Spine", "Spine1", "Neck", "Head"], [(0, 0, z) for z in (HIP, 0.67, 0.8, 0.94, 1.02, 1.4)])
    chain("Head", ["Eyes"], [(0, -0.2, 1.225), (0, -0.2, 1.3)])
    chain("Hips", ["Tail", "Tail1", "Tail2"], TAIL)
    for side, x in SIDES:
        chain("Head", [side + "Ear"], [(0.15 * x, 0.01, 1.35), (0.25 * x, 0.01, 1.62)])
        chain("Spine1", [side + n for n in ("Arm", "ForeArm", "Hand")], [on_arm(x, d) for d in (0, 0.18, 0.35, 0.46)])
        leg = [(LEG_X * x, 0, z) for z in (HIP, KNEE, ANKLE)] + [(LEG_X * x, -0.14, 0.03)]
        chain("Hips", [side + n for n in ("UpLeg", "Leg", "Foot")], leg)
    return joints


JOINTS = list_joints()


def along(names: list[str], softness: float) -> Weigher:
    """Hands a point from each joint to the next as it passes that joint's head."""

    def weigh(point: Vector) -> Weights:
        weights, remaining = {}, 1.0
        for name, following in zip(names, names[1:]):
            _, head, tail = JOINTS[following]
            passed = smoothstep(-softness, softness, (point - head).dot((tail - head).normalized()))
            weights[name], remaining = remaining * (1 - passed), remaining * passed
        return {**weights, names[-1]: remaining}

    return weigh


def rigid(name: str) -> Weigher:
    return along([name], 1)


# ---- Skin ----


class Skin:
    def __init__(self) -> None:
        self.points: list[Vector] = []
        self.weights: list[Weights] = []
        self.faces: list[tuple[list[int], str]] = []

    def surface(self, rings: list[list[Vector]], colour: Callable[[int, int], str], weigh: Weigher) -> None:
        """Joins rings of points with quads, and with triangles where a ring is one point."""
        sides, rows = max(map(len, rings)), []
        for ring in rings:
            rows.append([len(self.points) + i % len(ring) for i in range(sides + 1)])
            self.points += ring
            self.weights += map(weigh, ring)
        for row, (a, b) in enumerate(zip(rows, rows[1:])):
            for i in range(sides):
                self.faces.append((list(dict.fromkeys((a[i], a[i + 1], b[i + 1], b[i]))), colour(row, i)))

    def tube(
        self, path: list[tuple], weigh: Weigher, sides: int = 12, across: Triple = (0, 1, 0), flat: float = 1
    ) -> None:
        """Sweeps a circle, flattened along `across`, through (centre, radius, colour from there on) steps."""
        centres, rings = [Vector(step[0]) for step in path], []
        for i, (centre, (_, radius, _)) in enumerate(zip(centres, path)):
            forward = centres[min(i + 1, len(path) - 1)] - centres[max(i - 1, 0)]
            u = forward.cross(Vector(across)).normalized()
            v = forward.cross(u).normalized() * flat
            angles = [tau * k / sides for k in range(sides if radius else 1)]
            rings.append([centre + (u * cos(a) + v * sin(a)) * radius for a in angles])
        self.surface(rings, lambda row, _: path[row][2], weigh)

    def ball(
        self, centre: Triple, radii: Triple, colour: str, joint: str, turn: Triple = (0, 0, 0), sides: int = 12
    ) -> None:
        rotation, count, rings = Euler(list(map(radians, turn))).to_matrix(), sides * 2 // 3, []
        for row in range(count + 1):
            z, radius = -cos(pi * row / count), sin(pi * row / count)
            angles = [tau * k / sides for k in range(sides if 0 < row < count else 1)]
            unit = [Vector((radius * cos(a), radius * sin(a), z)) for a in angles]
            rings.append([Vector(centre) + rotation @ (point * Vector(radii)) for point in unit])
        self.surface(rings, lambda *_: colour, rigid(joint))


def on_head(heading: float, elevation: float) -> Vector:
    """A point on the head, in radians from the nose: an ellipsoid drawn out into a muzzle and two cheeks."""
    spread = cos(elevation)
    point = Vector((0.262 * sin(heading) * spread, -0.228 * cos(heading) * spread, 0.222 * sin(elevation)))
    point.y -= 0.095 * exp(-(hypot(heading / 0.4, (elevation + 0.3) / 0.29) ** 2.4))
    point.x *= 1 + 0.18 * exp(-(((abs(heading) - 1.45) / 0.6) ** 2) - ((elevation + 0.38) / 0.32) ** 2)
    return point + Vector((0, -0.01, 1.19))


def add_head(skin: Skin) -> None:
    # One ring follows the edge of the cream mask, so that the edge is a smooth curve.
    def mask_edge(heading: float) -> float:
        return -0.25 + 0.22 * exp(-(((abs(heading) - 0.72) / 0.45) ** 2)) - 0.75 * smoothstep(1.4, 2.7, abs(heading))

    headings = [(f * 0.45 + f * abs(f) * 0.55) * pi for f in (k / 18 - 1 for k in range(36))]
    levels = [-0.75, -0.54, -0.38, -0.26, -0.16, -0.07, 0, 0.055, 0.12, 0.2, 0.3, 0.42, 0.55, 0.7, 0.85]
    rings = [[on_head(h, mask_edge(h) * (1 - abs(f)) + f * pi / 2) for h in headings] for f in levels]
    rings = [[on_head(0, -pi / 2)], *rings, [on_head(0, pi / 2)]]
    skin.surface(rings, lambda row, _: "Cream" if row <= levels.index(0) else "Fur", rigid("Head"))
    skin.ball(on_head(0, -0.22), (0.036, 0.027, 0.025), "Dark", "Head")
    smile = [(on_head(0.075 * k, -0.47 + 0.006 * k * k), 0.0055 * (abs(k) < 5), "Dark") for k in range(-5, 6)]
    skin.tube(smile, rigid("Head"), sides=5)
    for side, x in SIDES:
        eye = on_head(0.45 * x, 0.16)
        skin.ball(eye, (0.031, 0.015, 0.044), "Dark", "Eyes", turn=(-8, 0, 24 * x))
        skin.ball(eye + Vector((0.004 * x + 0.007, -0.012, 0.017)), (0.01, 0.007, 0.011), "Cream", "Eyes", sides=8)
        skin.ball(on_head(0.47 * x, 0.5), (0.03, 0.008, 0.012), "Cream", "Head", turn=(-28, 12 * x, 24 * x), sides=8)
        _, base, tip = JOINTS[side + "Ear"]
        weigh = along(["Head", side + "Ear"], 0.06)
        outer = ((-0.2, 0.085), (0.05, 0.102), (0.28, 0.097), (0.5, 0.078), (0.68, 0.056), (0.85, 0.032))
        outer += ((0.97, 0.012), (1, 0))
        skin.tube([(base.lerp(tip, f), r, "Boots" if f > 0.6 else "Fur") for f, r in outer], weigh, flat=0.5)
        inner = ((-0.05, 0.05), (0.12, 0.064), (0.3, 0.056), (0.48, 0.035), (0.62, 0.012), (0.66, 0))
        lining = [(base.lerp(tip, f) - Vector((0, 0.04 - 0.02 * f, 0)), r, "Cream") for f, r in inner]
        skin.tube(lining, weigh, sides=8, flat=0.35)


def add_trunk(skin: Skin) -> None:
    spine = along(["Hips", "Spine", "Spine1", "Neck"], 0.07)
    profile = [(0.465, 0, "Trousers"), (0.478, 0.09, "Trousers"), (0.52, 0.155, "Trousers"), (0.585, 0.172, "Jumper")]
    profile += [(0.59, 0.19, "Jumper"), (0.62, 0.196, "Jumper"), (0.68, 0.196, "Cream"), (0.71, 0.193, "Jumper")]
    profile += [(0.735, 0.189, "Cream"), (0.765, 0.184, "Jumper"), (0.83, 0.172, "Jumper"), (0.89, 0.155, "Jumper")]
    profile += [(0.94, 0.12, "Jumper"), (1.0, 0.06, "Jumper")]
    skin.tube([((0, 0, z), radius, colour) for z, radius, colour in profile], spine, sides=20, flat=0.84)

    angles = (pi * k / 6 for k in range(7))
    roll = [((0, -0.005, 0.965 - 0.042 * cos(a)), 0.112 + 0.042 * sin(a), "Scarf") for a in angles]
    skin.tube(roll, rigid("Neck"), sides=20, flat=0.92)
    hanging = [((0.06, -0.11, 0.96), 0.03), ((0.072, -0.138, 0.91), 0.036), ((0.085, -0.15, 0.85), 0.043)]
    hanging += [((0.095, -0.156, 0.8), 0.047), ((0.097, -0.157, 0.787), 0.04), ((0.098, -0.157, 0.783), 0)]
    skin.tube([(centre, radius, "Scarf") for centre, radius in hanging], spine, sides=8, flat=0.36)

    def on_tail(f: float) -> Vector:
        controls = (TAIL[0], Vector((0, 0.3, 0.5)), Vector((0, 0.52, 0.6)), TAIL[3])
        return sum((point * (comb(3, k) * f**k * (1 - f) ** (3 - k)) for k, point in enumerate(controls)), Vector())

    radii = (0.04, 0.045, 0.064, 0.087, 0.106, 0.118, 0.122, 0.117, 0.103, 0.083, 0.058, 0.03, 0)
    tail = [(on_tail(k / 12), radius, "Cream" if k >= 8 else "Fur") for k, radius in enumerate(radii)]
    skin.tube(tail, along(["Hips", "Tail", "Tail1", "Tail2"], 0.1), sides=14, across=(1, 0, 0))


def add_limbs(skin: Skin, side: str, x: int) -> None:
    sleeve = [(-0.065, 0), (-0.05, 0.04), (-0.015, 0.062), (0.04, 0.065), (0.11, 0.061), (0.15, 0.059), (0.18, 0.058)]
    sleeve += [(0.21, 0.057), (0.26, 0.056)]
    arm = [(distance, radius, "Jumper") for distance, radius in sleeve]
    arm += [(0.3, 0.054, "Cream"), (0.305, 0.059, "Cream"), (0.335, 0.057, "Cream"), (0.34, 0.04, "Fur")]
    arm += [(0.365, 0.049, "Fur"), (0.4, 0.06, "Fur"), (0.435, 0.057, "Fur"), (0.465, 0.036, "Fur"), (0.475, 0, "Fur")]
    weigh = along([side + name for name in ("Arm", "ForeArm", "Hand")], 0.055)
    skin.tube([(on_arm(x, distance), radius, colour) for distance, radius, colour in arm], weigh)
    skin.ball(on_arm(x, 0.395) + Vector((0, -0.055, 0)), (0.023, 0.034, 0.023), "Fur", side + "Hand", (0, 0, 25 * x), 8)

    trouser = ((0.6, 0.06), (0.55, 0.08), (0.5, 0.082), (0.44, 0.078), (0.38, 0.073), (0.335, 0.07), (0.29, 0.067))
    leg = [(z, radius, "Trousers") for z, radius in trouser]
    leg += [(0.225, 0.062, "Scarf"), (0.22, 0.072, "Scarf"), (0.19, 0.072, "Boots"), (0.185, 0.066, "Boots")]
    leg += [(0.13, 0.064, "Boots"), (0.075, 0.064, "Boots")]
    weigh = along(["Hips", side + "UpLeg", side + "Leg"], 0.06)
    skin.tube([((LEG_X * x, 0, z), radius, colour) for z, radius, colour in leg], weigh)
    # Height, width, and the reach of toe and heel.
    boot = ((0, 0.07, 0.15, 0.072), (0.004, 0.078, 0.16, 0.08), (0.028, 0.078, 0.16, 0.08))
    boot += ((0.06, 0.076, 0.155, 0.078), (0.095, 0.07, 0.13, 0.074), (0.118, 0.064, 0.085, 0.068))
    boot += ((0.14, 0.05, 0.05, 0.05),)
    rings = [[Vector((LEG_X * x, -0.04, 0))]]
    for z, width, toe, heel in boot:
        angles = (tau * k / 16 for k in range(16))
        rings.append([Vector((LEG_X * x + width * cos(a), (heel - toe + (heel + toe) * sin(a)) / 2, z)) for a in angles])
    skin.surface(rings, lambda row, _: "Cream" if row < 3 else "Boots", rigid(side + "Foot"))


def add_skin(rig: bpy.types.Object) -> None:
    skin = Skin()
    add_head(skin)
    add_trunk(skin)
    for side, x in SIDES:
        add_limbs(skin, side, x)

    mesh = bpy.data.meshes.new("Fox")
    # Short binary fractions deflate well, and 1/8192 m is too fine to see.
    mesh.from_pydata([[round(c * 8192) / 8192 for c in point] for point in skin.points], [], [f for f, _ in skin.faces])
    for name, colour in COLOURS.items():
        material = bpy.data.materials.new(name)
        material.diffuse_color = (*Color(colour).from_srgb_to_scene_linear(), 1)
        material.roughness = 0.3 if name == "Dark" else 0.75
        mesh.materials.append(material)
    for polygon, (_, colour) in zip(mesh.polygons, skin.faces):
        polygon.material_index, polygon.use_smooth = list(COLOURS).index(colour), True
    editable = bmesh.new()
    editable.from_mesh(mesh)
    bmesh.ops.recalc_face_normals(editable, faces=editable.faces)
    editable.to_mesh(mesh)

    body = bpy.data.objects.new("Fox", mesh)
    bpy.context.scene.collection.objects.link(body)
    body.parent = rig
    body.modifiers.new("Skin", "ARMATURE").object = rig
    groups = {name: body.vertex_groups.new(name=name) for name in JOINTS}
    for index, weights in enumerate(skin.weights):
        kept = {name: weight for name, weight in weights.items() if weight > 0.005}
        for name, weight in kept.items():
            groups[name].add([index], weight / sum(kept.values()), "REPLACE")


# ---- Clips: each maps a phase from 0 to 1 to a pose, and ends as it starts ----

STRIDE, STANCE = 0.56, 0.56  # metres in a cycle of two steps; the share of it that a foot is down
RUN_STRIDE, RUN_STANCE = 1.1, 0.32


def plant_foot(pose: Pose, side: str, y: float, lift: float, pitch: float) -> None:
    """Bends a leg so that its ankle stands at `y`, `lift` above its rest height, wherever the hips have moved."""
    dx, dy, dz = pose["shift"]
    ahead, down, bone = dy - y, HIP + dz - ANKLE - lift, HIP - KNEE
    bend = degrees(acos(min(1, hypot(ahead, down, dx) / (2 * bone))))
    thigh, lean = -degrees(atan2(ahead, hypot(down, dx))) - bend, degrees(atan2(dx, down))
    pose[side + "UpLeg"] = (thigh, lean, 0)
    pose[side + "Leg"] = (2 * bend, 0, 0)
    pose[side + "Foot"] = (pitch - thigh - 2 * bend, -lean, 0)


def swish_tail(pose: Pose, angle: float, sway: float) -> None:
    for k, name in enumerate(("Tail", "Tail1", "Tail2")):
        pose[name] = (3 * sin(2 * angle - k), 0, sway * sin(angle - 0.9 * k))


def blink(phase: float, at: float, length: float) -> Triple:
    return (1, 1 - 0.92 * (1 - smoothstep(0, length, abs(phase - at))), 1)


def walk(phase: float) -> Pose:
    angle = tau * phase
    pose = {
        "shift": (0.012 * sin(angle), 0, -0.012 - 0.009 * cos(2 * angle - 0.5)),
        "Spine": (4, -2 * sin(angle), 4 * cos(angle)),
        "Spine1": (1.5 * cos(2 * angle - 0.8), 0, 5 * cos(angle)),
        "Head": (-5 + 2 * cos(2 * angle - 1.6), 3 * sin(angle - 0.5), -7 * cos(angle)),
    }
    swish_tail(pose, angle, 13)
    for side, x in SIDES:
        step, reach = (phase + (x < 0) / 2) % 1, STRIDE * STANCE
        swing = max(0, step - STANCE) / (1 - STANCE)
        # A foot that is down moves back at the walking speed, so it stays put when the hips travel.
        y = STRIDE * (step - smoothstep(0, 1, swing)) - reach / 2
        pitch = 24 * smoothstep(0.38, 0.62, step) - 40 * smoothstep(0.62, 0.97, step)
        pitch -= 16 * (1 - smoothstep(0, 0.12, step))
        # Rolling on toe or heel raises the ankle.
        roll = (0.14 if pitch > 0 else -0.07) * sin(radians(pitch)) + ANKLE * (cos(radians(pitch)) - 1)
        plant_foot(pose, side, y, roll + 0.05 * sin(pi * swing), pitch)
        pose[side + "Arm"] = (0, 33 * x, 0, 28 * x * cos(angle - 0.2))
        pose[side + "ForeArm"] = (0, 0, -x * (26 - 14 * x * cos(angle - 0.7)))
        pose[side + "Ear"] = (7 * cos(2 * angle - 2.4), 0, 0)
    return pose


def walk_forward(phase: float) -> Pose:
    pose = walk(phase)
    x, _, z = pose["shift"]
    return {**pose, "shift": (x, -STRIDE * phase, z)}


def run(phase: float) -> Pose:
    """Its feet come down at the same phases as the walk's, so that the two blend."""
    angle = tau * phase
    # Lowest in the middle of each stance, and highest in the air.
    bounce = -cos(2 * angle - tau * RUN_STANCE)
    pose = {
        "shift": (0.006 * sin(angle), 0, -0.03 + 0.025 * bounce),
        "Spine": (14, -2 * sin(angle), 7 * cos(angle)),
        "Spine1": (3 - 2 * bounce, 0, 8 * cos(angle)),
        "Head": (-13 + 2 * cos(2 * angle - 2.8), 2 * sin(angle - 0.5), -12 * cos(angle)),
    }
    swish_tail(pose, angle, 8)
    for side, x in SIDES:
        step = (phase + (x < 0) / 2) % 1
        swing = max(0, step - RUN_STANCE) / (1 - RUN_STANCE)
        y = RUN_STRIDE * (step - smoothstep(0, 1, swing) - RUN_STANCE / 2)
        pitch = 55 * (smoothstep(0.16, 0.48, step) - smoothstep(0.5, 0.95, step))
        roll = 0.14 * sin(radians(pitch)) + ANKLE * (cos(radians(pitch)) - 1)
        plant_foot(pose, side, y, roll + 0.11 * sin(pi * swing), pitch)
        pose[side + "Arm"] = (0, 28 * x, 0, 8 + 42 * x * cos(angle + 0.4))
        pose[side + "ForeArm"] = (0, 0, -x * (78 - 12 * x * cos(angle)))
        pose[side + "Ear"] = (-12 + 12 * cos(2 * angle - 3.4), 0, 0)
    return pose


def idle(phase: float) -> Pose:
    angle = tau * phase
    breath = sin(2 * angle)
    pose = {
        "shift": (0.012 * sin(angle), 0, -0.008 + 0.004 * breath),
        "blink": blink(phase, 0.6, 0.03),
        "Spine": (0, -2 * sin(angle), 0),
        "Spine1": (-1.5 * breath, 0, 3 * sin(angle)),
        "Head": (1.5 * sin(2 * angle - 1), 4 * sin(angle - 0.6), 14 * sin(angle)),
    }
    swish_tail(pose, 2 * angle, 9)
    for side, x in SIDES:
        plant_foot(pose, side, 0, 0, 0)
        pose[side + "Arm"] = (0, x * (32 - 2 * breath), 0)
        pose[side + "ForeArm"] = (0, 0, -x * (14 + 3 * sin(2 * angle - 1)))
        pose[side + "Ear"] = (0, x * 14 * (1 - smoothstep(0, 0.04, abs(phase - 0.3 - 0.03 * x))), 0)
    return pose


def wave(phase: float) -> Pose:
    angle = tau * phase
    pose = {
        **idle(phase),
        "Spine": (0, 4 + sin(3 * angle), 0),
        "Spine1": (-2, 3, 3 * sin(angle)),
        "Head": (-3, 7 + 2 * sin(3 * angle - 1), -3 * sin(angle)),
        "blink": blink(phase, 0.6, 0.06),
        "RightArm": (0, 43 + 4 * sin(3 * angle + 0.5), 22),
        "RightForeArm": (0, 52 + 16 * sin(3 * angle), 0),
        "RightHand": (0, 20 * sin(3 * angle - 0.9), 0),
    }
    swish_tail(pose, 3 * angle, 15)
    return pose


CLIPS = {
    "Walk": (walk, 30),
    "Wave": (wave, 60),
    "Idle": (idle, 120),
    "WalkForward": (walk_forward, 30),
    "Run": (run, 20),
}


# ---- Export ----


def add_rig(clips: list[str], prefix: str = "", metres_per_unit: float = 1) -> bpy.types.Object:
    """Starts a new scene that holds the skeleton, with a strip for each clip: the exporter names takes after strips."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.unit_settings.scale_length = FRAMES_PER_SECOND, metres_per_unit
    rig = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head, tail) in JOINTS.items():
        bone = rig.data.edit_bones.new(prefix + name)
        bone.head, bone.tail = head / metres_per_unit, tail / metres_per_unit
        bone.parent = rig.data.edit_bones[prefix + parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")

    animation = rig.animation_data_create()
    for clip in clips:
        pose_at, frame_count = CLIPS[clip]
        animation.action = bpy.data.actions.new(clip)
        for frame in range(frame_count + 1):
            pose = pose_at(frame / frame_count)
            for name in JOINTS:
                bone = rig.pose.bones[prefix + name]
                rest = bone.bone.matrix_local.to_quaternion()
                x, y, z, swing = map(radians, (*pose.get(name, (0, 0, 0)), 0)[:4])
                turn = Euler((swing, 0, 0)).to_quaternion() @ Euler((x, y, z)).to_quaternion()
                bone.rotation_quaternion = rest.inverted() @ turn @ rest
                if name == "Hips":
                    bone.location = rest.inverted() @ Vector(pose["shift"]) / metres_per_unit
                if name == "Eyes":
                    bone.scale = pose.get("blink", (1, 1, 1))
                for channel in ("location", "rotation_quaternion", "scale"):
                    bone.keyframe_insert(channel, frame=frame)
        animation.nla_tracks.new().strips.new(clip, 0, animation.action).extrapolation = "NOTHING"
    animation.action = None
    # Outside every strip the skeleton stands at rest, which becomes the file's default pose.
    scene.frame_set(-10)
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    return rig


def export(path: Path, **options: str) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        apply_scale_options="FBX_SCALE_ALL",
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        # These leave out the channels that never change, which would double the file.
        bake_anim_use_all_bones=False,
        bake_anim_force_startend_keying=False,
        bake_anim_simplify_factor=0.05,
        **options,
    )


add_skin(add_rig(list(CLIPS)))
export(HERE / "character.fbx")
add_rig(["Wave"], prefix="mixamorig1:", metres_per_unit=0.0254)
export(HERE.parents[1] / "tests" / "fixtures" / "character-motion.fbx", axis_up="Z", axis_forward="Y")
