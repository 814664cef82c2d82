// The lines that run whenever a package's command starts, or its plugin is called. A repository can run into these
// without any call of its own.
import { resolve } from "../../compare/definitions.js";
import type { Release } from "../../compare/release.js";
import { MAYBE } from "../../python/semantic/conditions.js";
import type { Frame, Place } from "../../python/semantic/frame.js";
import type { Model } from "../../python/semantic/model.js";
import { expressionsIn } from "../../python/semantic/scope.js";
import { qualifiedName, type Values } from "../../python/semantic/values.js";
import type { Expression } from "../../python/syntax/tree.js";
import { descendants, isDefinition } from "../../python/syntax/walk.js";
import { PYTEST } from "../frameworks.js";
import { metadataText } from "../../compare/content.js";
import { type EntryPoint, parseEntryPoints } from "../../python/entry-points.js";

/** Whether a line runs at start-up. `within` is the qualified name of the line's function. */
export type RunsAtStart = (within: string, line: number) => boolean;

const COMMANDS = new Set(["console_scripts", "gui_scripts"]);
const MAX_BODIES = 500;

/** Conditional code is left out, since a command has many options that the repository may never use. */
export function runsAtStart(releases: readonly Release[], model: Model): RunsAtStart {
  const bodies = new Map<string, Frame>();
  /** A line is sure to run only if every statement and expression on it is. */
  const lines = new Map<Frame, Map<number, boolean>>();
  const isSure = (place: Place) => model.conditions.at(place) > MAYBE;

  function note({ frame }: Place, line: number, runs: boolean): void {
    const known = lines.get(frame.withoutLocals);
    known?.set(line, runs && (known.get(line) ?? true));
  }

  function call([callee, ...others]: Values): void {
    const target = callee && others.length === 0 ? model.signatures.of(callee)?.target : undefined;
    if (target?.kind === "function" && bodies.size < MAX_BODIES)
      bodies.set(qualifiedName(target), model.bodyOf(target));
  }

  function visit(expression: Expression, place: Place): void {
    const runs = expression.kind !== "lambda" && isSure(place);
    for (const { line } of runs ? [expression] : descendants(expression)) note(place, line, runs);
    if (!runs) return;
    for (const [child, inner] of model.expressions.children(expression, place)) visit(child, inner);
    if (expression.kind === "call") call(model.evaluate(expression.callee, place));
  }

  for (const name of releases.flatMap((release) => entryFunctions(release, model))) call(resolve(name, model));
  for (const frame of bodies.values()) {
    lines.set(frame, new Map());
    // A `try` runs nothing itself, and the steps on its line are those of its handlers.
    for (const step of frame.scope.steps.filter(({ statement }) => statement.kind !== "try")) {
      const [{ statement }, place] = [step, { frame, at: step.at }];
      const parts = statement.kind === "from" ? [statement, ...statement.names] : [statement];
      for (const { line } of parts) note(place, line, !isDefinition(statement) && isSure(place));
      for (const expression of expressionsIn(step)) visit(expression, place);
    }
  }
  return (within, line) => {
    const frame = bodies.get(within);
    return (frame && lines.get(frame)?.get(line)) ?? false;
  };
}

function entryFunctions(release: Release, model: Model): string[] {
  return requiredEntryPoints(release).flatMap(({ group, target }) => {
    if (COMMANDS.has(group)) return target.replace(":", ".");
    const plugin = group === PYTEST.pluginGroup ? model.environment.module(target) : null;
    const names = plugin ? [...model.topLevel(plugin).scope.bindings.keys()] : [];
    return names
      .filter((name) => name.startsWith(PYTEST.hookPrefix) && !PYTEST.rareHooks.test(name))
      .map((name) => `${target}.${name}`);
  });
}

/** A release's commands and plugins. One that names an extra is optional, and is left out. */
export function requiredEntryPoints({ distribution }: Release): EntryPoint[] {
  const all = parseEntryPoints(metadataText(distribution, "entry_points.txt") ?? "");
  return all.filter(({ target }) => !target.includes("["));
}
