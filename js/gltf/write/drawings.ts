// Puts each node's looks into the hierarchy. A look that is ever off hangs under a gate: a node whose scale steps to 0.
import type { Mesh as GltfMesh, Node, Skin } from "@gltf-transform/core";
import { KHRNodeVisibility } from "@gltf-transform/extensions";
import type { MeshoptEncoder } from "meshoptimizer/encoder";
import type { Pose, Scene } from "rigreel";
import type { Fitter } from "../../fit/fitter.js";
import type { AnimationWriter } from "./animation.js";
import type { Hierarchy } from "./hierarchy.js";
import { type Look, Looks, type NodeLooks } from "./looks.js";
import { Materials, type Paint } from "./materials/materials.js";
import { Geometry } from "./meshes/geometry.js";
import type { GltfOptions } from "./options.js";
import type { Output } from "./output.js";
import { VERTEX_SHARE } from "./quantize.js";

type Shown = "always" | "at times" | "never";

interface Place {
  readonly drawer: Node;
  readonly gate?: Node;
}

interface Gate {
  readonly node: Node;
  readonly openScale: readonly number[];
  readonly look: Look;
  readonly timing: NodeLooks;
}

export class Drawings {
  readonly #output: Output;
  readonly #scene: Scene;
  readonly #rest: Pose;
  readonly #hierarchy: Hierarchy;
  readonly #options: GltfOptions;
  readonly #looks: Looks;
  readonly #materials: Materials;
  readonly #encoder: typeof MeshoptEncoder | undefined;
  /** For each mesh, how far compression may move a vertex. */
  readonly #roundings: Float64Array | undefined;
  readonly #joints = new Set<number>();
  readonly #geometries = new Map<number, Geometry>();
  readonly #meshes = new Map<string, GltfMesh>();
  readonly #skins = new Map<string, Skin>();
  readonly #drawers = new Map<number, Node[]>();
  readonly #gates: Gate[] = [];

