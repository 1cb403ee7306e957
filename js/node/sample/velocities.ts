// Velocities at each frame's own time. The curves are read just around it, so the frame rate has no part in them.

/**
 * About 2 ms. It is within a frame at 240 fps, and long enough that the rounding of a float32 position 10 m from the
 * origin stays under 1 mm/s.
 */
const STEP_SECONDS = 2 ** -9;
/** A step this many times as long as its neighbour holds a jump, which is no speed, or a start from rest. */
const JUMP_RATIO = 10;

export interface Transforms {
  translations: Float32Array;
  rotations: Float32Array;
}

export interface Velocities {
  linearVelocities: Float32Array;
  angularVelocities: Float32Array;
}

/** Writes what changed between two samples of one row as a vector. */
type Change = (out: Float64Array, from: Transforms, to: Transforms, row: number) => void;

const displacement: Change = (out, from, to, row) => {
  for (let i = 0; i < 3; i++) out[i] = to.translations[3 * row + i] - from.translations[3 * row + i];
};

/** The axis of to * conjugate(from), as long as its angle. */
const turn: Change = (out, { rotations: a }, { rotations: b }, row) => {
  const at = 4 * row;
  let cosine = a[at + 3] * b[at + 3];
  for (let i = 0; i < 3; i++) {
    const j = at + ((i + 1) % 3);
    const k = at + ((i + 2) % 3);
    out[i] = a[at + 3] * b[at + i] - b[at + 3] * a[at + i] - (b[j] * a[k] - b[k] * a[j]);
    cosine += a[at + i] * b[at + i];
  }
  const sine = lengthOf(out);
  const factor = sine > 0 ? (2 * Math.atan(sine / cosine)) / sine : 0;
  for (let i = 0; i < 3; i++) out[i] *= factor;
};

const lengthOf = (vector: Float64Array): number => Math.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2);

/** `sample` gives the rows' transforms at some times, frame after frame. */
export function sampleVelocities(
  times: Float64Array,
  duration: number,
  sample: (times: Float64Array) => Transforms,
): Velocities {
  // At either end of the clip all three samples stay inside it, since most curves stop there.
  const middles = times.map((time) =>
    time < 0 || time > duration || duration < 2 * STEP_SECONDS
      ? time
      : Math.min(Math.max(time, STEP_SECONDS), duration - STEP_SECONDS),
  );
  const [before, middle, after] = [-1, 0, 1].map((side) => sample(middles.map((time) => time + side * STEP_SECONDS)));
  const rowCount = middle.translations.length / 3 / times.length;
  const [first, second] = [new Float64Array(3), new Float64Array(3)];

  const rates = (change: Change): Float32Array => {
    const out = new Float32Array(middle.translations.length);
    for (let row = 0; 3 * row < out.length; row++) {
      change(first, before, middle, row);
      change(second, middle, after, row);
      const frame = Math.floor(row / rowCount);
      // The slope of the parabola through the three samples, at the frame's time.
      let share = 0.5 + (times[frame] - middles[frame]) / STEP_SECONDS;
      if (lengthOf(first) > JUMP_RATIO * lengthOf(second)) share = 1;
      if (lengthOf(second) > JUMP_RATIO * lengthOf(first)) share = 0;
      for (let i = 0; i < 3; i++) out[3 * row + i] = (first[i] + share * (second[i] - first[i])) / STEP_SECONDS;
    }
    return out;
  };
  return { linearVelocities: rates(displacement), angularVelocities: rates(turn) };
}
