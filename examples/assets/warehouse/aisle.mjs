// One aisle: its equipment, and the journey of each carton through it.
import { during, node, part, Recorder, TICK, track } from "./model.mjs";
import { between, ease, mix, pick, random, range } from "./numbers.mjs";
import { DURATION } from "./options.mjs";
import {
  BAY,
  BAYS,
  CARTON,
  CUSTOM,
  DECK,
  LEVEL,
  LEVELS,
  LINK,
  LOADS,
  M,
  RACK_Z,
  SHARED,
  SHOULDER,
  TOOL,
} from "./parts.mjs";
import { shape } from "./shape.mjs";

/** @typedef {import("./model.mjs").Key} Key */

const { PI, sin, cos, min, floor, hypot } = Math;

/** @param {number} aisle @param {number} tag */
function buildRacks(aisle, tag) {
  const free = [];
  for (const side of [-1, 1]) {
    const rack = node(`Rack${tag}${side < 0 ? "L" : "R"}`, aisle, [side * 1.15, 0, RACK_Z]);
    for (const bay of range(BAYS + 1)) part(`Upright${bay}`, rack, [0, 0, bay * BAY], SHARED.upright, M.blue);
    for (const bay of range(BAYS)) {
      for (const level of range(LEVELS)) {
        const [y, z] = [0.55 + level * LEVEL, (bay + 0.5) * BAY];
        const shelf = part(`Shelf${bay}_${level}`, rack, [0, y, z], SHARED.shelf, [M.orange, M.steel]);
        const cartons = { mesh: SHARED.bigCarton, colours: M.cartons };
        const { mesh, colours } = pick([cartons, cartons, { mesh: SHARED.tote, colours: [pick(M.totes)] }]);
        for (const place of [-0.85, 0, 0.85]) {
          if (random() < 0.265) free.push({ shelf, place, at: [side * 1.15, y, RACK_Z + z + place] });
          else
            part("Load", shelf, [between(-0.04, 0.04), 0, place], mesh, pick(colours), {
              Layer: LOADS,
              Rotation: [0, between(-0.05, 0.05), 0],
            });
        }
      }
    }
  }
  return free;
}

/** @param {number} aisle @param {string} name @param {number} x @param {number} z @param {number} count */
function buildConveyor(aisle, name, x, z, count) {
  const line = node(name, aisle, [x, 0, z]);
  return range(count).map((i) => {
    const section = part(`Section${i}`, line, [0, 0, (i + 0.5) * 2.3], CUSTOM.bed(floor(between(8, 26))), [
      M.blue,
      M.steel,
    ]);
    part("Drive", section, [0.5, DECK - 0.2, 0.7], CUSTOM.motor(), M.dark);
    for (const end of [-1, 1]) part("Leg", section, [0, 0, end * 0.95], SHARED.leg); // drawn with its layer's material
    return part("Belt", section, undefined, SHARED.belt, M.belt);
  });
}

/** @param {number} aisle */
function buildSurroundings(aisle) {
  part("Floor", aisle, undefined, SHARED.floor, [M.concrete, M.yellow], { CastsShadow: false });
  part(
    "Rail",
    aisle,
    undefined,
    shape().box([0, 0.02, 23.5], [0.1, 0.04, 24]).box([0, 6.15, 23.5], [0.1, 0.1, 24]).mesh(),
    M.steel,
  );
  for (const i of range(16)) {
    const [x, z] = i < 6 ? [-3.3, i * 1.9 - 2.4] : i < 12 ? [1.2, (i - 6) * 1.9 + 1.4] : [(i - 13.5) * 0.9, 36.2];
    part(
      `Fence${i}`,
      aisle,
      [x, 0, z],
      CUSTOM.fence(i < 12 ? 1.85 : 0.85),
      [M.yellow, M.dark],
      i < 12 ? {} : { Rotation: [0, PI / 2, 0] },
    );
  }
  for (const i of range(3)) part(`Cabinet${i}`, aisle, [-2.7, 0, 9.2 + i * 0.9], CUSTOM.cabinet(), [M.white, M.dark]);
  for (const i of range(27)) {
    const at = i < 14 ? [-3, 0, 13.8 + i * 1.55] : [2.35, 0, 13.8 + (i - 14) * 1.65];
    part(`Pallet${i}`, aisle, at, CUSTOM.pallet(), [M.wood, pick(M.cartons)], {
      Layer: LOADS,
      Rotation: [0, between(-0.06, 0.06), 0],
    });
  }
  part(
    "Screen",
    aisle,
    [0.7, 0, 0.3],
    shape()
      .box([0, 1.1, 0], [between(0.9, 1), 1.4, 0.01])
      .mesh(),
    M.glass,
  );
}

