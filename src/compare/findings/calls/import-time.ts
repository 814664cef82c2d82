import { type Definition, isClass, type ScannedModule, nameOf, type Scope, type CallSite, valuesOf } from "./scope.js";
import type { Program } from "./program.js";
import { memoize } from "../../../model/memo.js";
import { dottedName } from "../../../python/syntax/walk.js";
import {
  argumentsFor,
  type Effect,
  effectAmong,
  type Invocation,
  invocationsAt,
  invoke,
  type OwnCall,
} from "./invocations.js";
import { literal } from "./literals.js";
import { mentionsRiskyApi } from "./prefilter.js";

/** An effect, and the call at a module's top level that leads to it. */
export interface Reached {
  readonly effect: Effect;
  readonly entry: CallSite;
}

/** The direct effect of one call, and the functions that it runs. */
interface Step {
  readonly effect: Effect | null;
  readonly callees: readonly Definition[];
}

/** The step limit for one release. It bounds the cost when many top-level calls enter one large call graph. */
const MAX_STEPS = 500_000;
/** The cost in steps of each effect that is reached, since its arguments are turned into text and compared. */
const COST_OF_EFFECT = 5;

/** Finds the effects of running a module's top level, following calls into the release's own functions and classes. */
export class ImportTime {
  readonly #program: Program;
  #stepsLeft = MAX_STEPS;

  constructor(program: Program) {
    this.#program = program;
  }

  get isExhausted(): boolean {
    return this.#stepsLeft <= 0;
  }

  readonly effectsOf = memoize((module: ScannedModule) => this.effectsOn(module, () => true));

  /**
   * The effects that start from the selected lines. A class's body is searched only if its `class` line is selected.
   */
  effectsOn(module: ScannedModule, includes: (line: number) => boolean): Reached[] {
    if (module.runsOn === "command") return [];
    const sites = this.#scopesAtImport(module, includes).flatMap((scope) => scope.sites);
    return sites.flatMap((entry) => {
      const step = (includes(entry.call.line) || module.runsOn === "build") && !this.isExhausted && this.#step(entry);
      if (!step) return [];
      const effects = new Set(step.effect ? [step.effect] : step.callees.flatMap(this.#reachableEffects));
      this.#stepsLeft -= effects.size * COST_OF_EFFECT;
      return [...effects].map((effect) => ({ effect, entry }));
    });
  }

  /**
   * A class body runs with the code around it. A build also calls the `run` methods of its script's command classes.
   */
  #scopesAtImport(module: ScannedModule, includes: (line: number) => boolean): Scope[] {
    const program = this.#program;
    const scopes = [program.topLevel(module)];
    for (const scope of scopes) {
      for (const definition of scope.definitions.values()) {
        const isCommand = module.runsOn === "build" && isClass(scope) && nameOf(definition) === "run";
        if (isCommand || (runsInPlace(definition) && includes(definition.node.line)))
          scopes.push(program.inside(definition));
      }
    }
    return scopes;
  }

  readonly #reachableEffects = memoize((start: Definition): Effect[] => {
    const effects: Effect[] = [];
    const reached = new Set([start]);
    for (const definition of reached) {
      const body = this.#program.inside(definition);
      for (const { effect, callees } of this.#steps(body)) {
        if (this.#stepsLeft-- <= 0) return effects;
        if (effect) effects.push(effect);
        for (const callee of callees) reached.add(callee);
      }
      for (const inner of body.definitions.values()) if (runsInPlace(inner)) reached.add(inner);
    }
    return effects;
  });

  readonly #steps = memoize((scope: Scope) => scope.sites.flatMap((site) => this.#step(site) ?? []));

  readonly #step = memoize((site: CallSite): Step | null => {
    if (site.dormant) return null;
    const direct = invocationsAt(site, this.#program);
    const all = [...direct, ...direct.flatMap((one) => (one.kind === "own" ? this.#callbacks(one) : []))];
    const effect = effectAmong(all);
    if (effect) return isCompatibilityExec(effect) ? null : { effect, callees: [] };
    const callees = all.flatMap((one) => (one.kind === "own" ? one.definition : []));
    return callees.length > 0 ? { effect, callees } : null;
  });

  /** A function passed as an argument counts as run only if the function that receives it calls it. */
  #callbacks(call: OwnCall): Invocation[] {
    if (call.arguments.length === 0) return [];
    const body = this.#program.inside(call.definition);
    const { site } = call;
    return this.#calledParameters(body)
      .flatMap((name) => argumentsFor(name, body, call))
      .flatMap((argument) => valuesOf(argument, site.scope))
      .flatMap((callee) => invoke(callee, { site, arguments: call.arguments }, this.#program));
  }

  readonly #calledParameters = memoize((body: Scope): string[] => {
    const called = new Set(
      body.sites.flatMap(({ call: { callee, arguments: list } }) => {
        const name = dottedName(callee) ?? (callee.kind === "attribute" ? callee.name : "");
        const takesCallback = /(Thread|Timer|Process|submit|atexit\.register)$/.test(name);
        return takesCallback ? list.map(({ value }) => dottedName(value)) : name;
      }),
    );
    return body.frame.scope.parameters
      .map(({ name }) => name)
      .filter((name) => called.has(name) && !/^(self|cls)$/.test(name));
  });
}

function runsInPlace({ node, dormant }: Definition): boolean {
  return node.kind === "class" && !dormant;
}

/** Matches the first line of a function definition, or Python 2's `exec` statement. */
const COMPATIBILITY_SOURCE = /^(?:exec \w+ in [\w, ]+|\s*(?:async )?def \w+\([\w\s,*=]*\):.*)$/;

/**
 * Code that supports several Python versions passes version-specific syntax to `exec` as a string, which is harmless.
 */
function isCompatibilityExec({ effect, arguments: [source], site }: Effect): boolean {
  const text = effect === "exec" ? literal(source?.value, site.scope) : null;
  const [first = "", ...body] = text?.trim().split(/[\r\n]/) ?? [];
  return (
    COMPATIBILITY_SOURCE.test(first) && body.every((line) => /^([ \t]|$)/.test(line)) && !mentionsRiskyApi(text ?? "")
  );
}
