// Runs tasks on worker threads, and puts what they print back in the order of the inputs.
import { Worker } from "node:worker_threads";
import { describeError } from "../terminal.js";
import { removePartial } from "./files.js";
import type { Outcome, Send, Settings, Task } from "./task.js";

/** How much later inputs may print ahead of their turn before their threads wait. */
const MOST_HELD_BYTES = 16 << 20;
// esbuild puts code that is loaded on demand at the top of dist/.
const JOB = new URL("node/job.js", import.meta.url);

/** A task's connection to the terminal. */
export interface Channel {
  send: Send;
  finish(outcome: Outcome): void;
}

class Thread {
  #worker: Worker | undefined;

  constructor(readonly settings: Settings) {}

  /** `send` may keep the bytes. A thread that dies fails its task alone, and the next task starts a new one. */
  run(task: Task, send: Send): Promise<Outcome> {
    this.#worker ??= new Worker(JOB, { workerData: this.settings });
    const worker = this.#worker;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        worker.off("message", receive).off("error", fail);
        resolve(outcome);
      };
      const receive = (message: Uint8Array | Outcome): void => {
        if (message instanceof Uint8Array) send(message).then(() => worker.postMessage(undefined));
        else settle(message);
      };
      const fail = (error: Error): void => {
        this.#worker = undefined;
        removePartial(task.destination?.partial);
        settle({ warnings: [], error: describeError(error) });
      };
      worker.on("message", receive).on("error", fail).postMessage(task);
    });
  }

  stop(): void {
    this.#worker?.terminate();
  }
}

export async function runOnThreads(
  tasks: Task[],
  settings: Settings,
  jobs: number,
  open: (task: Task) => Channel,
): Promise<void> {
  let next = 0;
  let heldBytes = 0;
  let lastTurn: Promise<void> = Promise.resolve();

  const work = async (thread: Thread): Promise<void> => {
    while (next < tasks.length) {
      const task = tasks[next++];
      const channel = open(task);
      // Files need no turns, so their warnings and errors are told at once.
      let printed = task.destination ? Promise.resolve() : lastTurn;
      const outcome = thread.run(task, async (bytes) => {
        heldBytes += bytes.length;
        printed = printed.then(async () => {
          await channel.send(bytes);
          heldBytes -= bytes.length;
        });
        if (heldBytes > MOST_HELD_BYTES) await printed;
      });
      lastTurn = outcome.then((result) => printed.then(() => channel.finish(result)));
      await outcome;
    }
    thread.stop();
  };
  await Promise.all(Array.from({ length: jobs }, () => work(new Thread(settings))));
  await lastTurn;
}
