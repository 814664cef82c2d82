import { type Finding, finding, type Severity } from "../../../model/finding.js";
import type { RuleId } from "../../../model/rules.js";
import { quote, type Sentence } from "../../../model/text.js";
import { andMore, excerpt, type Group } from "../grouping.js";
import type { EffectKind } from "./apis.js";
import type { Combination } from "./combinations.js";
import type { Effect } from "./invocations.js";
import type { NewImportEffect } from "./new-at-import.js";
import { type ScannedModule, qualifiedName, type CallSite } from "./scope.js";

const EFFECTS: Record<EffectKind, { readonly rule: RuleId; readonly does: string }> = {
  process: { rule: "import-process", does: "starts a process" },
  network: { rule: "import-network", does: "uses the network" },
  exec: { rule: "import-exec", does: "evaluates code" },
  native: { rule: "import-native-library", does: "loads a native library" },
};

export function importFinding(group: Group<NewImportEffect>, severity: Severity): Finding {
  const [{ effect, module, line }] = group;
  const { rule, does } = EFFECTS[effect.effect];
  const isDirect = effect.site.scope.module === module && effect.site.call.line === line;
  const call = callName(effect.api);
  const message = isDirect
    ? `${trigger(module)} ${does} with ${call}${andMore(group)}.`
    : `${trigger(module)} (line ${line}) reaches ${subjectOf(effect.site)}, which ${does} with ${call}${andMore(group)}.`;
  return finding(rule, severity, message, placeOf(effect.site));
}

/** `importer` is the module whose import runs the combination, if there is one. */
export function combinationFinding(group: Group<Combination>, severity: Severity, importer?: ScannedModule): Finding {
  const [combination] = group;
  const when = importer ? ` ${trigger(importer)} runs it.` : "";
  const message = `${subjectOf(combination.site)} ${describe(combination)}${andMore(group)}.${when}`;
  return finding(combination.rule, severity, message, placeOf(combination.site));
}

export function callFinding(group: Group<Effect>): Finding {
  const [{ site, effect, api }] = group;
  const message = `${subjectOf(site)} ${EFFECTS[effect].does} with ${callName(api)} when it is run${andMore(group)}.`;
  return finding("new-call", "info", message, placeOf(site));
}

export const SHELL_DOES = {
  "download-and-run": "downloads and runs something",
  "decode-and-execute": "decodes and executes something",
  "send-secrets": "sends out the environment or credentials",
};

function describe({ rule, sink, origin }: Combination): Sentence {
  const using = callName(sink.api);
  if (!origin) return `${SHELL_DOES[rule]} in a shell command, with ${using}`;
  if (rule === "download-and-run") return `downloads with ${callName(origin.name)}, then runs code with ${using}`;
  if (rule === "decode-and-execute") return `decodes data with ${callName(origin.name)} and runs it with ${using}`;
  if (origin.kind === "environment") return `sends the whole environment out with ${using}`;
  return `reads ${quote(origin.name)} and sends it out with ${using}`;
}

function trigger({ name, member, runsOn }: ScannedModule): Sentence {
  return runsOn === "build" ? `Building with ${quote(member.installPath)}` : `Importing ${quote(name)}`;
}

function subjectOf({ scope }: CallSite): Sentence {
  const { name, member, runsOn } = scope.module;
  const inner = qualifiedName(scope);
  if (runsOn === "import") return quote(inner ? `${name}.${inner}` : name);
  return inner ? `${quote(inner)} of ${quote(member.installPath)}` : quote(member.installPath);
}

function callName(api: string): Sentence {
  return quote(api.replaceAll("()", ""));
}

function placeOf({ call: { line }, scope: { module } }: CallSite) {
  const lines = module.text.split(/\r\n?|\n/, line + 3).slice(line - 1);
  // When the arguments continue on the next lines, the first line alone is poor evidence.
  const isOpen = /[([,]$/.test(lines[0]?.trimEnd() ?? "");
  return { path: module.member.path, line, evidence: excerpt(isOpen ? lines.join(" ") : (lines[0] ?? "")) };
}
