import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";

const NAME = /^[a-z\d]([\w.-]*[a-z\d])?$/i;

/** Stands for the newest release wherever a command takes a version. */
export const LATEST = "latest";

export function checkedName(text: string, remedy: string): string {
  if (NAME.test(text)) return text;
  throw new WheelwatchError("usage", `${quote(text)} is no package name`, { remedy });
}
