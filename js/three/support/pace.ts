// Spreads long work over several tasks, so that the page stays responsive.

/** Half a frame, since a timer that falls due during one slice waits for the next as well. */
const SLICE_MILLISECONDS = 8;

/** A message, because a background tab slows timers to one a second. */
function nextMessage(): Promise<void> {
  const channel = new MessageChannel();
  return new Promise((resume) => {
    channel.port1.onmessage = () => resume(channel.port1.close());
    channel.port2.postMessage(0);
  });
}

/** Runs `steps` to their end, and lets other tasks in between two of them whenever a slice is used up. */
export async function pace<Result>(steps: Iterator<unknown, Result>): Promise<Result> {
  for (let start = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - start < SLICE_MILLISECONDS) continue;
    await nextMessage();
    start = performance.now();
  }
}
