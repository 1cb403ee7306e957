// All of the fox's animation. Points are in the fox's own space, which stands on the ground and faces +Z.

/** In metres a second: the speeds at which the clips' feet keep pace with the ground. */
export const SPEEDS = { Idle: 0, Walk: 0.56, Run: 1.65 };
const FEET = ["LeftFoot", "RightFoot"];

/** @param {import("rigreel").Scene} scene */
export function animateFox(scene) {
  const animator = scene.createAnimator();
  const gait = animator.blend(Object.entries(SPEEDS).map(([clip, at]) => ({ clip, at })));
  const arm = scene.createMask("RightArm");
  return {
    wave: () => animator.layer("Wave", { mask: arm, loop: false, fade: 0.25 }),

    /**
     * @param {number} seconds @param {number} speed @param {import("rigreel").Vec3} watched
     * @param {(x: number, z: number) => number} groundAt
     */
    update(seconds, speed, watched, groundAt) {
      gait.parameter = speed;
      const pose = animator.update(seconds);
      const feet = FEET.map((foot) => pose.worldPosition(foot));
      const rises = feet.map(([x, , z]) => groundAt(x, z));
      // The hips sink with the lower foot, which could not reach the ground otherwise.
      const [x, y, z] = pose.worldPosition("Hips");
      pose.setWorldPosition("Hips", [x, y + Math.min(...rises), z]);
      feet.forEach(([x, y, z], i) => {
        const sole = pose.worldRotation(FEET[i]);
        pose.reach(FEET[i], [x, y + rises[i], z], { pole: [x, 0.5, 3] }).setWorldRotation(FEET[i], sole);
      });
      return pose.aim("Head", watched, { axis: [0, 0, 1], maxAngle: 1, weight: 0.8 });
    },
  };
}
