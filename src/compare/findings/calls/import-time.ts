import { type Definition, isClass, type Module, nameOf, type Scope, type Site, valuesOf } from "./scope.js";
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
  readonly entry: Site;
}

/** What one call does by itself, and the bodies that it runs. */
interface Step {
  readonly effect: Effect | null;
  readonly callees: readonly Definition[];
}

/** Steps taken in one release, which bounds the cost of many entries into one large call graph. */
const MOST_STEPS = 500_000;
/** In steps: each effect that is reached is spelled out and compared. */
const COST_OF_EFFECT = 5;

/** What running a module's top level leads to, through the release's own functions and classes. */
export class ImportTime {
  readonly #program: Program;
  #stepsLeft = MOST_STEPS;

  constructor(program: Program) {
    this.#program = program;
  }

  get isExhausted(): boolean {
    return this.#stepsLeft <= 0;
  }

  readonly effectsOf = memoize((module: Module) => this.effectsOn(module, () => true));

  /** Those that begin on some lines only. The line of a class stands for its body. */
  effectsOn(module: Module, includes: (line: number) => boolean): Reached[] {
    if (module.runsOn === "command") return [];
    const sites = this.#scopesAtImport(module, includes).flatMap((scope) => scope.sites);
    return sites.flatMap((entry) => {
      const step = (includes(entry.call.line) || module.runsOn === "build") && !this.isExhausted && this.#step(entry);
      if (!step) return [];
      const effects = new Set(step.effect ? [step.effect] : step.callees.flatMap(this.#below));
      this.#stepsLeft -= effects.size * COST_OF_EFFECT;
      return [...effects].map((effect) => ({ effect, entry }));
    });
  }

  /** A class's body runs with the code around it. A build also runs the command classes of its script. */
  #scopesAtImport(module: Module, includes: (line: number) => boolean): Scope[] {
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

  readonly #below = memoize((start: Definition): Effect[] => {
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

  readonly #step = memoize((site: Site): Step | null => {
    if (site.dormant) return null;
    const direct = invocationsAt(site, this.#program);
    const all = [...direct, ...direct.flatMap((one) => (one.kind === "own" ? this.#callbacks(one) : []))];
    const effect = effectAmong(all);
    if (effect) return isInert(effect) ? null : { effect, callees: [] };
    const callees = all.flatMap((one) => (one.kind === "own" ? one.definition : []));
    return callees.length > 0 ? { effect, callees } : null;
  });

  /** A function that is only passed is not run, unless the one that gets it calls it. */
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
        const handsOver = /(Thread|Timer|Process|submit|atexit\.register)$/.test(name);
        return handsOver ? list.map(({ value }) => dottedName(value)) : name;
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

/** One function's definition, or Python 2's `exec` statement. */
const COMPATIBILITY_SOURCE = /^(?:exec \w+ in [\w, ]+|\s*(?:async )?def \w+\([\w\s,*=]*\):.*)$/;

/** Code for several Pythons keeps in a string the syntax that one of them would refuse. */
function isInert({ effect, arguments: [source], site }: Effect): boolean {
  const text = effect === "exec" ? literal(source?.value, site.scope) : null;
  const [first = "", ...body] = text?.trim().split(/[\r\n]/) ?? [];
  return (
    COMPATIBILITY_SOURCE.test(first) && body.every((line) => /^([ \t]|$)/.test(line)) && !mentionsRiskyApi(text ?? "")
  );
}