  /** `rest` stays at rest, and `pose` is sampled. */
  constructor(
    output: Output,
    poses: { rest: Pose; pose: Pose },
    fitter: Fitter,
    hierarchy: Hierarchy,
    options: GltfOptions,
    encoder: typeof MeshoptEncoder | undefined,
  ) {
    this.#output = output;
    this.#scene = poses.rest.scene;
    this.#rest = poses.rest;
    this.#hierarchy = hierarchy;
    this.#options = options;
    this.#looks = new Looks(poses.pose, fitter.timelines);
    this.#materials = new Materials(output, this.#scene, options);
    this.#encoder = encoder;
    this.#roundings = encoder && fitter.meshScales().map((scale) => (fitter.tolerance * VERTEX_SHARE) / (scale || 1));
    for (const { skin } of this.#scene.meshes) for (const joint of skin?.joints ?? []) this.#joints.add(joint);
  }

  drawersOf(mesh: number): readonly Node[] {
    return this.#drawers.get(mesh) ?? [];
  }

  async add(node: number): Promise<void> {
    const timing = this.#looks.of(node);
    const states = [timing.rest, ...timing.schedules.flatMap(({ looks }) => looks)];
    for (const look of timing.looks) {
      const mesh = await this.#meshOf(look, node);
      if (!mesh) continue;
      const shown = states.every((state) => state === look) ? "always" : states.includes(look) ? "at times" : "never";
      const place = this.#scene.meshes[look.mesh].skin ? this.#placeSkinned : this.#placeRigid;
      const { drawer, gate } = place.call(this, node, look.mesh, shown);
      drawer.setMesh(mesh);
      if (!this.#drawers.get(look.mesh)?.push(drawer)) this.#drawers.set(look.mesh, [drawer]);
      if (gate && shown === "at times") this.#gates.push({ node: gate, openScale: gate.getScale(), look, timing });
      if (gate && timing.rest !== look) gate.setScale([0, 0, 0]);
      if (shown === "never" && this.#options.extensions !== false) {
        const hidden = this.#output.use(KHRNodeVisibility).createVisibility().setVisible(false);
        drawer.setExtension(KHRNodeVisibility.EXTENSION_NAME, hidden);
      }
      if (this.#rest.billboards[node]) this.#output.warnings.add("GLTF_BILLBOARD_FIXED", this.#scene.nodes.names[node]);
    }
  }

  #placeRigid(node: number, _mesh: number, shown: Shown): Place {
    const matrix = this.#scene.nodes.meshTransform(node);
    if (shown === "always" && !matrix) return { drawer: this.#hierarchy.node(node) };
    const drawer = this.#hierarchy.addChild(node, `${this.#scene.nodes.names[node]} (mesh)`, matrix);
    return { drawer, gate: shown === "always" ? undefined : drawer };
  }

  /** Only its joints place a skinned mesh, so one that comes and goes gets copies of them under a gate at the origin. */
  #placeSkinned(node: number, mesh: number, shown: Shown): Place {
    const hierarchy = this.#hierarchy;
    const { warnings } = this.#output;
    const name = this.#scene.nodes.names[node];
    const skin = this.#scene.meshes[mesh].skin as NonNullable<Scene["meshes"][number]["skin"]>;
    const links = Array.from(skin.joints, (joint) => (joint < 0 ? node : joint));
    if (skin.dualQuaternionWeights) warnings.add("GLTF_DUAL_QUATERNION_SKIN", name);
    if (shown === "never") warnings.add("GLTF_HIDDEN_SKIN", name);

    // Importers take a node for a bone or for a mesh, not for both.
    const isOwnDrawer = shown === "always" && !this.#joints.has(node) && !links.includes(node);
    const drawer = isOwnDrawer ? hierarchy.node(node) : hierarchy.create(`${name} (mesh)`);
    if (!isOwnDrawer && shown !== "never") hierarchy.attach(drawer, node);
    if (shown === "at times") {
      const gate = hierarchy.addChild(-1, `${name} (skeleton)`);
      return { drawer: drawer.setSkin(this.#createSkin(mesh, hierarchy.copyUnder(gate, links))), gate };
    }
    const key = `${mesh} ${links}`;
    const written =
      this.#skins.get(key) ??
      this.#createSkin(
        mesh,
        links.map((link) => hierarchy.node(link)),
      );
    this.#skins.set(key, written);
    hierarchy.joinRootsOf(links);
    return { drawer: drawer.setSkin(written) };
  }

  #createSkin(mesh: number, joints: readonly Node[]): Skin {
    const output = this.#output;
    const { name, skin } = this.#scene.meshes[mesh];
    const matrices = output.repair(new Float32Array(skin?.inverseBindMatrices ?? []), name);
    for (let at = 3; at < matrices.length; at += 4) matrices[at] = +(at % 16 === 15);
    const written = output.document
      .createSkin(name)
      .setInverseBindMatrices(output.sharedAccessor("binds", "MAT4", matrices));
    const used = new Set<Node>();
    for (const joint of joints) {
      // glTF allows a node once among the joints, so a child stands in for it again.
      const node = used.has(joint) ? this.#hierarchy.create(`${joint.getName()} (joint)`) : joint;
      if (node !== joint) joint.addChild(node);
      used.add(node);
      written.addJoint(node);
    }
    return written;
  }

  /** Undefined when it draws nothing. */
  async #meshOf({ mesh, paints }: Look, node: number): Promise<GltfMesh | undefined> {
    const source = this.#scene.meshes[mesh];
    const compression = this.#encoder && { encoder: this.#encoder, distance: this.#roundings?.[mesh] ?? 0 };
    const geometry = this.#geometries.get(mesh) ?? new Geometry(this.#output, source, compression);
    this.#geometries.set(mesh, geometry);
    const materials = [];
    for (const { slot } of geometry.parts) materials.push(await this.#materials.get(paints.get(slot) as Paint, source));
    if (materials.length === 0) return undefined;

    const key = `${mesh} ${materials.map(({ id }) => id)}`;
    let written = this.#meshes.get(key);
    if (!written) {
      written = this.#output.document.createMesh(source.name);
      for (const [i, { material, usesVertexAlpha }] of materials.entries()) {
        written.addPrimitive(geometry.createPrimitive(geometry.parts[i].indices, material, usesVertexAlpha));
      }
      if (source.morphs.length > 0 && this.#rest.meshes[node] === mesh) {
        written.setWeights(this.#output.repair([...this.#rest.shapeWeights(node)], source.name));
      }
      this.#meshes.set(key, written);
    }
    return written;
  }

  animate(writer: AnimationWriter, clipIndex: number): void {
    for (const { node, openScale, look, timing } of this.#gates) {
      const { times, looks } = timing.schedules[clipIndex];
      const keys = [...times.keys()].filter((i) => i === 0 || (looks[i] === look) !== (looks[i - 1] === look));
      if (keys.length === 1 && (looks[0] === look) === (timing.rest === look)) continue;
      writer.addChannels([node], "scale", {
        times: Float32Array.from(keys, (i) => times[i]),
        values: new Float32Array(keys.flatMap((i) => (looks[i] === look ? openScale : [0, 0, 0]))),
        interpolation: "step",
      });
    }
    this.#materials.animate(writer, clipIndex);
  }
}
