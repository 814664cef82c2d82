import type { Format } from "../dependency.js";
import { condaEnvironment } from "./conda-environment.js";
import { hatchToml } from "./hatch.js";
import { homeAssistantManifest } from "./home-assistant.js";
import { pdmLock } from "./pdm-lock.js";
import { pipfile, pipfileLock } from "./pipenv.js";
import { pixiLock } from "./pixi-lock.js";
import { pixiToml } from "./pixi-toml.js";
import { poetryLock } from "./poetry-lock.js";
import { preCommitConfig } from "./pre-commit.js";
import { pylock } from "./pylock.js";
import { pyproject } from "./pyproject.js";
import { requirements } from "./requirements.js";
import { setupCfg } from "./setup-cfg.js";
import { setupPy } from "./setup-py.js";
import { toxIni, toxToml } from "./tox.js";
import { uvLock } from "./uv-lock.js";
import { uvToml } from "./uv-toml.js";

/** The first match wins. Requirements files come last, since they can match by their folder's name alone. */
const FORMATS = [
  uvLock,
  poetryLock,
  pdmLock,
  pylock,
  pipfileLock,
  pixiLock,
  pyproject,
  pipfile,
  pixiToml,
  uvToml,
  hatchToml,
  setupCfg,
  setupPy,
  toxIni,
  toxToml,
  preCommitConfig,
  homeAssistantManifest,
  condaEnvironment,
  requirements,
];

/** The format of a file, judged by its path. */
export function formatOf(path: string): Format | undefined {
  return FORMATS.find((format) => format.matches(path));
}
