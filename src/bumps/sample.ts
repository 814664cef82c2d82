import { posix } from "node:path";
import type { ChangedFile } from "../model/repository.js";
import type { DependencyFile } from "./dependency.js";
import { type FilePair, readPairs, versionsOf } from "./file-pair.js";
import { requirements } from "./formats/requirements.js";
import { twinOf } from "./includes.js";
import { isMalformed, statesVersion } from "./pip/read-lines.js";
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

/** More unknown files than this, or larger ones, are data. They still count when something includes them. */
const MOST_FILES_SAMPLED = 200;
const LARGEST_FILE_SAMPLED = 2_000_000;

interface Sample {
  /** Those that pip-tools or uv plainly reads or writes. */
  readonly recognised: readonly FilePair[];
  /** Some other file may hold requirements, and counts if something includes it. */
  readonly plausible: boolean;
}

/** Looks into files of no known name, which is cheaper than reading every file that might include them. */
export async function sample(unnamed: readonly ChangedFile[], sides: Sides): Promise<Sample> {
  const suspects = unnamed.filter(({ path }) => mayHoldRequirements(path));
  if (suspects.length === 0) return { recognised: [], plausible: false };
  const { entries } = await sides.head.listing();
  const small = suspects.filter(({ path }) => (entries.get(path)?.size ?? 0) <= LARGEST_FILE_SAMPLED);
  const sampled = await readPairs(small.slice(0, MOST_FILES_SAMPLED), sides);
  const readable = sampled.filter((pair) => versionsOf(pair).some(({ content }) => readsAsRequirements(content)));
  const verdicts = await Promise.all(readable.map((pair) => belongsToPipTools(pair, sides.head)));
  const recognised = readable.filter((_, position) => verdicts[position]);
  return { recognised, plausible: sampled.length < suspects.length || recognised.length < readable.length };
}

function mayHoldRequirements(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return !OTHER_EXTENSIONS.has(posix.extname(name).slice(1)) && !OTHER_NAMES.test(name);
}

function readsAsRequirements({ fault, dependencies, directives = [] }: DependencyFile): boolean {
  const malformed = dependencies.filter(isMalformed).length;
  const sound = dependencies.length - malformed + directives.length;
  return fault === undefined && sound > 0 && malformed <= dependencies.filter(statesVersion).length;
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
