// The public types of "rigreel/three". A wrong argument throws a TypeError or RangeError that names it.
import type { Clip, ClipReference, LoadOptions, MixLayer, NodeReference, Pose, Scene, StreamTexture } from "rigreel";
import type { ColorRepresentation, Group, Intersection, Material, Object3D, Texture, WebGLRenderer } from "three";

// biome-ignore lint/suspicious/noTsIgnore: whether there is an error depends on the host's version
/** @ts-ignore The types of older versions of Three.js have no such entry. */
type WebGpuNamespace = typeof import("three/webgpu");

/** `import * as THREE from "three"` for a WebGLRenderer, or from "three/webgpu" for a WebGPURenderer. */
export type ThreeNamespace = typeof import("three") | WebGpuNamespace;

/**
 * Where a file does not say what the alpha of a colour image or of the vertices means: "auto" judges by their values,
 * "blend" makes both see-through, and "ignore" neither.
 */
export type AlphaOption = "auto" | "blend" | "ignore";

export interface PlaybackOptions {
  /**
   * The namespace that the host's renderer comes from. By default that of the last renderer that createRenderer() or
   * configureRenderer() readied, else "three".
   */
  three?: ThreeNamespace;
  /** The clip to start with, at its time 0: scene.defaultClip by default, and null for the rest pose. */
  clip?: ClipReference | null;
  /** False leaves out the file's lights and its ambient light. */
  lights?: boolean;
  /** False leaves out the light that is otherwise on while pose.environment().defaultLighting is true. */
  defaultLight?: boolean;
  /** False leaves out the floor that is otherwise drawn while pose.environment().floorVisible is true. */
  floor?: boolean;
  /** "auto" by default. */
  alpha?: AlphaOption;
  /** The channel of a normal image that holds the height for relief mapping; "a" by default. */
  parallaxHeightChannel?: "r" | "g" | "b" | "a";
  /**
   * Asked by seekAsync() for each stream that is in use at that time. The texture stays the caller's: it is never
   * changed or disposed. Undefined restores the file's still image, or clears the stream, with a warning.
   */
  resolveStreamTexture?(request: StreamTextureRequest): Texture | undefined | Promise<Texture | undefined>;
  /** Called once for each entry that joins playback.warnings. */
  onWarning?(warning: PlaybackWarning): void;
}

export interface StreamTextureRequest {
  /** A position in scene.streamTextures. */
  index: number;
  /** In seconds. */
  time: number;
  /** scene.streamTextures[index]. */
  source: StreamTexture;
  /** Aborted by a newer seek, and by dispose(). */
  signal: AbortSignal;
}

export type PlaybackWarningCode =
  "IMAGE_UNDECODABLE" | "STREAM_TEXTURE_UNAVAILABLE" | "LIGHT_LIMIT_EXCEEDED" | "DEFORMED_ON_CPU" | "CROWD_INCOMPLETE";

/** Something that the binding cannot draw. What the file lacks is in scene.warnings. */
export interface PlaybackWarning {
  readonly code: PlaybackWarningCode;
  readonly message: string;
}

/** One drawing of a scene. Any number may live side by side; they share geometry and images. */
export interface Playback {
  readonly scene: Scene;
  /** Add it to a Three.js scene, and move, turn or scale it freely. Its children are the binding's own. */
  readonly group: Group;
  /** The state that is drawn now: the playback's own pose, or the one given to show(). */
  readonly pose: Pose;
  /** What seek() samples; undefined while it shows the rest pose. */
  readonly clip: Clip | undefined;
  /** The seconds of the last seek. */
  readonly time: number;
  /** Grows as images fail to decode and streams go unanswered. */
  readonly warnings: readonly PlaybackWarning[];

  /** Draws the clip at that time. Streams keep their image, and a pending seekAsync() is aborted. */
  seek(seconds: number): this;
  /**
   * As seek(), which happens at once, then asks resolveStreamTexture for the streams in use and shows its answers.
   * Gives false when a newer seek or dispose() came first, and rejects when the resolver does.
   */
  seekAsync(seconds: number): Promise<boolean>;
  /** Changes the clip (null is the rest pose) and seeks to `seconds`, 0 by default. */
  setClip(clip: ClipReference | null, seconds?: number): this;
  /** Draws pose.mix(layers). `clip` and `time` stay those of the last seek. */
  mix(layers: readonly MixLayer[]): this;
  /**
   * Draws a pose of this scene that the host sampled or edited, or an animator's; by default playback.pose again. Call it
   * after each change. The pose stays the host's, and the next seek() returns to the playback's own.
   */
  show(pose?: Pose): this;

  /**
   * The node that a hit from `raycaster.intersectObject(playback.group)` belongs to, or -1 (as for the floor). With
   * `joint`, a hit on a skin gives the joint that has the most weight there.
   */
  nodeAt(hit: Intersection, options?: { joint?: boolean }): number;
  /**
   * Draws the mesh of a node, or of each of several, with the host's material; null gives the file's back. The material
   * is never disposed.
   */
  setMaterial(nodes: NodeReference | Iterable<NodeReference>, material: Material | null): this;
  /** Tints these nodes' own meshes and labels and makes them glow; null ends it. Other highlights stay. */
  setHighlight(nodes: NodeReference | Iterable<NodeReference>, color: ColorRepresentation | null): this;
  /** Ends every highlight. */
  clearHighlights(): this;
  /** Makes `object` follow a node, as a child would. It is hidden while the node is removed. */
  attach(node: NodeReference, object: Object3D): this;
  /** Takes an attached object out again. It stays the host's. */
  detach(object: Object3D): this;
  /** False hides the node with all that is below it, whatever the clip says; true leaves it to the clip again. */
  setNodeVisible(node: NodeReference, visible: boolean): this;
  /**
   * False hides the nodes that are on the layer (an index or a name) at each moment. Every layer starts visible,
   * whatever scene.layers says.
   */
  setLayerVisible(layer: number | string, visible: boolean): this;
  /** Whether neither setNodeVisible() nor setLayerVisible() hides the node now. */
  isNodeVisible(node: NodeReference): boolean;

  /**
   * Takes the group out of its parent and frees what the playback holds. The scene stays the caller's, unless a
   * RigreelLoader loaded it. A second call does nothing; any other method then throws.
   */
  dispose(): void;
  [Symbol.dispose](): void;
}

/** For RigreelLoader.setOptions(). */
export interface LoaderOptions extends PlaybackOptions, Omit<LoadOptions, "onProgress"> {}

export type Renderer = WebGLRenderer | InstanceType<WebGpuNamespace["WebGPURenderer"]>;

export interface RendererOptions {
  canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** True by default. */
  antialias?: boolean;
  /** Whether the page shows through the canvas; false by default. */
  alpha?: boolean;
  /** "webgl" skips WebGPU, and never loads "three/webgpu". By default WebGPU is used where it works. */
  backend?: "auto" | "webgl";
}

export interface RendererSetup<R extends Renderer = Renderer> {
  /** Ready to draw, with shadows on. */
  readonly renderer: R;
  /** What it draws with. A WebGPURenderer that fell back says "webgl". */
  readonly backend: "webgpu" | "webgl";
  /** The namespace to give createPlayback(), and to build the rest of the picture from. */
  readonly three: ThreeNamespace;
}
