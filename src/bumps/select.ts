import { posix } from "node:path";
import type { ChangedFile } from "../model/repository.js";
import { byText } from "../model/text.js";
import type { DependencyFile, Format } from "./dependency.js";
import { formatOf } from "./formats/formats.js";
import { requirements } from "./formats/requirements.js";
import { twinOf, walkIncludes } from "./includes.js";
import { faulty } from "./parse-file.js";
import { statesVersion } from "./pip/read-lines.js";
import { fileIfListed, type Side, type Sides } from "./sides.js";

export interface FileVersion {
  readonly path: string;
  readonly format: Format;
  readonly content: DependencyFile;
}

/** A dependency file and its own old version. Null for an absent side. */
export interface FilePair {
  readonly old: FileVersion | null;
  readonly next: FileVersion | null;
}

/** Nobody keeps requirements under these names, so a change to them alone costs no request. */
const OTHER_EXTENSIONS = new Set(
  `py pyi pyx pxd pyc ipynb md mdx markdown rst adoc tex html htm css scss less js jsx mjs cjs ts tsx vue svelte map
  json jsonl json5 yml yaml toml xml csv tsv sql proto graphql j2 jinja jinja2 mako po pot mo snap patch diff log
  c h cc cpp cxx hpp cu rs go mod sum java kt scala rb php cs swift m r jl lua pl sh bash zsh ps1 bat cmd tf hcl nix
  cmake mk bzl bazel gradle dockerfile png jpg jpeg gif svg webp ico pdf ttf otf woff woff2 mp3 mp4 wav zip gz tgz
  bz2 xz tar whl jar so dll exe bin npy npz pkl pt onnx h5 parquet sqlite db xlsx docx pem crt`.split(/\s+/),
);
const OTHER_NAMES =
  /^(?:(?:dockerfile|containerfile|makefile|justfile|jenkinsfile|gemfile|readme|licen[cs]e|copying|notice|authors|changelog|changes|codeowners|cmakelists|manifest|cargo|yarn|composer|flake)(?:\.|$)|\.(?:git|env|editorconfig|python-version)|\.\w+ignore$)/;

/** More unknown files than this, or larger ones, are data. They still count when something includes them. */
const MOST_FILES_SAMPLED = 200;
const LARGEST_FILE_SAMPLED = 2_000_000;

/** The changed dependency files: those that are named as such, those that look the part, and those that are included. */
export async function selectFiles(files: readonly ChangedFile[], sides: Sides): Promise<FilePair[]> {
  const changed = files.filter(({ path }) => !sides.head.isIgnored(path)).toSorted((a, b) => byText(a.path, b.path));
  const isNamed = (file: ChangedFile) => pathsOf(file).some((path) => formatOf(path));
  const unnamed = changed.filter((file) => !isNamed(file));
  const suspects = unnamed.filter(({ path }) => mayHoldRequirements(path));
  const [named, { recognised, plausible }] = await Promise.all([
    readPairs(changed.filter(isNamed), sides),
    sample(suspects, sides),
  ]);

  const known = [...named, ...recognised];
  if (!plausible && !(unnamed.length > recognised.length && known.some(hasIncludes))) return known;
  const isRoot = (path: string) => mayInclude(path) || recognisedPaths.has(path);
  const recognisedPaths = new Set(recognised.flatMap(versionsOf).map(({ path }) => path));
  const [base, head] = await Promise.all([walkIncludes(sides.base, isRoot), walkIncludes(sides.head, isRoot)]);
  const included = unnamed.filter(
    ({ path, oldPath = path }) => !recognisedPaths.has(path) && (base.files.has(oldPath) || head.files.has(path)),
  );
  // A link stays the same when the file behind it changes.
  const { entries } = await sides.head.listing();
  const links = [...head.files.keys()].filter(
    (path) => plausible && entries.get(path)?.symlink && !sides.head.isChanged(path),
  );
  const linked = links.map((path): ChangedFile => ({ status: "modified", path }));
  return [...known, ...(await readPairs([...included, ...linked], sides))];
}

