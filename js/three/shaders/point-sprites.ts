// WebGPU's points are one pixel wide, so WebGPURenderer draws each point as an instance of a square.
import {
  BufferAttribute,
  type BufferGeometry,
  DoubleSide,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Intersection,
  type Material,
  Mesh,
  Object3D,
  Points,
  type Raycaster,
} from "three";
import { TSL } from "./tsl-namespace.js";

const CORNERS = [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0];

/** For a PointsNodeMaterial. A mirrored node turns its squares over, so they have two sides. */
export function pointSpriteSettings() {
  return { positionNode: TSL.attribute("center", "vec3"), side: DoubleSide, forceSinglePass: true };
}

/** The squares of one part of a mesh. */
class Squares extends Mesh<InstancedBufferGeometry> {
  readonly #source: BufferGeometry;
  readonly #vertices: Uint32Array;

  constructor(source: BufferGeometry, vertices: Uint32Array, material: Material) {
    super(new InstancedBufferGeometry(), material);
    this.#source = source;
    this.#vertices = vertices;
    const { geometry } = this;
    geometry.instanceCount = vertices.length;
    geometry.setIndex([0, 1, 2, 0, 2, 3]).setAttribute("position", new BufferAttribute(new Float32Array(CORNERS), 3));
    // The same objects, so that they follow a deformed source.
    geometry.boundingBox = source.boundingBox;
    geometry.boundingSphere = source.boundingSphere;
    this.gather("position", "center");
    if (source.hasAttribute("color")) this.gather("color", "color");
  }

  gather(from: string, to: string): void {
    const source = this.#source.getAttribute(from);
    const { itemSize } = source;
    const vertices = this.#vertices;
    const target =
      this.geometry.getAttribute(to) ??
      new InstancedBufferAttribute(new Float32Array(vertices.length * itemSize), itemSize);
    for (let point = 0; point < vertices.length; point++) {
      for (let i = 0; i < itemSize; i++) target.array[point * itemSize + i] = source.getComponent(vertices[point], i);
    }
    target.needsUpdate = true;
    this.geometry.setAttribute(to, target);
  }

  override raycast(): void {}
}

export class PointSprites extends Object3D {
  /** Never drawn; rays are cast against it. */
  readonly #points: Points;
  readonly #parts: Squares[];
  #version = 0;

  constructor(geometry: BufferGeometry, material: Material | Material[]) {
    super();
    this.#points = new Points(geometry, material);
    this.#points.matrixWorld = this.matrixWorld;
    const indices = geometry.index?.array as Uint32Array;
    this.#parts = geometry.groups.map(
      ({ start, count }, part) =>
        new Squares(
          geometry,
          indices.subarray(start, start + count),
          Array.isArray(material) ? material[part] : material,
        ),
    );
    this.add(...this.#parts);
  }

  override updateMatrixWorld(force?: boolean): void {
    const { version } = this.#points.geometry.getAttribute("position") as BufferAttribute;
    if (version !== this.#version) for (const part of this.#parts) part.gather("position", "center");
    this.#version = version;
    super.updateMatrixWorld(force);
  }

  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const first = hits.length;
    this.#points.raycast(raycaster, hits);
    for (const hit of hits.slice(first)) hit.object = this;
  }

  override dispose(): void {
    for (const part of this.#parts) {
      part.geometry.dispose();
      part.dispose();
    }
    super.dispose();
  }
}
