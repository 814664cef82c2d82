import { WheelwatchError } from "../model/errors.js";
import { formatBytes, formatCount } from "../model/text.js";

/** A parsed item takes a hundred times the memory of its text, so a limit on bytes alone does not protect us. */
export const MOST_ITEMS = 2_000_000;
/** For all the files of one side together. */
export const MOST_BYTES_IN_ALL = 512_000_000;
export const MOST_REQUIREMENTS = 500_000;

/** The entries of one package are matched against each other, and against those in other files. */
export const MOST_ENTRIES_OF_A_NAME = 1_000;

export function tooManyItems(subject: string): WheelwatchError {
  return new WheelwatchError("limit", `${subject} past the limit of ${formatCount(MOST_ITEMS)} lines and values`);
}

export function tooManyRequirements(subject: string): WheelwatchError {
  return new WheelwatchError("limit", `${subject} past the limit of ${formatCount(MOST_REQUIREMENTS)} requirements`);
}

export function tooManyBytes(subject: string): WheelwatchError {
  return new WheelwatchError("limit", `${subject} past the limit of ${formatBytes(MOST_BYTES_IN_ALL)} in all`);
}