/**
 * Returns the gripper, and a function that moves it between two points along an arc.
 * @param {number} aisle @param {number} tag @param {Recorder[]} recorders
 */
function buildRobot(aisle, tag, recorders) {
  const base = [-1.2, 0, 2.4];
  const rigid = { InterpolationMode: 3 };
  const pedestal = part(`Robot${tag}`, aisle, base, SHARED.pedestal, M.dark);
  const turret = part("Axis1", pedestal, undefined, SHARED.turret, M.orange, rigid);
  const upper = part("Axis2", turret, [0, SHOULDER, 0], SHARED.upperArm, [M.orange, M.dark], rigid);
  const fore = part("Axis3", upper, [0, LINK, 0], SHARED.forearm, [M.orange, M.dark], rigid);
  const wrist = part("Axis4", fore, [0, LINK, 0], SHARED.wrist, M.dark, rigid);
  const gripper = part("Gripper", wrist, undefined, SHARED.gripper, M.steel, rigid);
  const joints = [turret, upper, fore, wrist, gripper].map((joint) => new Recorder(joint));
  recorders.push(...joints);
  /** @param {number[]} point */
  const polar = ([x, y, z]) => [
    Math.atan2(x - base[0], z - base[2]),
    hypot(x - base[0], z - base[2]),
    y + TOOL - SHOULDER,
  ];
  /** @type {(start: number, end: number, from: number[], to: number[], lift: number) => void} */
  const swing = (start, end, from, to, lift) =>
    during(
      start,
      end,
      (time, f) => {
        const [yaw, reach, level] = polar(from).map((value, i) => mix(value, polar(to)[i], ease(f)));
        const height = level + lift * sin(PI * f) ** 2;
        const bend = 2 * Math.acos(hypot(reach, height) / (2 * LINK));
        const lean = Math.atan2(reach, height) - bend / 2;
        const angles = [{ RY: yaw }, { RX: lean }, { RX: bend }, { RX: PI - lean - bend }, { RY: yaw }];
        for (const [i, joint] of joints.entries()) joint.set(time, angles[i]);
      },
      TICK * 1.5,
    );
  return { gripper, swing };
}

/**
 * A vehicle that laps an oval beside the conveyors, with a carton on top.
 * @param {number} aisle @param {number} tag @param {Recorder[]} recorders
 */
function buildVehicle(aisle, tag, recorders) {
  const vehicle = new Recorder(part(`Vehicle${tag}`, aisle, undefined, SHARED.vehicle, [M.white, M.dark]));
  part("Load", vehicle.Node, [0, 0.36, 0], SHARED.carton, undefined, { Layer: LOADS });
  const [phase, speed] = [between(0, 2 * PI), between(0.14, 0.2)];
  during(
    0,
    DURATION,
    (time) => {
      const a = phase + speed * time;
      vehicle.set(time, { X: 2.85 + 0.8 * cos(a), Z: 4 + 7 * sin(a), RY: Math.atan2(-0.8 * sin(a), 7 * cos(a)) });
    },
    TICK * 8,
  );
  recorders.push(vehicle);
}

