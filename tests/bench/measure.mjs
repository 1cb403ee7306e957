// Timing and rows, for Node and for a browser.

/**
 * Runs each side in turn, round after round, and gives each one's best time in milliseconds. A side may return the
 * function that cleans up after it, which is not timed.
 */
export async function bestOf(rounds, ...sides) {
  const best = sides.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      const start = performance.now();
      const cleanUp = await side();
      best[index] = Math.min(best[index], performance.now() - start);
      if (typeof cleanUp === "function") cleanUp();
    }
    // Lets the engine finish compiling and collecting.
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  return best;
}

/** A row for "at least `target` times faster"; without a target it only informs. */
export function speedUp(work, peer, ours, theirs, unit, target) {
  const ratio = theirs / ours;
  return { work, peer, ours, theirs, unit, ratio, target: target && `≥ ${target}`, met: target && ratio >= target };
}

/** A row for "at most `target` times as much". */
export function costRatio(work, peer, ours, theirs, unit, target) {
  const ratio = ours / theirs;
  return {
    work,
    peer,
    ours,
    theirs,
    unit,
    ratio,
    target: target && `≤ ${Number(target.toPrecision(3))}`,
    met: target && ratio <= target,
  };
}

/** A row for a figure that has no peer. */
export function figure(work, ours, unit, most) {
  return { work, ours, unit, target: most && `≤ ${most} ${unit}`, met: most && ours <= most };
}

export function playedTimes(count, duration, start = 0) {
  return Float64Array.from({ length: count }, (_, frame) => (start + frame / 60) % duration);
}

export function scatteredTimes(count, duration) {
  let state = 1;
  return Float64Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return (state / 2147483647) * duration;
  });
}

/** "maya_kenney_character_7700_binary.fbx" is "kenney_character". */
export function shortName(path) {
  return path.replace(/^.*[\\/]|\.fbx$/gi, "").replace(/^(maya|blender_\d+)_|_\d{4}_binary$/g, "");
}

/** Whether a path or a short name is that of one of the files that the targets were set on. */
export function hasTargets(path) {
  return ["kenney_character", "barbarian", "mocap-figure"].includes(shortName(path));
}
