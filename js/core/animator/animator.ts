// Turns actions into the layers of pose.mix(). The base actions fade among each other, and overlays lie on top in order.
// In an update, numbers pass between the parts in fields, since V8 allocates for one that is passed to a function.
import type { ClipReference, MixLayer, Pose, Scene } from "../api.js";
import { checkBetween, checkFinite, checkMask, checkType, show } from "../checks.js";
import { upOf } from "../clips/in-place.js";
import { DISPOSE } from "../memory.js";
import type { Model } from "../model.js";
import type { Vec3 } from "../types.js";
import { Action, checkActionOptions, type Voice } from "./action.js";
import { RootMotion } from "./root-motion.js";
import type { Animator, AnimatorOptions, BlendPoint, LayerOptions, PlayOptions } from "./types.js";

interface Overlay {
  action: Action;
  /** The host's. */
  mask: Float32Array | undefined;
  /** What the overlays above leave of it. */
  shownMask: Float32Array;
}

class SceneAnimator implements Animator {
  readonly pose: Pose;
  layers: MixLayer[] = [];
  readonly #model: Model;
  readonly #ownsPose: boolean;
  #isDisposed = false;
  #base: Action[] = [];
  /** The base action that was last faded to. */
  #leader: Action | undefined;
  #overlays: Overlay[] = [];
  /** All of both that the last update moved. */
  #actions: Action[] = [];
  #needsListing = false;
  /** What the overlays leave of the base. */
  readonly #baseMask: Float32Array;
  readonly #rootMotion: RootMotion;
  /** The base actions of the last update, and whether their root motion is known. */
  #moved: readonly Action[] = [];
  #hasRootMotion = true;

  constructor(model: Model, pose: Pose, ownsPose: boolean) {
    this.#model = model;
    this.pose = pose;
    this.#ownsPose = ownsPose;
    this.#baseMask = new Float32Array(model.nodes.count);
    this.#rootMotion = new RootMotion(upOf(model));
  }

  #checkAlive(method: string): void {
    this.#model.checkAlive(method);
    if (this.#isDisposed) throw new Error(`${method} needs an animator that has not been disposed`);
  }

