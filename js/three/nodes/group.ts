import { Group, Matrix4, Object3D } from "three";

/** Objects that move only when the binding says so with touch(), and that have no children which might. */
const passive = new WeakSet<Object3D>();

/**
 * A playback's root. A Three.js scene forces every object to update its world matrix in every frame, whether or not
 * anything moved. While this group itself stays put, it visits only the children that may have.
 */
export class PlaybackGroup extends Group {
  /** The world matrix that the children last followed. */
  readonly #followed = new Matrix4();
  /** True when the next update must visit every child. */
  #isStale = true;
  /** The children that are not passive, and the passive ones that have been touched. */
  #active: Object3D[] = [];
  readonly #touched: Object3D[] = [];
  #touchedCount = 0;

  /** Says that a child's matrix has changed. */
  touch(child: Object3D): void {
    if (!child.matrixWorldNeedsUpdate && !this.#isStale) this.#touched[this.#touchedCount++] = child;
    child.matrixWorldNeedsUpdate = true;
  }

  /** Makes the next update look at every child anew. */
  invalidate(): void {
    this.#isStale = true;
  }

  override add(...objects: Object3D[]): this {
    for (const object of objects) {
      super.add(object);
      if (!passive.has(object) || this.#touchedCount > this.children.length) this.invalidate();
      else {
        object.matrixWorldNeedsUpdate = false;
        this.touch(object);
      }
    }
    return this;
  }

  override attach(object: Object3D): this {
    this.invalidate();
    return super.attach(object);
  }

  override remove(...objects: Object3D[]): this {
    if (!objects.every((object) => passive.has(object))) this.invalidate();
    return super.remove(...objects);
  }

  override updateMatrixWorld(force = false): void {
    if (this.matrixAutoUpdate) this.updateMatrix();
    if (this.matrixWorldAutoUpdate && (force || this.matrixWorldNeedsUpdate)) {
      if (this.parent) this.matrixWorld.multiplyMatrices(this.parent.matrixWorld, this.matrix);
      else this.matrixWorld.copy(this.matrix);
    }
    this.matrixWorldNeedsUpdate = false;
    if (this.#isStale || !this.#followed.equals(this.matrixWorld)) this.#updateAll();
    else {
      for (let i = 0; i < this.#touchedCount; i++) this.#touched[i].updateMatrixWorld(true);
      for (let i = 0; i < this.#active.length; i++) this.#active[i].updateMatrixWorld(false);
    }
    this.#touchedCount = 0;
  }

  #updateAll(): void {
    const { children } = this;
    if (this.#isStale) {
      this.#active = children.filter((child) => !passive.has(child));
      this.#touched.length = 0;
    }
    this.#isStale = false;
    this.#followed.copy(this.matrixWorld);
    for (let i = 0; i < children.length; i++) children[i].updateMatrixWorld(true);
  }

  /** Box3 and others update the group and single children, which may then be left at a place where it never draws. */
  override updateWorldMatrix(...options: Parameters<Group["updateWorldMatrix"]>) {
    this.invalidate();
    return super.updateWorldMatrix(...options);
  }

  /** A copy would never move, and the binding's own objects cannot make one. */
  override clone(): never {
    throw new Error("a playback's group cannot be cloned: call createPlayback(playback.scene) for each copy");
  }
}

/** Box3 updates each object by itself, and one without matrixAutoUpdate would not notice that its group has moved. */
function updateWorldMatrix(this: Object3D, updateParents: boolean, updateChildren: boolean) {
  this.matrixWorldNeedsUpdate = true;
  return Object3D.prototype.updateWorldMatrix.call(this, updateParents, updateChildren);
}

/** A child can move by itself. */
function add(this: Object3D, ...objects: Object3D[]) {
  passive.delete(this);
  if (this.parent instanceof PlaybackGroup) this.parent.invalidate();
  return Object3D.prototype.add.apply(this, objects);
}

/** Readies an object whose matrix the binding writes, after which it calls the group's touch(). */
export function makePassive(object: Object3D): void {
  object.matrixAutoUpdate = false;
  object.updateWorldMatrix = updateWorldMatrix;
  object.add = add;
  if (object.children.length === 0) passive.add(object);
}
