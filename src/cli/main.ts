#!/usr/bin/env node
import { CommanderError } from "commander";
import { explain, WheelwatchError } from "../model/errors.js";
import { visible } from "../report/visible.js";
import { createProgram } from "./program.js";

const NO_REPORT = 2;

function fail(error: unknown): void {
  const isExpected = error instanceof WheelwatchError || error instanceof CommanderError;
  const cause = explain(error)
    .replace(/^error: /, "")
    .replaceAll("\n", " ");
  process.stderr.write(`wheelwatch: ${isExpected ? "" : "unexpected failure: "}${visible(cause)}\n`);
  process.exitCode = NO_REPORT;
}

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander ends by throwing, also after it has printed help or the version.
  const hasSpoken = error instanceof CommanderError && /^commander\.(help|helpDisplayed|version)$/.test(error.code);
  if (!hasSpoken) fail(error);
  else if (error.exitCode !== 0) process.exitCode = NO_REPORT;
}
