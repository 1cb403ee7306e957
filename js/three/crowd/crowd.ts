import type { Crowd, Pose, Scene } from "rigreel";
import type { ColorRepresentation, Intersection, Material, Matrix4 } from "three";
import { checkFinite } from "../../common/checks.js";
import type { Assets } from "../assets.js";
import { instanceTexels } from "../deform/instances.js";
import { PosedSkeleton } from "../deform/posed-mesh.js";
import { MOST_TEXELS, Texels } from "../deform/texels.js";
import { fitsTable } from "../deform/vertex-table.js";
import { DefaultLight } from "../lights/surroundings.js";
import { Materials } from "../materials/materials.js";
import { adopt, setDrawFlags } from "../nodes/drawing.js";
import { vertexArrays } from "../nodes/geometry.js";
import { PlaybackGroup } from "../nodes/group.js";
import { checkHit, cornersOf, heaviestJoint, pickNode, sharesAt, wantsJoint } from "../nodes/picking.js";
import { prepare, type Setup, Warnings } from "../setup.js";
import type { Shading } from "../shaders/shading.js";
import { checkMaterial, indexIn, type Reference, toColor } from "../support/arguments.js";
import { DISPOSE, rethrowAfter, runAll } from "../support/disposal.js";
import { discard } from "../support/versions.js";
import type { PlaybackWarning } from "../types.js";
import { Characters } from "./characters.js";
import { CrowdMesh } from "./crowd-mesh.js";
import { Figure, type FigureMember } from "./figure.js";
import { type Merged, mergeByMaterial } from "./merge.js";
import type { CrowdPlayback, CrowdPlaybackOptions } from "./types.js";

/** A warning names no more nodes than this. */
const MOST_NAMES = 5;
/** A crowd copies a mesh for each node that draws it, so a small file could ask for gigabytes. This takes seconds. */
const MOST_TRIANGLES = 1_000_000;

interface Draw {
  readonly mesh: CrowdMesh;
  /** Draws the mirrored characters, from the same geometry. */
  twin?: CrowdMesh;
  readonly merged: Merged;
  readonly fileMaterial: Material;
}

function checkFit(figure: Figure, count: number): void {
  if (figure.members.length === 0) throw new RangeError("scene has no triangles to draw at rest");
  const triangles = figure.members.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
  if (triangles > MOST_TRIANGLES) {
    throw new RangeError(`scene must have at most ${MOST_TRIANGLES} triangles for a crowd, and has ${triangles}`);
  }
  if (!fitsTable(figure.members.map(({ mesh }) => mesh))) {
    throw new RangeError("scene has too many weights and shape offsets for a crowd");
  }
  const most = Math.floor(MOST_TEXELS / Math.max(figure.joints.nodes.length * 4, instanceTexels(figure.shapeCount)));
  if (count > most) throw new RangeError(`count must be at most ${most} for this scene, got ${count}`);
}

function warnOfLimits(scene: Scene, figure: Figure, warn: (warning: PlaybackWarning) => void): void {
  const { names, switching, meshes } = scene.nodes;
  const tell = (what: string, list: readonly string[]) => {
    const named = list.slice(0, MOST_NAMES).map((name) => JSON.stringify(name));
    const more = list.length > MOST_NAMES ? ` and ${list.length - MOST_NAMES} more` : "";
    if (list.length > 0) warn({ code: "CROWD_INCOMPLETE", message: `A crowd ${what}: ${named.join(", ")}${more}` });
  };
  tell(
    "draws no lines, points or labels",
    figure.leftOut.map((node) => names[node]),
  );
  tell(
    "shows or hides these nodes as at rest",
    names.filter((_, node) => switching[node] && meshes[node] >= 0),
  );
  const animated = scene.animatedMaterials.map(({ node, material }) => names[node] ?? scene.materials[material].name);
  tell("does not animate the materials of", animated);
}

class SceneCrowd implements CrowdPlayback {
  readonly scene: Scene;
  readonly group = new PlaybackGroup();
  readonly count: number;
  readonly warnings: readonly PlaybackWarning[];
  readonly #assets: Assets;
  readonly #materials: Materials;
  readonly #shading: Shading;
  readonly #characters: Characters;
  readonly #crowd: Crowd;
  readonly #skinMatrices: Texels;
  readonly #draws: Draw[];
  #disposed = false;

