import type { Format } from "../dependency.js";
import { condaEnvironment } from "./conda-environment.js";
import { pdmLock } from "./pdm-lock.js";
import { pipfile, pipfileLock } from "./pipenv.js";
import { pixiLock } from "./pixi-lock.js";
import { poetryLock } from "./poetry-lock.js";
import { pylock } from "./pylock.js";
import { pyproject } from "./pyproject.js";
import { requirements } from "./requirements.js";
import { setupCfg } from "./setup-cfg.js";
import { uvLock } from "./uv-lock.js";

/** The first match wins. Requirements files come last, since a folder's name is enough to make one. */
const FORMATS = [
  uvLock,
  poetryLock,
  pdmLock,
  pylock,
  pipfileLock,
  pixiLock,
  pyproject,
  pipfile,
  setupCfg,
  condaEnvironment,
  requirements,
];

/** The format that a path's name promises. */
export function formatOf(path: string): Format | undefined {
  return FORMATS.find((format) => format.matches(path));
}
