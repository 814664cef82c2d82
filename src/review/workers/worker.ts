import { constants, getPriority, platform, setPriority } from "node:os";
import { argv } from "node:process";
import { type ErrorCode, WheelwatchError } from "../../model/errors.js";
import { runTask, type TaskInput, type TaskName, type TaskOutput } from "./tasks.js";

/** Raising the nice value by 2 leaves a thread 39% of a contended core. The lowest priority would starve it, at 1%. */
const PRIORITY_STEPS = 2;

// Only Linux gives a thread a priority of its own.
if (argv.includes("--background") && platform() === "linux") {
  setPriority(Math.min(getPriority() + PRIORITY_STEPS, constants.priority.PRIORITY_LOW));
}

/** An error loses its class and fields between threads, so a `WheelwatchError` is returned as a plain value. */
export type Reply<Name extends TaskName> =
  { readonly output: TaskOutput<Name> } | { readonly code: ErrorCode; readonly message: string };

export async function handle<Name extends TaskName>(task: {
  name: Name;
  input: TaskInput<Name>;
}): Promise<Reply<Name>> {
  try {
    return { output: await runTask(task.name, task.input) };
  } catch (error) {
    if (error instanceof WheelwatchError) return { code: error.code, message: error.message };
    throw error;
  }
}
