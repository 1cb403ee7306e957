// Plans a batch, runs it and reports on it.
import { statusOf } from "../inputs.js";
import { counted, report, showProgress, writeOutput } from "../terminal.js";
import { destinationFor, removeLeftovers, removePartial } from "./files.js";
import type { Batch } from "./flags.js";
import { plan } from "./plan.js";
import type { Channel } from "./pool.js";
import type { Settings, Task } from "./task.js";

const PROGRESS_MILLISECONDS = 200;

/** Returns the function that stops it. */
function startProgress(tasks: Task[], progress: Float32Array): () => void {
  const show = (): void => {
    const percent = Math.floor((100 * progress.reduce((sum, part) => sum + part, 0)) / tasks.length);
    const done = progress.filter((part) => part === 1).length;
    const current = tasks[progress.findIndex((part) => part < 1)]?.input ?? "";
    showProgress(`${percent}%  ${tasks.length > 1 ? `${done} of ${tasks.length} done  ` : ""}${current}`);
  };
  // At once too, since loading holds the thread when there is one job.
  if (tasks.length > 0) show();
  const timer = setInterval(show, PROGRESS_MILLISECONDS);
  return () => {
    clearInterval(timer);
    showProgress("");
  };
}

function cleanUpOnSignal(running: Set<Task>): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      showProgress("");
      for (const { destination } of running) removePartial(destination?.partial);
      // With the handler gone this ends the process, and the shell learns why.
      process.kill(process.pid, signal);
    });
  }
}

export async function runBatch(batch: Batch, settings: Settings): Promise<void> {
  const assignments = plan(batch).filter(
    ({ output }) => !(batch.skipExisting && output !== undefined && statusOf(output)?.isFile()),
  );
  const progress = new Float32Array(new SharedArrayBuffer(4 * assignments.length));
  const tasks = assignments.map(({ input, output }, i): Task => {
    const destination = output === undefined ? undefined : destinationFor(output);
    return { input, destination, progress: progress.subarray(i, i + 1) };
  });
  const destinations = tasks.flatMap(({ destination }) => destination ?? []);
  removeLeftovers(destinations);

  const running = new Set<Task>();
  let failures = 0;
  let headerPrinted = false;
  const open = (task: Task): Channel => {
    running.add(task);
    let atHeader = batch.format === "csv";
    return {
      async send(bytes) {
        const repeatsHeader = atHeader && headerPrinted;
        [atHeader, headerPrinted] = [false, true];
        if (!repeatsHeader) await writeOutput(bytes);
      },
      finish({ warnings, error }) {
        running.delete(task);
        task.progress[0] = 1;
        for (const warning of warnings) report("warning", `${task.input}: ${warning}`);
        if (error === undefined) return;
        failures++;
        report("error", `${task.input}: ${error}`);
      },
    };
  };

  if (destinations.some(({ partial }) => partial)) cleanUpOnSignal(running);
  const stopProgress = process.stderr.isTTY && !batch.toTerminal ? startProgress(tasks, progress) : undefined;
  try {
    const jobs = Math.min(batch.jobs, tasks.length);
    if (jobs > 1) await (await import("./pool.js")).runOnThreads(tasks, settings, jobs, open);
    else {
      const { runTask } = await import("./task.js");
      for (const task of tasks) {
        const { send, finish } = open(task);
        finish(await runTask(task, settings, send));
      }
    }
  } finally {
    stopProgress?.();
  }
  if (failures > 0 && tasks.length > 1) report("error", `${failures} of ${counted(tasks.length, "input")} failed`);
}