  constructor({ assets, images, shading }: Setup, rest: Pose, options: CrowdPlaybackOptions) {
    const { scene } = assets;
    const { count, clips, parallaxHeightChannel: heightChannel = "a", alpha = "auto" } = options;
    const { list, warn } = new Warnings(images, options);
    const figure = new Figure(rest);
    const jointCount = figure.joints.nodes.length;
    checkFit(figure, count);
    warnOfLimits(scene, figure, warn);
    this.scene = scene;
    this.count = count;
    this.warnings = list;
    this.#assets = assets;
    this.#shading = shading;
    this.#materials = new Materials({ scene, images, shading, heightChannel, alpha, streams: new Map() });
    this.#materials.show(rest);
    this.#characters = new Characters(figure, count);
    this.#skinMatrices = Texels.allocate(count * jointCount * 4);
    const skeleton = new PosedSkeleton(this.#skinMatrices, 0);

    const arrays = new Map<number, ReturnType<typeof vertexArrays>>();
    const arraysOf = ({ mesh, meshIndex }: FigureMember) => {
      const found = arrays.get(meshIndex) ?? vertexArrays(scene, mesh, assets.traits(meshIndex));
      arrays.set(meshIndex, found);
      return found;
    };
    this.#draws = mergeByMaterial(assets, rest, figure).map((merged) => {
      const { base, traits, decal } = merged;
      const fileMaterial = this.#materials.forBase(base, { primitive: "triangles", traits, decal });
      const mesh = new CrowdMesh(merged.build(arraysOf), fileMaterial, this.#characters.plain, skeleton);
      return { mesh: this.#ready(mesh, merged, fileMaterial.name), merged, fileMaterial };
    });
    if (options.defaultLight !== false) {
      const light = new DefaultLight(scene);
      light.show(true, 0);
      this.group.add(light);
    }
    this.#crowd = scene.createCrowd({ joints: figure.joints, morphs: figure.morphs, count, clips });
    // A file's first clip may be an empty take.
    const first = clips || !scene.defaultClip ? 0 : scene.clips.indexOf(scene.defaultClip);
    this.clips.fill(first);
    this.nextClips.fill(first);
    if (first > 0) this.#crowd.sample();
    this.#show();
  }

  #ready(mesh: CrowdMesh, merged: Merged, name: string): CrowdMesh {
    mesh.name = name;
    setDrawFlags(mesh, merged.castsShadow, merged.decal);
    this.#shading.drawByTable(mesh);
    return adopt(mesh, (hit) => merged.sourceOf(cornersOf(hit)[0])[0].node);
  }

  get matrices(): Float32Array {
    return this.#characters.matrices;
  }
  get tints(): Float32Array {
    return this.#characters.tints;
  }
  get visible(): Uint8Array {
    return this.#characters.visible;
  }
  get clips(): Uint32Array {
    return this.#crowd.clips;
  }
  get times(): Float64Array {
    return this.#crowd.times;
  }
  get nextClips(): Uint32Array {
    return this.#crowd.nextClips;
  }
  get nextTimes(): Float64Array {
    return this.#crowd.nextTimes;
  }
  get fades(): Float32Array {
    return this.#crowd.fades;
  }

  setMatrixAt(character: number, matrix: Matrix4): this {
    this.#checkCharacter("setMatrixAt", character);
    if (matrix?.elements?.length !== 16) throw new TypeError("matrix must be a Three.js Matrix4");
    matrix.toArray(this.matrices, character * 16);
    return this;
  }

  setColorAt(character: number, color: ColorRepresentation): this {
    this.#checkCharacter("setColorAt", character);
    toColor(color).toArray(this.tints, character * 3);
    return this;
  }

  update(): this {
    this.#check("update");
    this.#crowd.sample();
    this.#show();
    return this;
  }

