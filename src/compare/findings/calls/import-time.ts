import { dottedName } from "../../../python/syntax/walk.js";
import { argumentsFor, type Effect, effectAmong, type Invocation, invocationsAt, invoke } from "./invocations.js";
import type { OwnCall } from "./invocations.js";
import { remember } from "./remember.js";
import type { Resolver } from "./resolver.js";
import { type Definition, isClass, type Module, nameOf, type Scope, type Site } from "./scope.js";

/** An effect, and the call at a module's top level that leads to it. */
export interface Reached {
  readonly effect: Effect;
  readonly entry: Site;
}

/** What one call does by itself, and the bodies that it runs. */
interface Step {
  readonly site: Site;
  readonly effect: Effect | null;
  readonly callees: readonly Definition[];
}

/** Steps taken in one release. The largest real ones need a few tens of thousands. */
const MOST_STEPS = 5_000_000;
/** Rounds of looking for the callers of a function. */
const MOST_CALLER_ROUNDS = 4;

/** What running a module's top level leads to, through the release's own functions and classes. */
export class ImportTime {
  readonly #resolver: Resolver;
  #stepsLeft = MOST_STEPS;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  get isExhausted(): boolean {
    return this.#stepsLeft <= 0;
  }

  readonly effectsOf = remember((module: Module): Reached[] => {
    if (module.runsOn === "command") return [];
    return this.#entries(module).flatMap(({ site: entry, effect, callees }) => {
      const effects = new Set([...(effect ? [effect] : []), ...callees.flatMap(this.#below)]);
      return [...effects].map((each) => ({ effect: each, entry }));
    });
  });

  /** The modules whose import may run one of these bodies: those that name it, or name a function that calls it. */
  modulesThatMayRun(scopes: readonly Scope[]): Set<Module> {
    const modules = new Set<Module>();
    const known = new Set(scopes.flatMap(({ definition }) => definition ?? []));
    let wanted = [...known];
    for (let round = 0; round < MOST_CALLER_ROUNDS && wanted.length > 0; round++) {
      const names = new Set(wanted.map(nameInCalls));
      const mention = new RegExp(`\\b(?:${[...names].join("|")})\\b`);
      const homes = new Set(wanted.map(({ parent }) => parent.module));
      const mentions = ({ text }: Module) => mention.test(text);
      const found = this.#resolver.program.modules.filter((module) => homes.has(module) || mentions(module));
      for (const module of found) modules.add(module);
      const isCaller = (definition: Definition) =>
        this.#steps(this.#resolver.program.inside(definition)).some(({ callees }) => callees.some((c) => known.has(c)));
      wanted = found
        .flatMap((module) => this.#resolver.program.definitionsIn(module, (text) => mention.test(text)))
        .filter((definition) => !known.has(definition) && isCaller(definition));
      for (const definition of wanted) known.add(definition);
    }
    return modules;
  }

  /** A class's body runs with the code around it. A build also runs the command classes of its script. */
  #entries(module: Module): Step[] {
    const { program } = this.#resolver;
    const scopes = [program.topLevel(module)];
    for (const scope of scopes) {
      for (const definition of scope.definitions.values()) {
        const isCommand = module.runsOn === "build" && isClass(scope) && nameOf(definition) === "run";
        if (isCommand || runsInPlace(definition)) scopes.push(program.inside(definition));
      }
    }
    return scopes.flatMap(this.#steps);
  }

  readonly #below = remember((start: Definition): Effect[] => {
    const effects: Effect[] = [];
    const reached = new Set([start]);
    for (const definition of reached) {
      const body = this.#resolver.program.inside(definition);
      for (const { effect, callees } of this.#steps(body)) {
        if (this.#stepsLeft-- <= 0) return effects;
        if (effect) effects.push(effect);
        for (const callee of callees) reached.add(callee);
      }
      for (const inner of body.definitions.values()) if (runsInPlace(inner)) reached.add(inner);
    }
    return effects;
  });

  readonly #steps = remember((scope: Scope): Step[] =>
    scope.sites.flatMap((site) => {
      if (site.dormant) return [];
      const direct = invocationsAt(site, this.#resolver);
      const all = [...direct, ...direct.flatMap((one) => (one.kind === "own" ? this.#callbacks(one) : []))];
      const effect = effectAmong(all);
      const callees = effect ? [] : all.flatMap((one) => (one.kind === "own" ? one.definition : []));
      return effect || callees.length > 0 ? [{ site, effect, callees }] : [];
    }),
  );

  /** A function that is only passed is not run, unless the one that gets it calls it. */
  #callbacks(call: OwnCall): Invocation[] {
    if (call.arguments.length === 0) return [];
    const body = this.#resolver.program.inside(call.definition);
    const { site } = call;
    return this.#calledParameters(body)
      .flatMap((name) => argumentsFor(name, body, call))
      .flatMap((argument) => this.#resolver.valuesOf(argument, site.scope))
      .flatMap((callee) => invoke(callee, { site, arguments: call.arguments }, this.#resolver));
  }

  readonly #calledParameters = remember((body: Scope): string[] => {
    const called = new Set(
      body.sites.flatMap(({ call: { callee, arguments: list } }) => {
        const name = dottedName(callee) ?? (callee.kind === "attribute" ? callee.name : "");
        const handsOver = /(Thread|Timer|Process|submit|atexit\.register)$/.test(name);
        return handsOver ? list.map(({ value }) => dottedName(value)) : name;
      }),
    );
    return body.parameters.map(({ name }) => name).filter((name) => called.has(name) && !/^(self|cls)$/.test(name));
  });
}

function runsInPlace({ node, dormant }: Definition): boolean {
  return node.kind === "class" && !dormant;
}

/** A constructor or other special method goes by its class's name. */
function nameInCalls(definition: Definition): string {
  const name = nameOf(definition);
  const owner = definition.parent.definition;
  return owner && (name.startsWith("__") || name === "lambda") ? nameInCalls(owner) : name;
}