/** @param {number} root @param {number} number @param {number[]} location */
export function buildAisle(root, number, location) {
  const tag = number + 1;
  const aisle = node(`Aisle${tag}`, root, location);
  /** @type {Recorder[]} */
  const recorders = [];
  buildSurroundings(aisle);
  buildVehicle(aisle, tag, recorders);
  const free = buildRacks(aisle, tag);
  const belts = [
    ...buildConveyor(aisle, `Feed${tag}`, -2.2, -3, 2),
    ...buildConveyor(aisle, `Conveyor${tag}`, 0, 2.3, 4),
  ];
  const robot = buildRobot(aisle, tag, recorders);
  const shuttle = new Recorder(part(`Shuttle${tag}`, aisle, [0, 0, 12], SHARED.shuttle, [M.yellow, M.dark]));
  const lift = new Recorder(part("Lift", shuttle.Node, [0, DECK, 0], SHARED.lift, M.dark));
  const fork = new Recorder(part("Fork", lift.Node, undefined, SHARED.fork, M.steel));
  recorders.push(shuttle, lift, fork);

  // A belt's texture runs from 0 to -8 and jumps back, which looks the same.
  for (const Node of belts) {
    /** @type {Key[]} */
    const keys = [];
    for (let time = 0; time < DURATION; time += 4.6) keys.push([time, 0], [time + 4.6, -8]);
    track("Material", { Name: "U", Node }, keys);
  }
  const post = part("Beacon", aisle, [0.8, 0, 11.6], SHARED.post, M.dark);
  const [status, blinker] = [1.88, 2.05].map((y, i) =>
    part(`Lamp${i}`, post, [0, y, 0], SHARED.lamp, i ? M.orange : M.lamp),
  );
  /** @type {[Key[], Key[]]} */
  const [colours, blinks] = [[], []];

  const [PICK, PLACE, HOME] = [
    [-2.2, DECK + CARTON, 1.2],
    [0, DECK + CARTON, 3.2],
    [-2.3, 1.9, 2.2],
  ];
  robot.swing(0, 0, HOME, HOME, 0);
  for (let t = between(0.2, 9), n = 1; t < DURATION - 5 && free.length > 0; t += between(18.2, 21), n++) {
    const [target] = free.splice(floor(random() * free.length), 1);
    const box = new Recorder(
      part(`Box${tag}_${n}`, aisle, [PICK[0], DECK, -2.7], SHARED.carton, pick(M.cartons), {
        Layer: LOADS,
        Visible: false,
      }),
    );
    /** @type {(start: number, end: number, x: number, from: number, to: number) => void} */
    const ride = (start, end, x, from, to) =>
      during(
        start,
        end,
        (time, f) => {
          const wobble = sin(PI * f) ** 2;
          box.set(time, {
            X: x + wobble * between(-0.002, 0.002),
            Z: mix(from, to, f),
            RY: wobble * between(-0.004, 0.004),
          });
        },
        TICK * 2.5,
      );
    box.set(t, { Visible: "True", Y: DECK, RX: 0 });
    ride(t, t + 3.9, PICK[0], -2.7, PICK[2]);

    robot.swing(t + 2.4, t + 4.3, HOME, PICK, 0.1);
    box.jump(t + 4.4, { Parent: robot.gripper, X: 0, Y: TOOL + CARTON, Z: 0, RX: PI });
    robot.swing(t + 4.5, t + 8, PICK, PLACE, 0.7);
    box.jump(t + 8.1, { Parent: aisle, X: 0, Y: DECK, Z: PLACE[2], RX: 0 });
    robot.swing(t + 8.2, t + 11, PLACE, HOME, 0.4);
    ride(t + 8.3, t + 17.1, 0, PLACE[2], 12);

    const [x, y, z] = target.at;
    /** @param {number} start @param {(fraction: number) => number} progress */
    const travel = (start, progress) =>
      during(start, start + 6, (time, f) => {
        shuttle.set(time, { Z: mix(12, z, progress(f)) });
        lift.set(time, { Y: mix(DECK, y, progress(f)) });
      });
    box.jump(t + 17.2, { Parent: fork.Node, Y: 0, Z: 0 });
    travel(t + 17.3, ease);
    during(t + 23.4, t + 26.4, (time, f) => fork.set(time, { X: x * ease(min(1, 2.2 * min(f, 1 - f))) }));
    box.jump(t + 24.9, { Parent: target.shelf, Z: target.place });
    travel(t + 26.5, (f) => 1 - ease(f));
    box.set(t + between(60, 200), { Delete: "True" });
    recorders.push(box);

    colours.push([t + 17.2, "FFE03028"], [t + 32.5, "FF20D060"]);
    for (const i of range(14)) blinks.push([t + 17.3 + i, 1], [t + 17.7 + i, 1], [t + 17.8 + i, 0], [t + 18.2 + i, 0]);
  }
  track("Material", { Name: "Diffuse", Node: status }, colours);
  track("Material", { Name: "Luminosity", Node: blinker }, blinks);
  for (const recorder of recorders) recorder.flush();
}
