// Moves along a clip, and remembers its last step so that what it passed can be reported afterwards.

export interface Marker {
  name: string;
  time: number;
}

export interface Listener {
  marker(name: string): void;
  loop(): void;
  end(): void;
}

export class Playhead {
  readonly length: number;
  // A field that starts as undefined would keep each of its numbers in a new box.
  time = 0;
  loops = true;
  hasEnded = false;
  /** How far advance() moves. */
  step = 0;

  // The last step went from `from` to `to`, and wrapped round `laps` times; a negative number of times backwards.
  from = 0;
  to = 0;
  laps = 0;
  #direction = 0;
  #justEnded = false;
  // A marker is passed on arrival, except that one where the playhead was put counts on leaving.
  #isFresh = true;
  #includesFrom = false;

  constructor(length: number, time: number) {
    this.length = length;
    this.time = time;
  }

  /** Jumps, and passes nothing on the way. */
  seek(time: number): void {
    this.time = time;
    this.hasEnded = false;
    this.#isFresh = true;
  }

  advance(): void {
    const { length, step } = this;
    const reached = this.time + step;
    this.from = this.time;
    this.laps = 0;
    this.#direction = Math.sign(step);
    this.#justEnded = false;
    this.#includesFrom = this.#isFresh && step !== 0;
    if (step !== 0) {
      this.#isFresh = false;
      if (this.loops && length > 0) this.laps = Math.floor(reached / length);
      this.time = Math.max(0, Math.min(reached - this.laps * length, length));
      const isAtEnd = !this.loops && this.time === (step > 0 ? length : 0);
      this.#justEnded = isAtEnd && !this.hasEnded;
      this.hasEnded = isAtEnd;
    }
    this.to = this.time;
  }

  /** `markers` are in order of time. Only times within the clip are compared, so no rounding can repeat or drop one. */
  report(markers: readonly Marker[], listener: Listener, wantsLoops: boolean): void {
    const direction = this.#direction;
    const lapCount = Math.abs(this.laps);
    if (direction === 0) return;
    for (let lap = 0; lap <= lapCount && (markers.length > 0 || wantsLoops); lap++) {
      if (lap > 0) listener.loop();
      for (let i = 0; i < markers.length; i++) {
        const { name, time } = markers[direction > 0 ? i : markers.length - 1 - i];
        const isAfterFrom = lap > 0 || (time - this.from) * direction > 0 || (time === this.from && this.#includesFrom);
        if (isAfterFrom && (lap < lapCount || (this.to - time) * direction >= 0)) listener.marker(name);
      }
    }
    if (this.#justEnded) listener.end();
  }
}
