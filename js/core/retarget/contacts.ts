// Turns the source's footfalls into the contacts that hold the character's feet.
import type { rr_contact } from "../generated/shared.js";
import { add, clamp, length, midpoint, multiply, rotate, scale, subtract, unit } from "../humanoid/geometry.js";
import type { Vec3 } from "../types.js";
import type { Figure } from "./figure.js";
import { type Footfalls, NEAR_FLOOR, ON_FLOOR } from "./footfalls.js";
import type { Fields } from "./plan-writer.js";
import { leftwards } from "./skeleton.js";

/** Seconds over which a foot is taken hold of, and let go: about half of a walk's swing. */
const FADE = 0.2;
/** Beyond any time, and within a 32-bit float. */
const FOREVER = 1e38;

/** From the ball of the source's foot, scaled, to that of the character's when it has the source's joint angles. */
function naturalOffset(target: Figure, source: Figure, { joint }: Footfalls, frame: number, side: number): Vec3 {
  const size = target.legLength / source.legLength;
  const [hip, knee, ankle] = [0, 1, 2].map((i) => joint(frame, side, i));
  const pelvis = midpoint(hip.position, joint(frame, 1 - side, 0).position);
  const foot = multiply(ankle.rotation, source.anatomy.frame(source.legs[side].joints[2]));
  const [thighLength, shinLength] = target.legs[side].lengths;
  const bones: [Vec3, number][] = [
    [subtract(hip.position, pelvis), length(leftwards(target.rig.rest, target.legs)) / 2],
    [subtract(knee.position, hip.position), thighLength],
    [subtract(ankle.position, knee.position), shinLength],
  ];
  const soles = rotate(foot, subtract(target.soles[side].ball, scale(source.soles[side].ball, size)));
  return bones.reduce((sum, [bone, own]) => add(sum, subtract(scale(unit(bone), own), scale(bone, size))), soles);
}

export function planContacts(
  target: Figure,
  source: Figure,
  footfalls: Footfalls,
  side: number,
): Fields<keyof typeof rr_contact>[] {
  const { step, frameCount, floor } = footfalls;
  const falls = footfalls.falls[side];
  const lastFrame = frameCount - 1;
  return falls.map(({ first, last, height }, i) => {
    // At either end of the clip the foot is where the angles put it, so that a loop closes.
    const frame = first === 0 ? 0 : last === lastFrame ? last : (first + last) >> 1;
    const [x, , z] = naturalOffset(target, source, footfalls, frame, side);
    // A mocap floor is never level. A foot that is further from it stands on something else.
    const gap = height - floor;
    const settle = Math.abs(gap) < NEAR_FLOOR ? clamp(gap, -ON_FLOOR, ON_FLOOR) - gap : 0;
    const start = first === 0 ? -FOREVER : footfalls.start + first * step;
    const end = last === lastFrame ? FOREVER : footfalls.start + last * step;
    return {
      floats: {
        offset: [x, settle * target.legLength, z],
        fade_in: start - Math.min(FADE, (first - (falls[i - 1]?.last ?? 0)) * step),
        start,
        end,
        fade_out: end + Math.min(FADE, ((falls[i + 1]?.first ?? lastFrame) - last) * step),
      },
    };
  });
}