export function versionsOf({ old, next }: FilePair): FileVersion[] {
  return [old, next].filter((version) => version !== null);
}

function pathsOf({ path, oldPath }: ChangedFile): string[] {
  return oldPath === undefined ? [path] : [path, oldPath];
}

function mayHoldRequirements(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return !OTHER_EXTENSIONS.has(posix.extname(name).slice(1)) && !OTHER_NAMES.test(name);
}

function mayInclude(path: string): boolean {
  const format = formatOf(path);
  return format !== undefined && format.kind !== "lock";
}

function hasIncludes(pair: FilePair): boolean {
  return versionsOf(pair).some(({ content }) => content.directives?.some(({ kind }) => kind === "include"));
}

/** Looks into files of no known name, which is cheaper than reading every file that might include them. */
async function sample(
  suspects: readonly ChangedFile[],
  sides: Sides,
): Promise<{ recognised: FilePair[]; plausible: boolean }> {
  if (suspects.length === 0) return { recognised: [], plausible: false };
  const { entries } = await sides.head.listing();
  const small = suspects.filter(({ path }) => (entries.get(path)?.size ?? 0) <= LARGEST_FILE_SAMPLED);
  const sampled = await readPairs(small.slice(0, MOST_FILES_SAMPLED), sides);
  const readable = sampled.filter((pair) => versionsOf(pair).some(({ content }) => readsAsRequirements(content)));
  const verdicts = await Promise.all(readable.map((pair) => belongsToPipTools(pair, sides.head)));
  const recognised = readable.filter((_, position) => verdicts[position]);
  return { recognised, plausible: sampled.length < suspects.length || recognised.length < readable.length };
}

function readsAsRequirements({ fault, dependencies, directives = [] }: DependencyFile): boolean {
  return fault === undefined && dependencies.length + directives.length > 0;
}

/** A compiled file says so. An `.in` file, or the `.txt` beside one, must state a version somewhere. */
async function belongsToPipTools(pair: FilePair, head: Side): Promise<boolean> {
  const versions = versionsOf(pair);
  if (versions.some(({ content }) => content.compiled)) return true;
  const path = versions.at(-1)?.path ?? "";
  const twinPath = twinOf(path);
  // `x.txt.in` is a template.
  if (twinPath === null || /\.[a-z]+\.in$/.test(path)) return false;
  const twin = await fileIfListed(head, twinPath, requirements);
  if (twin === null && !path.endsWith(".in")) return false;
  return [twin, ...versions.map(({ content }) => content)].some((content) => content?.dependencies.some(statesVersion));
}

async function readPairs(files: readonly ChangedFile[], { base, head }: Sides): Promise<FilePair[]> {
  const paths = files.map(({ status, path, oldPath = path }) => ({
    old: status === "added" || base.isIgnored(oldPath) ? null : oldPath,
    next: status === "removed" ? null : path,
  }));
  await Promise.all([
    base.preload(paths.flatMap(({ old }) => old ?? [])),
    head.preload(paths.flatMap(({ next }) => next ?? [])),
  ]);
  return Promise.all(
    paths.map(async (path) => {
      const [old, next] = await Promise.all([
        readVersion(base, path.old, path.next),
        readVersion(head, path.next, path.old),
      ]);
      return { old, next };
    }),
  );
}

/** A file that is renamed to or from an unknown name keeps its format. */
async function readVersion(side: Side, path: string | null, otherPath: string | null): Promise<FileVersion | null> {
  if (path === null) return null;
  const format = formatOf(path) ?? formatOf(otherPath ?? path) ?? requirements;
  const content = await side.file(path, format);
  return {
    path,
    format,
    content: content ?? faulty({ kind: "broken", why: "it is a link to no file of the repository" }),
  };
}
