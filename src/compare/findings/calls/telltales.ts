// Looks at text alone, to spare the parser the functions that cannot hold a sign.
import { descendants } from "../../../python/syntax/walk.js";
import { CREDENTIAL_PATH } from "./apis.js";
import type { Binding, Scope } from "./scope.js";

/** A word of every call in apis.ts that is made without an alias, and of the helpers that usually wrap one. */
const TELLTALE = new RegExp(
  [
    String.raw`\b(?:subprocess|pty|pexpect|ctypes|cffi|runpy|marshal|binascii|codecs|socket|aiohttp|httpx|httplib2?)\.`,
    String.raw`\b(?:urllib[23]|ftplib|smtplib|telnetlib|pycurl|wget|websockets?|requests)\.[a-zA-Z]`,
    String.raw`\b(?:import|from) (?:subprocess|pty|ctypes|socket|urllib\.request|requests|httpx|base64|zlib|marshal)\b`,
    String.raw`\bfrom os import|\b(?:exec|eval|execfile|exec_|__import__|system|[pP]open|startfile|fromhex|decrypt) ?\(`,
    String.raw`\b(?:exec|spawn)[lv]p?e?\(|posix_spawn|create_subprocess|open_connection|HTTPS?Connection|build_opener`,
    String.raw`urlopen|urlretrieve|download\w{0,30}\(|\.(?:post|sendall)\(|\d\ddecode|decompress|environb?\b(?!\.get\(|\[)`,
    String.raw`getattr\((?:os|subprocess|ctypes|builtins|__builtins__)\b|import_module\(["']|__builtins__`,
    String.raw`\.(?:ssh|aws|netrc|pypirc|npmrc|kube)\b`,
  ].join("|"),
);

const API_MODULE =
  /^(subprocess|pty|pexpect|ctypes|_?socket|urllib(\.request|[23])|http\.client|requests|httpx|aiohttp|base64|binascii|zlib|marshal|builtins)\b/;
const API_NAME = /^(system|popen|(exec|spawn)[lv]p?e?|environb?|request|client|exec|eval|urlopen|urlretrieve)$/;

export function hasTelltale(text: string): boolean {
  return TELLTALE.test(text) || (/[\uff00-\uffef\ud835]/.test(text) && TELLTALE.test(text.normalize("NFKC")));
}

/** Whether a module's text may hold a sign, by the words of its calls or of the imports that give them other names. */
export function mayHoldSigns(text: string): boolean {
  return hasTelltale(text) || /\b(subprocess|socket|requests|httpx|ctypes|exec|eval|system|popen)\b/.test(text);
}

/** A test for the bodies in a module, which also knows the other names that its top level gives to telltales. */
export function telltalesOf(topLevel: Scope): (text: string) => boolean {
  if (topLevel.starImports.some((module) => module === "os" || API_MODULE.test(module))) return () => true;
  const aliases = new Set<string>();
  for (const [name, bindings] of topLevel.bindings) {
    if (bindings.some((binding) => isAlias(name, binding, aliases))) aliases.add(name);
  }
  return (text) => hasTelltale(text) || usesAny(text, aliases);
}

export function usesAny(text: string, names: ReadonlySet<string>): boolean {
  return names.size > 0 && (text.match(/[A-Za-z_]\w*/g) ?? []).some((word) => names.has(word));
}

function isAlias(name: string, binding: Binding, aliases: ReadonlySet<string>): boolean {
  if (binding.kind === "import") {
    if (binding.name === null) return API_MODULE.test(binding.module) && !binding.module.startsWith(name);
    // Most of what is imported from a network client is its exceptions and types.
    const isType = /^[A-Z]/.test(binding.name) && !/(Popen|DLL|Session|Client|Manager|Connection)$/.test(binding.name);
    return API_NAME.test(binding.name) || (API_MODULE.test(binding.module) && !isType);
  }
  if (binding.kind !== "value" || binding.value.kind === "dict" || binding.value.kind === "sequence") return false;
  return descendants(binding.value).some((part) => {
    if (part.kind === "string") return CREDENTIAL_PATH.test(part.value) || API_MODULE.test(part.value);
    if (part.kind === "attribute") return API_NAME.test(part.name) && part.name !== "environ";
    return part.kind === "name" && (aliases.has(part.name) || API_MODULE.test(part.name) || API_NAME.test(part.name));
  });
}

/** Tells whether a body is absent from an older text, by its pairs of neighbouring lines. */
export function changedSince(oldText: string): (text: string) => boolean {
  let known: Set<string> | undefined;
  return (text) => {
    known ??= new Set([...linePairs(oldText), ...linesOf(oldText)]);
    const pairs = linePairs(text);
    const isKnown = (piece: string) => known?.has(piece);
    return !(pairs.length > 0 ? pairs : linesOf(text)).every(isKnown);
  };
}

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

function linePairs(text: string): string[] {
  return linesOf(text).flatMap((line, index, lines) => (index > 0 ? `${lines[index - 1]}\n${line}` : []));
}
