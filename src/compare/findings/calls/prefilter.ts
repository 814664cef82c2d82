// Text searches that rule out code which cannot make a risky call, so that it need not be parsed.
import { memoize } from "../../../model/memo.js";
import { CREDENTIAL_PATH } from "./apis.js";
import type { ScannedModule } from "./scope.js";
import type { Part } from "./parts.js";

export type TextTest = (text: string) => boolean;

/** Matches some part of every unaliased call to an API in apis.ts, and the usual names of helpers that wrap one. */
const RISKY_API = new RegExp(
  [
    String.raw`\b(?:subprocess|pty|pexpect|ctypes|cffi|runpy|marshal|binascii|codecs|socket|aiohttp|httpx|httplib2?)\.`,
    String.raw`\b(?:urllib[23]|ftplib|smtplib|telnetlib|pycurl|wget|websockets?|requests|multiprocessing)\.[a-zA-Z]`,
    String.raw`\b(?:import|from) (?:subprocess|pty|ctypes|socket|urllib\.request|requests|httpx|base64|zlib|marshal)\b`,
    String.raw`\bfrom os import|\b(?:exec|eval|execfile|exec_|__import__|system|[pP]open|startfile|fromhex|decrypt) ?\(`,
    String.raw`\b(?:exec|spawn)[lv]p?e?\(|posix_spawn|create_subprocess|open_connection|HTTPS?Connection|build_opener`,
    String.raw`urlopen|urlretrieve|download\w{0,30}\(|\.(?:post|sendall)\(|\d\ddecode|decompress|environb?\b(?!\.get\(|\[)`,
    String.raw`getattr\((?:os|subprocess|ctypes|builtins)\b|import_module\(["']|__builtins__|\bos\.(?:system|popen|fork)`,
    String.raw`\.(?:ssh|aws|netrc|pypirc|npmrc|kube|env|git-credentials)["'/]|= ?(?:exec|eval)\b`,
  ].join("|"),
);

const API_MODULES = String.raw`(?:subprocess|pty|pexpect|ctypes|_?socket|urllib(?:\.request|[23])|http\.client|requests|httpx|aiohttp|base64|binascii|zlib|marshal|builtins)`;
const API_NAMES = String.raw`(?:system|popen|(?:exec|spawn)[lv]p?e?|environb?|request|client|exec|eval|urlopen|urlretrieve)`;
const FROM_API = new RegExp(String.raw`^from ${API_MODULES}\b`);
const IS_API = new RegExp(String.raw`^(?:${API_MODULES}|${API_NAMES})$`);
const MENTIONS_API = new RegExp(
  String.raw`\b(?:${API_MODULES}|exec|eval)\b|\bos\.(?!environ\.get|environ\[)${API_NAMES}\b`,
);

export function mentionsRiskyApi(text: string): boolean {
  // Python reads `ｅｘｅｃ` as `exec`.
  return RISKY_API.test(text) || (/[\uff00-\uffef\ud835]/.test(text) && RISKY_API.test(text.normalize("NFKC")));
}

/** Whether a module mentions a risky API anywhere, or imports `os` under another name. */
export const mayUseRiskyApi = memoize(
  ({ text }: ScannedModule) => mentionsRiskyApi(text) || /\bimport os as\b/.test(text),
  new WeakMap(),
);

/** A test for whether code in a module mentions a risky API, directly or by one of the module's aliases. */
export function riskyApiFilter(parts: readonly Part[], imported: readonly string[]): TextTest {
  const aliases = aliasesOf(parts, imported);
  if (aliases.has("*")) return () => true;
  const usesAlias = mentions(aliases);
  return (text) => mentionsRiskyApi(text) || usesAlias(text);
}

/** A module's aliases of risky APIs. `imported` are the aliases that it imports from the release's other modules. */
export function aliasesOf(parts: readonly Part[], imported: readonly string[] = []): Set<string> {
  const aliases = new Set(imported);
  for (const { kind, text } of parts) {
    // A function can bind a module-level name with `global`.
    const lines = kind === "line" ? [text] : /\bglobal /.test(text) ? text.split("\n").map((line) => line.trim()) : [];
    for (const line of lines) for (const name of aliasesIn(line, aliases)) aliases.add(name);
  }
  return aliases;
}

const LONGEST_ALIAS_LINE = 2_000;

function aliasesIn(line: string, known: ReadonlySet<string>): string[] {
  const text = line.slice(0, LONGEST_ALIAS_LINE);
  const [start, target] = /^(?:from [\w.]+ )?import\b|^(\w+) ?(?::[^=]{1,80})?=/.exec(text) ?? [];
  if (!start) return [];
  const rest = text.slice(start.length);
  if (target) {
    const words = rest.match(/[\w./~-]+/g) ?? [];
    const isRisky = (word: string) => known.has(word.split(".", 1)[0] ?? "") || CREDENTIAL_PATH.test(word);
    return MENTIONS_API.test(rest) || mentionsRiskyApi(rest) || words.some(isRisky) ? [target] : [];
  }
  return [...rest.matchAll(/([\w.]+|\*)(?:\s+as\s+(\w+))?/g)].flatMap(([, name = "", alias]) => {
    if (start === "import") return alias && (name === "os" || IS_API.test(name)) ? alias : [];
    // Most of what is imported from a network client is its exceptions and types.
    const isType = /^[A-Z]/.test(name) && !/(Popen|DLL|Session|Client|Manager|Connection)$/.test(name);
    const isApi = FROM_API.test(start) || (name === "*" && start === "from os import");
    return IS_API.test(name) || (isApi && !isType) ? (alias ?? name) : [];
  });
}

/** Past this many names, one pattern for them all is slower than looking each word up. */
const MAX_ALTERNATIVES = 32;

/** A test for any of these names as a whole word. */
export function mentions(names: ReadonlySet<string>): TextTest {
  const words = [...names].filter((name) => /^\w+$/.test(name));
  if (words.length === 0) return () => false;
  if (words.length > MAX_ALTERNATIVES) return (text) => (text.match(/\w+/g) ?? []).some((word) => names.has(word));
  const pattern = new RegExp(String.raw`\b(?:${words.join("|")})\b`);
  return (text) => pattern.test(text);
}

/** Harmless names that most modules call at top level. If a release defines one itself, it is still followed. */
const HARMLESS_CALL =
  /^(?:property|setter|staticmethod|classmethod|overload|abstractmethod|dataclass|contextmanager|getLogger|TypeVar|frozenset|set|dict|list|tuple|object|import|in|not|and|or|if|else)$/;

/** Whether a line outside any function may call something that is not known to be harmless. */
export function mayCall(text: string): boolean {
  if (/^(from|import) [^;]*$/.test(text)) return false;
  const decorator = /^@[\w.]*?(\w*)$/.exec(text.slice(0, 200).trim())?.[1];
  if (decorator !== undefined) return !HARMLESS_CALL.test(decorator);
  if (text.startsWith("@") || text.includes("metaclass") || text.includes("dll[")) return true;
  for (let at = text.indexOf("(", 1); at !== -1; at = text.indexOf("(", at + 1)) {
    const before = text.slice(Math.max(0, at - 24), at).trimEnd();
    if (/[\w)\]\\\x80-\uffff]$/.test(before) && !HARMLESS_CALL.test(before.split(/\W/).at(-1) ?? "")) return true;
  }
  return false;
}
