import { execFile } from "node:child_process";
import { codeOf, WheelwatchError } from "../../model/errors.js";
import { limit, limitError } from "../../model/limits.js";
import { quote } from "../../model/text.js";

interface Call {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export type Git = (args: readonly string[], call?: Call) => Promise<Buffer>;

/** Enough for the largest file, and the header that git puts before it. */
const MAX_OUTPUT = 2 * limit("dependencyFileBytes");

export function gitIn(folder: string): Git {
  return (args, { input = "", env } = {}) =>
    new Promise((resolve, reject) => {
      const options = {
        cwd: folder,
        env: { ...process.env, ...env },
        encoding: "buffer",
        maxBuffer: MAX_OUTPUT,
      } as const;
      const child = execFile("git", ["--no-optional-locks", ...args], options, (error, stdout, stderr) =>
        error ? reject(failure(error, args[0] ?? "", stderr.toString())) : resolve(stdout),
      );
      // git may exit before it reads its input. The write error is ignored, since the exit status reports any failure.
      child.stdin?.on("error", () => undefined).end(input);
    });
}

function failure(error: unknown, command: string, stderr: string): WheelwatchError {
  if (codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return limitError("dependencyFileBytes", "it");
  if (codeOf(error) === "ENOENT") {
    return new WheelwatchError("git", "git was not found", { remedy: "Install it and put it on the PATH." });
  }
  const [said = ""] = stderr.replace(/^(fatal|error): /, "").split("\n");
  return new WheelwatchError("git", `git ${command} failed: ${quote(said)}`);
}

/** Splits the NUL-separated output that git prints with `-z`. */
export function splitOnNul(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
