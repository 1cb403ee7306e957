// Spreads long work over several tasks, so that the page stays responsive.
const SLICE_MILLISECONDS = 16;

/** A message, because a background tab slows timers to one a second. */
function nextMessage(): Promise<void> {
  const channel = new MessageChannel();
  return new Promise((resume) => {
    channel.port1.onmessage = () => resume(channel.port1.close());
    channel.port2.postMessage(0);
  });
}

/** Runs `steps` to their end, and lets other tasks in between two of them whenever a slice is used up. */
export async function pace(steps: Iterable<unknown>): Promise<void> {
  let start = performance.now();
  for (const _ of steps) {
    if (performance.now() - start < SLICE_MILLISECONDS) continue;
    await nextMessage();
    start = performance.now();
  }
}
