import { posix } from "node:path";
import type { ChangedFile } from "../model/repository.js";
import type { DependencyFile } from "./dependency.js";
import { linesOf } from "./documents/lines.js";
import { type FilePair, type FileVersion, readPairs, versionsOf } from "./file-pair.js";
import { inlineScript, SCRIPT_HEADER } from "./formats/inline-script.js";
import { requirements } from "./formats/requirements.js";
import { counterpartOf } from "./includes.js";
import { textOf } from "./parse-file.js";
import { isMalformed, readPipLines, statesVersion } from "./pip/read-lines.js";
import { fileIfListed, type Side, type Sides } from "./sides.js";

/** Hardly anyone keeps requirements under these names, so such a file is read only when something includes it. */
const OTHER_EXTENSIONS = new Set(
  `py pyi pyx pxd pyc ipynb md mdx markdown rst adoc tex html htm css scss less js jsx mjs cjs ts tsx vue svelte map
  json jsonl json5 yml yaml toml xml csv tsv sql proto graphql j2 jinja jinja2 mako po pot mo snap patch diff log
  c h cc cpp cxx hpp cu rs go mod sum java kt scala rb php cs swift m r jl lua pl sh bash zsh ps1 bat cmd tf hcl nix
  cmake mk bzl bazel gradle dockerfile png jpg jpeg gif svg webp ico pdf ttf otf woff woff2 mp3 mp4 wav zip gz tgz
  bz2 xz tar whl jar so dll exe bin npy npz pkl pt onnx h5 parquet sqlite db xlsx docx pem crt`.split(/\s+/),
);
const OTHER_NAMES =
  /^(?:(?:dockerfile|containerfile|makefile|justfile|jenkinsfile|gemfile|readme|licen[cs]e|copying|notice|authors|changelog|changes|codeowners|cmakelists|manifest|cargo|yarn|composer|flake)(?:\.|$)|\.(?:git|env|editorconfig|python-version)|\.\w+ignore$)/;

/**
 * Past this many unknown files, only the start of each is parsed. A file above the size limit is assumed to be data.
 */
const MAX_FILES_SAMPLED = 200;
const LARGEST_FILE_SAMPLED = 2_000_000;
/** How many characters are parsed when only the start of a file is. */
const PREVIEW_LENGTH = 4096;

interface SniffResult {
  /**
   * Scripts with a PEP 723 header, lists of pins, and files that are clearly the input or output of pip-tools or uv.
   */
  readonly recognised: readonly FilePair[];
  /** Whether another changed file may hold requirements. Such a file counts only if something includes it. */
  readonly plausible: boolean;
}

/**
 * Inspects the content of files with unknown names, which is cheaper than reading every file that might include them.
 */
export async function sniff(unnamed: readonly ChangedFile[], sides: Sides): Promise<SniffResult> {
  if (unnamed.length === 0) return { recognised: [], plausible: false };
  const { entries } = await sides.head.listing();
  const isSmall = ({ path }: ChangedFile) => (entries.get(path)?.size ?? 0) <= LARGEST_FILE_SAMPLED;
  const candidates = unnamed.filter(({ path }) => mayHoldRequirements(path));
  const first = new Set(candidates.filter(isSmall).slice(0, MAX_FILES_SAMPLED));
  const others = unnamed.filter((file) => mayBeScript(file.path) || (isSmall(file) && !first.has(file)));
  const { scripts, lists } = await classifyFiles(others, sides.head);

  const later = lists.filter((file) => mayHoldRequirements(file.path) && !first.has(file));
  const sampled = await readPairs([...first, ...later], sides);
  // A broken symbolic link is not a dependency file, but a file that could not be fetched may be one.
  const isUnfetched = ({ path, content }: FileVersion) =>
    content.fault?.kind === "missing" && /\.(?:txt|in|py)$/.test(path) && !entries.get(path)?.symlink;
  const unfetched = sampled.filter((pair) => versionsOf(pair).some(isUnfetched));
  const readable = sampled.filter((pair) => versionsOf(pair).some(({ content }) => readsAsRequirements(content)));
  const verdicts = await Promise.all(readable.map((pair) => isRequirementsFile(pair, sides.head)));
  const recognised = readable.filter((_, position) => verdicts[position]);
  const isPlausible = (pair: FilePair) =>
    !recognised.includes(pair) &&
    versionsOf(pair).some(({ content }) => readsAsRequirements(content) || content.dependencies.some(statesVersion));
  const hasHeader = (file: FileVersion) => isUnfetched(file) || !isEmpty(file.content);
  const withHeader = (await readPairs(scripts, sides, inlineScript)).filter((pair) => versionsOf(pair).some(hasHeader));
  return {
    recognised: [...new Set([...recognised, ...unfetched, ...withHeader])],
    plausible: sampled.some(isPlausible) || later.length < lists.length || !candidates.every(isSmall),
  };
}

