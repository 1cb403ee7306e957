/** A weight on its even way to another. */
export class Fade {
  value = 0;
  target = 0;
  secondsLeft = 0;
  /** Of the last advance: the mean value, and for how long it was still fading. */
  mean = 0;
  fadedSeconds = 0;

  start(from: number, to: number, seconds: number): void {
    this.value = seconds === 0 ? to : from;
    this.target = to;
    this.secondsLeft = seconds;
  }

  advance(seconds: number): void {
    const { value: before, secondsLeft: left, target } = this;
    const faded = Math.min(seconds, left);
    this.value = faded === left ? target : before + ((target - before) * faded) / left;
    this.secondsLeft = left - faded;
    this.fadedSeconds = faded;
    this.mean = seconds > 0 ? this.value + ((before - this.value) * faded) / (2 * seconds) : this.value;
  }
}
