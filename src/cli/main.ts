#!/usr/bin/env node
import { CommanderError } from "commander";
import { explain, WheelwatchError } from "../model/errors.js";
import { warn } from "./output.js";
import { createProgram } from "./program.js";

const NO_REPORT = 2;

function fail(error: unknown): void {
  // Commander ends by throwing, also after it has printed help or the version.
  if (error instanceof CommanderError && /^commander\.(help|helpDisplayed|version)$/.test(error.code)) {
    if (error.exitCode !== 0) process.exitCode = NO_REPORT;
    return;
  }
  const cause = explain(error)
    .replace(/^error: /, "")
    .replaceAll("\n", " ");
  const isExpected = error instanceof WheelwatchError || error instanceof CommanderError;
  warn(isExpected ? cause : `unexpected failure: ${cause}`);
  process.exitCode = NO_REPORT;
}

createProgram().parseAsync().catch(fail);
