// What a file asks for without holding it: the default light and the floor.
import type { Axis, Scene } from "rigreel";
import {
  Box3,
  DirectionalLight,
  Group,
  HemisphereLight,
  type Material,
  Mesh,
  type Object3D,
  Plane,
  PlaneGeometry,
  Vector3,
} from "three";
import { announceDisposal } from "../support/versions.js";
import type { Stage } from "./stage.js";

const FLOOR_RADII = 8;
const LEAST_FLOOR_METERS = 20;

function vectorOf(axis: Axis): Vector3 {
  return new Vector3().setComponent("xyz".indexOf(axis[1]), axis[0] === "-" ? -1 : 1);
}

/** The top of an object's tree, or undefined while something on the way there is hidden. */
function visibleRoot(object: Object3D): Object3D | undefined {
  let top = object;
  while (top.visible && top.parent) top = top.parent;
  return top.visible ? top : undefined;
}

const direction = new Vector3();

/** The default light that shines in a world. It is held weakly, or a world would keep a playback that has left it. */
interface Claim {
  readonly root: Object3D;
  holder?: WeakRef<DefaultLight>;
}
const claims = new WeakMap<Object3D, Claim>();

/** A sky, and a key light from the upper front. Only one shines in a Three.js scene, however many playbacks it has. */
export class DefaultLight extends Group {
  readonly #rig = new Group();
  readonly #sky = new HemisphereLight(0xffffff, 0xa8a49e);
  readonly #key = new DirectionalLight(0xffffff);
  readonly #reference = new WeakRef(this);
  #claim: Claim | undefined;

  constructor({ space, file }: Scene) {
    super();
    this.name = "default light";
    this.matrixAutoUpdate = false;
    const { right, up, front } = space === "source" ? file.axes : ({ right: "+x", up: "+y", front: "+z" } as const);
    this.#sky.position.copy(vectorOf(up));
    this.#key.position.copy(vectorOf(up)).addScaledVector(vectorOf(right), 0.55).addScaledVector(vectorOf(front), 0.9);
    this.add(this.#rig.add(this.#sky, this.#key, this.#key.target));
  }

  /** As the file's own lights grow it fades to a fill, or the two together would burn the picture out. */
  show(on: boolean, ownBrightness: number): void {
    const fade = Math.max(0, Math.min(1, ownBrightness));
    this.visible = on;
    this.#sky.intensity = Math.PI * (0.55 - 0.2 * fade);
    this.#key.intensity = Math.PI * (0.6 - 0.45 * fade);
  }

  #compete(root: Object3D): void {
    this.#claim = claims.get(root) ?? { root };
    claims.set(root, this.#claim);
    const other = this.#claim.holder?.deref();
    this.#rig.visible = !other || other === this || visibleRoot(other) !== root;
    if (this.#rig.visible) this.#claim.holder = this.#reference;
  }

  override updateMatrixWorld(force?: boolean): void {
    const root = visibleRoot(this);
    if (root && (this.#claim?.root !== root || this.#claim.holder !== this.#reference)) this.#compete(root);
    if (!force && !this.matrixWorldNeedsUpdate) return;
    super.updateMatrixWorld(true);
    // Three.js reads the sky's direction from its position in the world, wherever the group stands.
    direction.copy(this.#sky.position).transformDirection(this.matrixWorld);
    this.#sky.matrixWorld.setPosition(direction);
  }
}

/** Seen from above only, and behind whatever lies in its plane. */
export class Floor extends Mesh {
  /** Empty, so that a host that frames the group with Box3.setFromObject() frames the model and not the floor. */
  readonly boundingBox = new Box3();
  readonly #plane: Plane;
  readonly #leastSize: number;
  #stageVersion = -1;

  constructor({ properties, space, file }: Scene, material: Material) {
    super(new PlaneGeometry(), material);
    this.name = "floor";
    this.receiveShadow = true;
    const normal = new Vector3(...properties.floorNormal);
    if (normal.lengthSq() === 0) normal.set(0, 1, 0);
    this.#plane = new Plane().setFromNormalAndCoplanarPoint(normal.normalize(), new Vector3(...properties.floorOrigin));
    this.#leastSize = LEAST_FLOOR_METERS / (space === "source" ? file.metersPerUnit : 1);
    this.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), normal);
  }

  cover(stage: Stage): void {
    if (this.#stageVersion === stage.version) return;
    this.#stageVersion = stage.version;
    this.#plane.projectPoint(stage.sphere.center, this.position);
    this.scale.setScalar(Math.max(this.#leastSize, stage.sphere.radius * FLOOR_RADII));
  }

  override dispose(): void {
    this.geometry.dispose();
    announceDisposal(this);
  }
}