  #show(): void {
    const { skinMatrices, shapeWeights } = this.#crowd;
    this.#skinMatrices.values.set(skinMatrices);
    this.#skinMatrices.needsUpdate = true;
    this.#characters.update(skinMatrices, shapeWeights);
    const { mirrored } = this.#characters;
    for (const draw of this.#draws) {
      const { mesh, merged } = draw;
      this.#muster(mesh);
      if (!mirrored) continue;
      if (!draw.twin) {
        draw.twin = this.#ready(new CrowdMesh(mesh, mesh.material, mirrored, mesh.skeleton), merged, mesh.name);
        // What the host has set on the crowd's objects so far.
        const { castShadow, receiveShadow, renderOrder } = mesh;
        Object.assign(draw.twin, { castShadow, receiveShadow, renderOrder }).layers.mask = mesh.layers.mask;
      }
      this.#muster(draw.twin);
    }
  }

  /** An empty squad's objects leave the group, since they have no bounds. */
  #muster(mesh: CrowdMesh): void {
    if (mesh.squad.count === 0) mesh.removeFromParent();
    else if (!mesh.parent) this.group.add(mesh);
  }

  characterAt(hit: Intersection): number {
    this.#check("characterAt");
    checkHit(hit);
    return pickNode(this.group, hit) < 0 ? -1 : (hit.instanceId ?? -1);
  }

  nodeAt(hit: Intersection, options = {}): number {
    this.#check("nodeAt");
    checkHit(hit);
    const joint = wantsJoint(options);
    const draw = this.#draws.find(({ mesh, twin }) => mesh === hit.object || twin === hit.object);
    if (!draw) return -1;
    const sources = cornersOf(hit).map((vertex) => draw.merged.sourceOf(vertex));
    const [[{ node, mesh }]] = sources;
    const corners = sources.map(([, vertex]) => vertex);
    const driver = joint && mesh.skin ? heaviestJoint(mesh.skin, corners, sharesAt(hit)) : -1;
    return driver >= 0 ? driver : node;
  }

  replaceMaterial(reference: Reference, material: Material | null): this {
    this.#check("replaceMaterial");
    const { materials } = this.scene;
    if (reference !== -1) indexIn(materials, reference, "material");
    checkMaterial(material);
    for (const { mesh, twin = mesh, merged, fileMaterial } of this.#draws) {
      if (merged.base !== reference && materials[merged.base]?.name !== reference) continue;
      mesh.material = twin.material = material ?? fileMaterial;
    }
    return this;
  }

  #check(method: string): void {
    if (this.#disposed) throw new Error(`${method}() called on a disposed crowd`);
  }

  #checkCharacter(method: string, character: number): void {
    this.#check(method);
    checkFinite("character", character);
    if (Number.isInteger(character) && character >= 0 && character < this.count) return;
    throw new RangeError(`character must be a whole number below ${this.count}, got ${character}`);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    runAll(
      () => this.group.removeFromParent().clear(),
      () => this.#draws.map(({ mesh, twin }) => [discard(mesh), twin && discard(twin)]),
      () => this.#skinMatrices.dispose(),
      () => this.#characters.dispose(),
      () => this.#materials.dispose(),
      () => this.#crowd.dispose(),
      () => this.#assets.release(),
    );
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

/**
 * Many copies of a scene in one draw call for each material, each with its own place, clips, times, fade and tint.
 *
 *     const crowd = await createCrowdPlayback(scene, { count: 1000, clips: ["Walk", "Wave"] });
 *     world.add(crowd.group);
 *     crowd.setMatrixAt(7, matrix);
 *     crowd.times[7] = 0.4;
 *     crowd.update();
 */
export async function createCrowdPlayback(scene: Scene, options: CrowdPlaybackOptions): Promise<CrowdPlayback> {
  const setup = await prepare(scene, options);
  let rest: Pose | undefined;
  try {
    const { count } = options;
    if (typeof count !== "number") throw new TypeError(`count must be a number, got ${typeof count}`);
    if (!Number.isInteger(count) || count < 1)
      throw new RangeError(`count must be a whole number from 1, got ${count}`);
    rest = scene.createPose();
    return new SceneCrowd(setup, rest, options);
  } catch (error) {
    rethrowAfter(error, () => setup.assets.release());
  } finally {
    rest?.dispose();
  }
}
