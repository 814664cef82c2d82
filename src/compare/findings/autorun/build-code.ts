import { parse as parseToml } from "smol-toml";
import type { Distribution, Member } from "../../../model/distribution.js";
import { type Finding, finding, type NotChecked } from "../../../model/finding.js";
import { quote, quoteSome } from "../../../model/text.js";
import { parseRequirement } from "../../../python/requirement.js";
import { newSigns, type Rule, type Scan } from "../scan.js";
import { textOf } from "../text/reading.js";
import { firstNewStatement } from "./new-statement.js";

/** What installing an sdist runs (PEP 517). */
export const buildCode: Rule = (scan) => {
  if (scan.new.kind !== "sdist") return [];
  if (scan.old?.kind === "sdist") return [...changedScripts(scan), ...changedBuildSystem(scan)];
  const message = scan.old
    ? "Comes as an sdist in place of a wheel, so installing it now runs its build code."
    : "Comes as an sdist, so installing it runs its build code.";
  const [script] = buildScripts(scan.new);
  return [finding("build-code", scan.old ? "medium" : "info", message, script && { path: script.path })];
};

/**
 * An installer's TOML parser may accept what ours rejects, so settings that do not parse are reported as not checked.
 */
export function unreadBuildSettings({ changed }: Scan): NotChecked[] {
  const project = [...changed.keys()].find(isProjectFile);
  if (!project || readToml(project) !== null) return [];
  return [{ what: `the build settings in ${quote(project.path)}`, why: "the file could not be read as TOML" }];
}

/** The scripts that setuptools, Poetry, Hatch and PDM run by default. */
const BUILD_SCRIPT = /^(setup|build|hatch_build|pdm_build)\.py$/;

/**
 * The Python files that a build runs: the default scripts, those named in the settings, and the helpers they import.
 */
export function buildScripts({ kind, members }: Distribution): Member[] {
  if (kind !== "sdist") return [];
  const files = members.filter(({ destination }) => destination === "source");
  const project = files.find(isProjectFile);
  const settings = project ? buildSettings(project).map(({ value }) => value.replace(/^\.\/|\/$/g, "")) : [];
  const named = new Set(settings);
  const scripts = files.filter(({ installPath }) => BUILD_SCRIPT.test(installPath) || named.has(installPath));
  const imported = scripts.flatMap((script) => textOf(script)?.match(/(?<=\b(?:import|from) )\w+/g) ?? []);
  const helpers = new Set([...imported, ...settings.map((value) => value.split(/[.:/]/, 1)[0])]);
  const isHelper = ({ installPath }: Member) => helpers.has(installPath.split(/[./]/, 1)[0]);
  return [...new Set([...scripts, ...files.filter(isHelper)])].filter(({ path }) => path.endsWith(".py"));
}

function changedScripts(scan: Scan): Finding[] {
  return buildScripts(scan.new).flatMap((member) => {
    const old = scan.changed.get(member);
    const place = old === undefined ? null : firstNewStatement(member, old, withoutMetadata);
    if (!place) return [];
    const message = `${old ? "Changes" : "Adds"} ${quote(member.installPath)}, which runs when the sdist is installed.`;
    return [finding("build-code", "medium", message, { path: member.path, ...place })];
  });
}

const LITERAL = String.raw`(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|True|False)`;
const METADATA_NAME =
  "(?:__)?(?:name|version|description|url|download_url|license|keywords|platforms|classifiers|(?:author|maintainer)(?:_email)?|" +
  "python_requires|install_requires|tests_require|extras_require|project_urls|packages|package_data|zip_safe)(?:__)?";
/** Matches a metadata argument or variable, such as `version="1.0"`, whose value has only literals. */
const METADATA = new RegExp(String.raw`\b${METADATA_NAME} ?=(?:${LITERAL}|[\s\d,:[\]{}]){1,5000}`, "gi");

/** Every release changes its version, and most change classifiers or requirements. Those are not code changes. */
function withoutMetadata(statement: string): string {
  return statement.replaceAll(METADATA, "").replaceAll(/\d+/g, "0");
}

function changedBuildSystem(scan: Scan): Finding[] {
  const added = newSigns(scan, (member) => (isProjectFile(member) ? buildSettings(member) : []));
  if (!added[0]) return [];
  const message = `Its build now runs ${quoteSome(added.map(({ value }) => value))}, named in \`pyproject.toml\`.`;
  return [finding("build-code", "medium", message, { path: added[0].member.path })];
}

function isProjectFile({ destination, installPath }: Member): boolean {
  return destination === "source" && installPath === "pyproject.toml";
}

const BUILD_SETTINGS = [
  "build-system.requires",
  "build-system.build-backend",
  "build-system.backend-path",
  "tool.poetry.build",
  "tool.pdm.build.custom-hook",
  "tool.hatch.build.hooks.custom.path",
  "tool.setuptools.cmdclass",
];
/** The build requirements and backend that pip uses by default. */
const DEFAULTS = /^(setuptools|wheel|setuptools\.build_meta(:__legacy__)?)$/;

/** The packages, modules and files that the project's settings bring into its build. */
function buildSettings(project: Member): { key: string; value: string }[] {
  const document = readToml(project);
  return BUILD_SETTINGS.flatMap((path) => {
    const setting = path.split(".").reduce<unknown>((table, key) => new Map(entriesOf(table)).get(key), document);
    const values = [setting, ...entriesOf(setting).map(([, value]) => value)].filter((one) => typeof one === "string");
    return values
      .map((value) => (path.endsWith("requires") ? requiredName(value) : value))
      .flatMap((value) => (DEFAULTS.test(value) ? [] : { key: `${path} ${value}`, value }));
  });
}

/** A new version bound on a build requirement is routine, so only its name or URL is compared. */
function requiredName(text: string): string {
  const requirement = parseRequirement(text);
  return requirement && !requirement.url ? requirement.name : text;
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

function readToml(member: Member): unknown {
  const text = textOf(member);
  try {
    return text === null ? null : parseToml(text);
  } catch {
    return null;
  }
}