/** Classifies files by their patch, or else by their new content. Removed files are skipped, since they add nothing. */
async function classifyFiles(
  files: readonly ChangedFile[],
  head: Side,
): Promise<Record<"scripts" | "lists", ChangedFile[]>> {
  const [scripts, lists] = [new Set<ChangedFile>(), new Set<ChangedFile>()];
  const present = files.filter(({ status }) => status !== "removed");
  const classify = (file: ChangedFile, text: string, header: RegExp) => {
    if (mayBeScript(file.path) && header.test(text)) scripts.add(file);
    if (looksLikeRequirements(text)) lists.add(file);
  };
  const unseen = new Map<string, ChangedFile>();
  for (const file of present) {
    // A hunk may show only the middle of a script header, so any unindented comment is a reason to read the whole file.
    if (file.patch !== undefined) classify(file, file.patch.replaceAll(/^(?:[@\\].*|.)/gm, ""), /^#/m);
    else unseen.set(file.path, file);
  }
  for await (const { path, bytes } of unseen.size > 0 ? head.snapshot.readMany([...unseen.keys()]) : []) {
    const file = unseen.get(path);
    if (file && unseen.delete(path)) classify(file, textOf(bytes), SCRIPT_HEADER);
  }
  // A file that the bulk read did not return is read on its own, to get an error that says why.
  for (const file of unseen.values()) (mayBeScript(file.path) ? scripts : lists).add(file);
  return { scripts: present.filter((file) => scripts.has(file)), lists: present.filter((file) => lists.has(file)) };
}

function looksLikeRequirements(text: string): boolean {
  // Long comments and hashes are dropped first, or they could use up all the characters that are parsed.
  const code = text.slice(0, LARGEST_FILE_SAMPLED).replaceAll(/^[ \t]*(?:#.*)?\n/gm, "");
  if (/^[ \t]*--hash[= ]/m.test(code)) return true;
  const preview = code.length > PREVIEW_LENGTH ? code.slice(0, code.lastIndexOf("\n", PREVIEW_LENGTH) + 1) : code;
  return readsAsRequirements(readPipLines(linesOf(preview)));
}

function isEmpty({ dependencies, fault }: DependencyFile): boolean {
  return dependencies.length === 0 && (fault === undefined || fault.kind === "missing");
}

function mayBeScript(path: string): boolean {
  const extension = posix.extname(path);
  return extension === ".py" || extension === ".pyw" || (extension === "" && mayHoldRequirements(path));
}

function mayHoldRequirements(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return !OTHER_EXTENSIONS.has(posix.extname(name).slice(1)) && !OTHER_NAMES.test(name);
}

function readsAsRequirements({ fault, dependencies, directives = [] }: DependencyFile): boolean {
  const malformed = dependencies.filter(isMalformed).length;
  const valid = dependencies.length - malformed + directives.length;
  return fault === undefined && valid > 0 && malformed <= dependencies.filter(statesVersion).length;
}

/** Accepts a file with a compiler's header, or a `.txt` or `.in` file if it or its counterpart states a version. */
async function isRequirementsFile(pair: FilePair, head: Side): Promise<boolean> {
  const versions = versionsOf(pair);
  if (versions.some(({ content }) => content.compiled)) return true;
  const path = versions.at(-1)?.path ?? "";
  const counterpart = counterpartOf(path);
  // `x.txt.in` is a template.
  if (counterpart === null || /\.[a-z]+\.in$/.test(path)) return false;
  if (versions.some(({ content }) => content.dependencies.some(statesVersion))) return true;
  return (await fileIfListed(head, counterpart, requirements))?.dependencies.some(statesVersion) ?? false;
}
