// A scene at rest as one skinned figure: a rigid mesh is a skin of one joint, and meshes share the joints they can.
import type { Pose } from "rigreel";
import { Matrix4 } from "three";
import { type Member, reachOf, shapesOf } from "../deform/reach.js";
import { determinant } from "../support/versions.js";

export interface FigureMember extends Member {
  readonly node: number;
  readonly meshIndex: number;
  /** Whether it is mirrored at rest, so that its triangles must be turned over. */
  readonly mirrored: boolean;
}

const IDENTITY = Float32Array.from(new Matrix4().elements);

export class Figure {
  readonly members: FigureMember[] = [];
  /** The nodes with lines, points or a label, which a crowd does not draw. */
  readonly leftOut: number[] = [];
  /** For scene.createCrowd(). */
  readonly joints: { nodes: Int32Array; inverseBindMatrices: Float32Array };
  readonly morphs: number[] = [];
  readonly shapeCount: number = 0;
  readonly #positions = new Map<string, number>();
  readonly #nodes: number[] = [];
  readonly #matrices: number[] = [];

  constructor(rest: Pose) {
    const { nodes, meshes } = rest.scene;
    for (let node = 0; node < nodes.count; node++) {
      const meshIndex = rest.meshes[node];
      const mesh = meshIndex >= 0 ? meshes[meshIndex] : undefined;
      if (!rest.drawn[node]) continue;
      if (nodes.texts[node] >= 0 || (mesh && mesh.topology !== "triangles")) this.leftOut.push(node);
      if (mesh?.topology !== "triangles" || !mesh.bounds || mesh.parts.length === 0) continue;
      const { skin } = mesh;
      const joints = new Int32Array(skin?.joints.length ?? 1);
      if (!skin) joints[0] = this.#joint(node, nodes.meshTransform(node) ?? IDENTITY);
      // Only those that move a vertex: exporters give every mesh the whole skeleton.
      for (const joint of skin ? reachOf(mesh).joints : []) {
        const { joints: drivers, inverseBindMatrices } = skin as NonNullable<typeof skin>;
        const driver = drivers[joint] < 0 ? node : drivers[joint];
        joints[joint] = this.#joint(driver, inverseBindMatrices.subarray(joint * 16, joint * 16 + 16));
      }
      const mirrored = this.#mirrors(rest, joints[skin ? reachOf(mesh).mainJoint : 0]);
      this.members.push({ node, mesh, meshIndex, joints, firstShape: this.shapeCount, mirrored });
      if (mesh.morphs.length > 0) this.morphs.push(node);
      this.shapeCount += shapesOf(mesh).length;
    }
    this.joints = { nodes: Int32Array.from(this.#nodes), inverseBindMatrices: Float32Array.from(this.#matrices) };
  }

  #joint(node: number, inverseBindMatrix: Float32Array): number {
    const key = `${node} ${inverseBindMatrix}`;
    if (!this.#positions.has(key)) {
      this.#positions.set(key, this.#nodes.push(node) - 1);
      this.#matrices.push(...inverseBindMatrix);
    }
    return this.#positions.get(key) as number;
  }

  #mirrors(rest: Pose, joint: number): boolean {
    return determinant(rest.worldMatrices, this.#nodes[joint] * 16) * determinant(this.#matrices, joint * 16) < 0;
  }
}
