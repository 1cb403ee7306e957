// What a scene's poses, clips and crowds share, and what the public Scene does not show.
import type { ClipReference } from "./api.js";
import { checkIndex, show } from "./checks.js";
import { ClipRecord, clipRecords } from "./clips/record.js";
import { tracksOf, withTracks } from "./clips/tracks.js";
import type { BlockSource } from "./load/import.js";
import type { ImportedMesh, ImportedScene } from "./load/imported.js";
import { Block, type Lease, Owner } from "./memory.js";
import { createMesh } from "./mesh.js";
import { type AttributeReader, attributeReader, createNodes } from "./nodes.js";
import { Scope } from "./play/scope.js";
import { readMaterial } from "./states.js";
import type { Clip, Material, Mesh, Nodes } from "./types.js";

/** What stays known of a mesh even after a host has transferred its arrays. */
export interface MeshFacts {
  vertexCount: number;
  firstJoint: number;
  jointCount: number;
  firstMorph: number;
  morphCount: number;
  shapeCount: number;
}

export class Model {
  readonly data: ImportedScene;
  readonly owner: Owner;
  readonly block: Block;
  readonly home: Lease;
  readonly nodes: Nodes;
  /** For the frame loop, where a property of `nodes` is slow to read. */
  readonly nodeCount: number;
  readonly readAttributes: AttributeReader;
  readonly meshes: readonly Mesh[];
  readonly meshFacts: readonly MeshFacts[];
  readonly materials: readonly Material[];
  readonly clips: readonly Clip[];
  /** What a pose needs beyond its layout, for results that are copied out at once. */
  readonly scratchBytes: number;
  /** pose.movable under the scene's own clips. */
  readonly movable: Uint8Array;
  #scope: Scope | undefined;
  /** Unlike nodes.parents, these cannot be transferred or written to. */
  readonly restParents: Int32Array;
  readonly #restMeshes: Int32Array;
  #materialRows: Map<string, number> | undefined;
  readonly #clipsByName = new Map<string, Clip>();
  readonly #adoptedByName = new Map<string, Clip>();

  constructor(module: WebAssembly.Module, data: ImportedScene, meshes: ImportedMesh[], block: BlockSource) {
    this.data = data;
    this.restParents = data.nodes.parents.slice();
    this.#restMeshes = data.nodes.meshes.slice();
    this.readAttributes = attributeReader(data);
    this.nodes = createNodes(data, this.readAttributes);
    this.nodeCount = this.nodes.count;
    this.meshes = meshes.map((mesh) => createMesh(mesh, data));
    let firstMorph = 0;
    let scratchBytes = Math.max(64, this.nodes.count * 4);
    this.meshFacts = meshes.map(({ positions, skin, morphs }) => {
      const facts = {
        vertexCount: positions.length / 3,
        firstJoint: skin?.firstJoint ?? 0,
        jointCount: skin?.jointCount ?? 0,
        firstMorph,
        morphCount: morphs.length,
        shapeCount: morphs.reduce((sum, { shapes }) => sum + shapes.length, 0),
      };
      firstMorph += morphs.length;
      scratchBytes = Math.max(scratchBytes, facts.jointCount * 64, facts.shapeCount * 4);
      return facts;
    });
    this.scratchBytes = scratchBytes;
    const { stride } = data.tables.material;
    this.materials = data.materials.map((_, index) => readMaterial(data, index, data.materialValues, index * stride));
    this.movable = data.nodes.moving.map((moves, node) => moves | data.nodes.switching[node]);

    this.owner = new Owner(this);
    this.block = new Block(module, block.size, block.write);
    this.home = this.owner.lease([this.block], 0);
    this.block.write = undefined;
    this.clips = data.clips.map((facts, index) => this.#createClip(facts, index));
  }

  #createClip(facts: Omit<Clip, "tracks">, index: number): Clip {
    const record = new ClipRecord(this, { clip: index }, this.owner);
    const clip = withTracks(facts, () => tracksOf(record, facts.start));
    clipRecords.set(clip, record);
    if (!this.#clipsByName.has(clip.name)) this.#clipsByName.set(clip.name, clip);
    return clip;
  }

  /** Lets its name find a bound or retargeted clip, unless one of the scene's own has that name. */
  adoptName(clip: Clip): void {
    if (!this.#clipsByName.has(clip.name)) this.#adoptedByName.set(clip.name, clip);
  }

  /** What the scene's own clips can change. */
  get scope(): Scope {
    this.#scope ??= Scope.own(this);
    return this.#scope;
  }

  checkAlive(what: string): void {
    if (!this.owner.alive) throw new Error(`${what} needs a scene that has not been disposed`);
  }

  /** Unlike nodes.meshes, it cannot be transferred or written to. */
  restMesh(node: number): number {
    return this.#restMeshes[node];
  }

  findClip(reference: ClipReference): Clip {
    if (typeof reference === "number") {
      checkIndex("clip", reference, this.clips.length);
      return this.clips[reference];
    }
    if (typeof reference === "string") {
      const clip = this.#clipsByName.get(reference);
      if (clip) return clip;
      const adopted = this.#adoptedByName.get(reference);
      if (adopted && clipRecords.get(adopted)?.owner.alive) return adopted;
      const names = this.clips.slice(0, 20).map(({ name }) => show(name));
      throw new RangeError(`no clip is named ${show(reference)}; the scene has ${names.join(", ") || "none"}`);
    }
    const record = clipRecords.get(reference);
    if (!record) throw new TypeError(`clip must be a clip, its name or its index, got ${show(reference)}`);
    if (record.model !== this)
      throw new RangeError(`clip ${show(reference.name)} is another scene's: pass it to bindClip() first`);
    if (this.owner.alive && !record.owner.alive) throw new Error(`clip ${show(reference.name)} has been disposed`);
    return reference;
  }

  record(reference: ClipReference): ClipRecord {
    return clipRecords.get(this.findClip(reference)) as ClipRecord;
  }

  /** The row of pose.materialValues for a node's slot, or else for the material that it starts from. */
  materialRow(node: number, slot: number, base: number): number | undefined {
    this.#materialRows ??= new Map(
      this.data.animatedMaterials.map((row, i) => [`${row.node} ${row.slot} ${row.material}`, i]),
    );
    return this.#materialRows.get(`${node} ${slot} -1`) ?? this.#materialRows.get(`-1 -1 ${base}`);
  }
}