  /** Only a voice of a blend has `at`. */
  #voiceOf(reference: ClipReference, at?: number, additive = false): Voice {
    const clip = this.#model.findClip(reference);
    const layer = { clip, time: 0, weight: 0, mask: undefined, additive };
    return {
      clip,
      record: this.#model.record(clip),
      at: at ?? 0,
      timeScale: at === undefined ? 1 : clip.duration,
      share: 1,
      rootWeight: 0,
      layer,
    };
  }

  #checkPlay(method: string, options: PlayOptions): void {
    this.#checkAlive(method);
    checkActionOptions(options);
    if (options.sync !== undefined) checkType("sync", options.sync, "boolean");
  }

  /**
   * Every fade starts from the weights as they are. One that is already fading out is never given longer, or actions
   * would pile up, so the newcomer takes what the others leave.
   */
  #fadeIn(action: Action, { fade = 0, sync = false }: PlayOptions): Action {
    const leader = this.#leader;
    const isNew = !this.#base.includes(action);
    if (sync && leader && isNew) action.time = leader.phase * action.playhead.length;
    if (leader) leader.isSynced ||= sync;
    action.isSynced = sync;
    const sum = this.#base.reduce((total, { weight }) => total + weight, 0);
    for (const other of this.#base) {
      if (other !== action) other.stop(other.isStopping ? Math.min(other.fade.secondsLeft, fade) : fade);
    }
    action.fadeTo(1, fade).fade.start(sum, 1, fade);
    action.takesRemainder = true;
    this.#leader = action;
    if (isNew) this.#base = [...this.#base, action];
    this.#needsListing = true;
    return action;
  }

  play(reference: ClipReference, options: PlayOptions = {}): Action {
    this.#checkPlay("play()", options);
    const voice = this.#voiceOf(reference);
    const mayGoOn = options.loop !== false && options.time === undefined;
    const playing = this.#base.find(
      (other) => mayGoOn && other.loop && !other.isBlend && !other.isGone && other.voices[0].clip === voice.clip,
    );
    if (!playing) return this.#fadeIn(new Action([voice], false, options), options);
    playing.configure(options);
    return playing.isStopping ? this.#fadeIn(playing, options) : playing;
  }

  blend(points: readonly BlendPoint[], options: PlayOptions = {}): Action {
    this.#checkPlay("blend()", options);
    if (!Array.isArray(points) || points.length === 0)
      throw new TypeError(`points must be an array of at least one point, got ${show(points)}`);
    const voices = Array.from(points, (point: BlendPoint, i) => {
      checkType(`points[${i}]`, point, "object");
      checkFinite(`points[${i}].at`, point.at);
      return this.#voiceOf(point.clip, point.at);
    }).sort((a, b) => a.at - b.at);
    const twin = voices.find(({ at }, i) => at === voices[i + 1]?.at);
    if (twin) throw new RangeError(`points must differ in their "at", and two have ${twin.at}`);
    return this.#fadeIn(new Action(voices, true, options), options);
  }

  layer(reference: ClipReference, options: LayerOptions = {}): Action {
    this.#checkAlive("layer()");
    checkActionOptions(options);
    const { fade = 0, weight = 1, mask, additive = false } = options;
    const { count } = this.#model.nodes;
    checkType("additive", additive, "boolean");
    if (mask !== undefined) checkMask("mask", mask, count, 0);
    const action = new Action([this.#voiceOf(reference, undefined, additive)], false, options, fade).fadeTo(
      weight,
      fade,
    );
    this.#overlays = [...this.#overlays, { action, mask, shownMask: new Float32Array(count) }];
    this.#needsListing = true;
    return action;
  }

  /** The lists are made anew, and only when an action comes or goes. A callback that starts one disturbs no loop. */
  #listActions(): void {
    for (let i = 0; i < this.#actions.length; i++) this.#needsListing ||= this.#actions[i].isGone;
    if (!this.#needsListing) return;
    this.#needsListing = false;
    this.#base = this.#base.filter((action) => !action.isGone);
    this.#overlays = this.#overlays.filter(({ action }) => !action.isGone);
    this.#actions = [...this.#base, ...this.#overlays.map(({ action }) => action)];
    this.layers = this.#actions.flatMap(({ voices }) => voices.map(({ layer }) => layer));
  }

  #advanceFades(seconds: number): void {
    const base = this.#base;
    const leader = this.#leader;
    for (let i = 0; i < this.#actions.length; i++) this.#actions[i].advanceFade(seconds);
    let sum = 0;
    for (let i = 0; i < base.length; i++) {
      if (base[i] === leader || !leader?.takesRemainder) continue;
      leader.weight = Math.max(leader.weight - base[i].weight, 0);
      leader.meanWeight = Math.max(leader.meanWeight - base[i].meanWeight, 0);
    }
    for (let i = 0; i < base.length; i++) sum += base[i].meanWeight;
    for (let i = 0; i < base.length; i++) {
      const { meanWeight, playedSeconds, voices } = base[i];
      const weightWhilePlaying = playedSeconds > 0 ? (meanWeight * seconds) / playedSeconds / Math.max(sum, 1) : 0;
      for (let k = 0; k < voices.length; k++) voices[k].rootWeight = weightWhilePlaying * voices[k].share;
    }
  }

  /** Synced actions all go through the same share of their cycles, which their mean length and speed decide. */
  #advancePlayheads(): void {
    const actions = this.#actions;
    let speed = 0;
    let cycleSeconds = 0;
    for (let i = 0; i < actions.length; i++) {
      const action = actions[i];
      if (!action.isSynced) continue;
      speed += action.meanWeight * action.speed;
      cycleSeconds += action.meanWeight * action.cycleSeconds;
    }
    for (let i = 0; i < actions.length; i++) {
      const action = actions[i];
      const { playhead, playedSeconds: seconds } = action;
      if (action.isSynced && cycleSeconds > 0) playhead.step = ((seconds * speed) / cycleSeconds) * playhead.length;
      else if (!action.isBlend) playhead.step = seconds * action.speed;
      else playhead.step = action.cycleSeconds > 0 ? (seconds * action.speed) / action.cycleSeconds : 0;
      playhead.advance();
      action.fadeOutIfEnded();
    }
  }

  /** mix() averages its layers, so an overlay covers what lies below by taking that much weight away from it. */
  #weighLayers(): void {
    const leftByNode = this.#baseMask;
    let left = 1;
    let isByNode = false;
    for (let i = this.#overlays.length - 1; i >= 0; i--) {
      const { action, mask, shownMask } = this.#overlays[i];
      const cover = Math.min(action.weight, 1);
      if (action.voices[0].layer.additive || cover === 0) {
        action.shownWeight = action.weight;
        action.writeLayers(mask);
      } else if (mask === undefined && !isByNode) {
        action.shownWeight = left * cover;
        action.writeLayers(undefined);
        left *= 1 - cover;
      } else {
        if (!isByNode) leftByNode.fill(1);
        isByNode = true;
        for (let node = 0; node < shownMask.length; node++) {
          const share = cover * Math.min(mask?.[node] ?? 1, 1);
          shownMask[node] = leftByNode[node] * share;
          leftByNode[node] *= 1 - share;
        }
        action.shownWeight = left;
        action.writeLayers(shownMask);
      }
    }
    for (let i = 0; i < this.#base.length; i++) {
      this.#base[i].shownWeight = this.#base[i].weight * left;
      this.#base[i].writeLayers(isByNode ? leftByNode : undefined);
    }
  }

  update(seconds: number): Pose {
    this.#checkAlive("update()");
    checkBetween("seconds", seconds, 0);
    this.#listActions();
    this.#advanceFades(seconds);
    this.#advancePlayheads();
    this.#weighLayers();
    this.#hasRootMotion = false;
    this.#moved = this.#base;
    this.pose.mix(this.layers);
    const actions = this.#actions;
    for (let i = 0; i < actions.length; i++) actions[i].report();
    return this.pose;
  }

  // It takes further samples, so only a host that asks pays.
  #measured(): RootMotion {
    if (!this.#hasRootMotion) this.#rootMotion.measure(this.#moved);
    this.#hasRootMotion = true;
    return this.#rootMotion;
  }

  get travel(): Readonly<Vec3> {
    return this.#measured().travel;
  }

  get turn(): number {
    return this.#measured().turn;
  }

  dispose(): void {
    this.#isDisposed = true;
    if (this.#ownsPose) this.pose.dispose();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

export function createAnimator(scene: Scene, model: Model, options: AnimatorOptions): Animator {
  checkType("options", options, "object");
  const { pose } = options;
  if (pose !== undefined && pose?.scene !== scene)
    throw new TypeError(`pose must be a pose of this scene, got ${show(pose)}`);
  return new SceneAnimator(model, pose ?? scene.createPose(), pose === undefined);
}
