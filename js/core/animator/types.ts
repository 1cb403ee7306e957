/// <reference lib="esnext.disposable" preserve="true" />
import type { ClipReference, MixLayer, Pose } from "../api.js";
import type { Vec3 } from "../types.js";

export interface AnimatorOptions {
  /** The pose to mix into. By default the animator makes one, and frees it with itself. */
  pose?: Pose;
}

/**
 * Keeps the state that mix() does not: times, loops, fades and markers. It has no clock.
 *
 *     animator.play("Run", { fade: 0.3 });
 *     const pose = animator.update(elapsedSeconds);
 */
export interface Animator {
  /**
   * Fades to a clip, from whatever plays now. A looping clip that is still playing, or fading out, goes on from where
   * it is, with any speed, markers and callbacks that are given now. So this may be called in every frame.
   */
  play(clip: ClipReference, options?: PlayOptions): AnimatorAction;
  /** Fades to a blend of clips by one parameter, such as idle, walk and run by speed. Their cycles stay in step. */
  blend(points: readonly BlendPoint[], options?: PlayOptions): AnimatorBlend;
  /** Plays a clip over all that came before, until it is stopped. One that does not loop fades out at its end. */
  layer(clip: ClipReference, options?: LayerOptions): AnimatorAction;
  /** Advances by that many seconds, and gives `pose`. Callbacks run once the pose is mixed. */
  update(seconds: number): Pose;

  readonly pose: Pose;
  /** What the last update passed to pose.mix(). */
  readonly layers: readonly MixLayer[];
  /**
   * The root motion of the last update, from the in-place clips of play() and blend(): move the figure by `travel` in
   * its own axes, and then turn it by `turn` radians about its up axis. The array is rewritten in place.
   */
  readonly travel: Readonly<Vec3>;
  readonly turn: number;

  dispose(): void;
  [Symbol.dispose](): void;
}

export interface ActionOptions {
  /** Seconds; 0 by default. */
  fade?: number;
  /** True by default. Otherwise the clip holds its end. */
  loop?: boolean;
  /** 1 by default. A negative one plays backwards, from the end. */
  speed?: number;
  /** Where it starts. */
  time?: number;
  /** Named moments of the clip, in the unit of `time`. Each is reported once for each time that it is passed. */
  markers?: Readonly<Record<string, number | readonly number[]>>;
  onMarker?(name: string, action: AnimatorAction): void;
  /** For a clip that loops: each time that it wraps round. */
  onLoop?(action: AnimatorAction): void;
  /** For one that does not: when it gets to its end, or backwards to its start. */
  onEnd?(action: AnimatorAction): void;
}

export interface PlayOptions extends ActionOptions {
  /** Starts at the share of its cycle that the present clip has reached, and keeps the two in step while they fade. */
  sync?: boolean;
}

export interface LayerOptions extends ActionOptions {
  /** How far it replaces, or adds to, what lies below. 1 by default. */
  weight?: number;
  /** From 0 to 1 for each node; see scene.createMask(). */
  mask?: Float32Array;
  /** Adds the clip's change since its time 0. */
  additive?: boolean;
}

export interface BlendPoint {
  clip: ClipReference;
  /** The parameter at which this clip plays alone. */
  at: number;
}

export interface AnimatorAction {
  /** In seconds; for a blend, the share of its cycle from 0 to 1. Setting it jumps over the markers between. */
  time: number;
  speed: number;
  loop: boolean;
  /** As it is now, part of the way through a fade. */
  readonly weight: number;
  /** True while a clip that does not loop stands at its end. */
  readonly ended: boolean;
  /** Changes the weight evenly over that many seconds, from where it is now. */
  fadeTo(weight: number, seconds?: number): this;
  /** Fades out, and then leaves the animator for good. */
  stop(fadeSeconds?: number): this;
}

export interface AnimatorBlend extends AnimatorAction {
  /** Outside the points, the nearest one plays alone. It starts at the lowest. */
  parameter: number;
}
