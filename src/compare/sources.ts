import { createHash } from "node:crypto";
import type { Distribution, Member } from "../model/distribution.js";
import { limit } from "../model/limits.js";
import { memoize, once } from "../model/memo.js";
import { BoundedCache } from "../model/bounded-cache.js";
import { decodeText } from "../python/encoding.js";
import { Outline } from "../python/syntax/outline.js";
import { unparsed } from "../python/syntax/parser.js";
import type { Block, PythonParser } from "../python/syntax/tree.js";

/** The Python source of the releases in one comparison, decoded and parsed at most once. */
export interface Sources {
  readonly parser: PythonParser;
  /** Null when the member has no content, or is past the `pythonFileBytes` limit. */
  text(member: Member): string | null;
  /** Null when it has no text. */
  outline(member: Member): Outline | null;
  /** Null when the member has no content. */
  parse(member: Member): Block | null;
  /** What a release makes importable, by dotted name. */
  modules(distribution: Distribution): ReadonlyMap<string, ModuleFiles>;
}

/** A namespace package has none of the three files. */
export interface ModuleFiles {
  readonly name: string;
  readonly isPackage: boolean;
  readonly source?: Member;
  readonly stub?: Member;
  /** An extension module, or bytecode outside `__pycache__`. */
  readonly compiled?: Member;
}

interface Syntax {
  readonly outline: Outline;
  block(): Block;
}

/** Parsed modules are cached, since a thread needs them to compare an update and again to search each dependent. */
const recentOf = memoize((_parser: PythonParser) => new BoundedCache<Syntax>(RECENT_CHARACTERS), new WeakMap());
const RECENT_CHARACTERS = 2_000_000;

function recentSyntax(digest: string, content: string, parser: PythonParser): Syntax {
  const known = recentOf(parser).get(digest);
  if (known) return known;
  const outline = new Outline(content);
  const syntax = { outline, block: once(() => parser.parse(content, outline)) };
  recentOf(parser).add(digest, syntax, content.length);
  return syntax;
}

export function createSources(parser: PythonParser): Sources {
  const text = memoize((member: Member) => {
    const bytes = member.size > limit("pythonFileBytes") ? null : member.read();
    return bytes && decodeText(bytes);
  });
  // Keyed by digest, since V8 hashes a long string by its length alone.
  const byDigest = new Map<string, Syntax>();
  const syntaxOf = memoize((member: Member) => {
    const content = text(member);
    if (content === null) return null;
    const digest = createHash("sha256").update(content).digest("base64");
    const syntax = byDigest.get(digest) ?? recentSyntax(digest, content, parser);
    byDigest.set(digest, syntax);
    return syntax;
  });
  return {
    parser,
    text,
    outline: (member) => syntaxOf(member)?.outline ?? null,
    parse: (member) =>
      member.size > limit("pythonFileBytes") ? unparsed("pythonFileBytes") : (syntaxOf(member)?.block() ?? null),
    modules: memoize(modulesOf),
  };
}

const MODULE_FILE = /^([^.]+)\.(py|pyi|pyc|(?:[\w-]+\.)?(?:so|pyd))$/;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u;

function modulesOf(distribution: Distribution): Map<string, ModuleFiles> {
  const modules = new Map<string, ModuleFiles>();
  for (const member of distribution.members) {
    if (member.destination !== "site-packages") continue;
    const folders = member.installPath.split("/");
    const [, stem, extension] = MODULE_FILE.exec(folders.pop() ?? "") ?? [];
    if (!stem || folders.length > limit("nestingDepth") || folders.includes("__pycache__")) continue;
    const isPackage = stem === "__init__";
    const parts = isPackage ? folders : [...folders, stem];
    if (parts.length === 0 || !parts.every((part) => IDENTIFIER.test(part))) continue;

    const name = parts.join(".");
    const role = extension === "py" ? "source" : extension === "pyi" ? "stub" : "compiled";
    modules.set(name, withFile(modules.get(name), { name, isPackage, [role]: member }));
    for (parts.pop(); parts.length > 0 && !modules.has(parts.join(".")); parts.pop()) {
      modules.set(parts.join("."), { name: parts.join("."), isPackage: true });
    }
  }
  return modules;
}

/** A regular package shadows a module of the same name, and a module shadows a folder that has no `__init__` code. */
function withFile(known: ModuleFiles | undefined, added: ModuleFiles): ModuleFiles {
  if (!known || known.isPackage === added.isPackage) return { ...known, ...added };
  const [folder, module] = known.isPackage ? [known, added] : [added, known];
  if (folder.source ?? folder.compiled) return folder;
  // A folder of stubs describes the extension module of the same name.
  return module.compiled && folder.stub ? { ...module, ...folder } : module;
}
