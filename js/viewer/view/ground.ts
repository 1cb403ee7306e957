// A grid that fades into the background and catches shadows. It is a backdrop: the model is drawn over it.
import {
  type Box3,
  BufferGeometry,
  CircleGeometry,
  type Color,
  CustomBlending,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Mesh,
  OneFactor,
  Plane,
  ShadowMaterial,
  Vector3,
} from "three";
import type { Model } from "../state/model.js";
import { diagonal } from "./extent.js";

const UP = new Vector3(0, 1, 0);
/** From the centre to the rim. */
const CELLS = 20;
/** Blended, yet drawn before all that is solid, so it never flickers through a floor of the file's own. */
const BACKDROP = {
  transparent: false,
  blending: CustomBlending,
  blendSrcAlpha: OneFactor,
  depthTest: false,
  depthWrite: false,
};

/** The file's floor where it has one. Otherwise height 0 if the model stands about there, or else its lowest point. */
export function groundPlane({ scene, playback }: Model, stage: Box3): Plane {
  const normal = new Vector3(...scene.properties.floorNormal).normalize();
  if (playback.pose.environment().floorVisible && normal.lengthSq() > 0) {
    return new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...scene.properties.floorOrigin));
  }
  const lowest = stage.min.y;
  const standsAtZero = lowest > 0 && lowest < (stage.max.y - lowest) * 0.25;
  return new Plane(UP.clone(), standsAtZero ? 0 : -lowest);
}

function createGrid(): BufferGeometry {
  const positions: number[] = [];
  const colors: number[] = [];
  const add = (x: number, z: number, strength: number) => {
    positions.push(x, 0, z);
    colors.push(1, 1, 1, strength * (1 - MathUtils.smoothstep(Math.hypot(x, z), CELLS * 0.25, CELLS)));
  };
  for (let line = -CELLS; line <= CELLS; line++) {
    const strength = line % 5 === 0 ? 0.55 : 0.25;
    for (let along = -CELLS; along < CELLS; along++) {
      for (const end of [along, along + 1]) add(line, end, strength);
      for (const end of [along, along + 1]) add(end, line, strength);
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 4));
}

export class Ground extends Group {
  /** Its radius. */
  reach = 1;
  readonly #lines = new LineBasicMaterial({ vertexColors: true, ...BACKDROP });

  constructor() {
    super();
    const disc = new CircleGeometry(CELLS, 24).rotateX(-Math.PI / 2);
    const shade = new Mesh(disc, new ShadowMaterial({ opacity: 0.22, ...BACKDROP }));
    const grid = new LineSegments(createGrid(), this.#lines);
    shade.receiveShadow = true;
    shade.renderOrder = grid.renderOrder = -1;
    this.add(shade, grid);
  }

  setColor(color: Color): void {
    this.#lines.color.copy(color);
  }

  /** A cell is 1, 2 or 5 times a power of ten metres, and lines pass through the origin. */
  cover(stage: Box3, plane: Plane): void {
    const least = diagonal(stage) / CELLS;
    const power = 10 ** Math.floor(Math.log10(least));
    const cell = power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
    const centre = stage.getCenter(new Vector3()).divideScalar(cell).round().multiplyScalar(cell);
    plane.projectPoint(centre, this.position);
    this.quaternion.setFromUnitVectors(UP, plane.normal);
    this.scale.setScalar(cell);
    this.reach = cell * (CELLS + 1);
  }
}
