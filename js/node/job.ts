// A worker thread of a batch. It works on one task at a time; batch/pool.ts is the other end.
import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { runTask } from "./batch/task.js";

const port = parentPort as MessagePort;

async function send(bytes: Uint8Array): Promise<void> {
  const copy = new Uint8Array(bytes);
  port.postMessage(copy, [copy.buffer]);
  // The answer comes when there is room for more.
  await once(port, "message");
}

for (;;) {
  const [task] = await once(port, "message");
  port.postMessage(await runTask(task, workerData, send));
}
