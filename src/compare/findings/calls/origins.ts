import { boundNames, childrenOf, dottedName } from "../../../python/syntax/walk.js";
import type { Argument, Call, Expression, ExpressionOf, Loop } from "../../../python/syntax/tree.js";
import { nameOf } from "../../../python/semantic/values.js";
import type { Binding } from "../../../python/semantic/scope.js";
import type { Source } from "../../../python/semantic/lookup.js";
import { apisOf, assignedValue, type Definition, placeOf, type Scope } from "./scope.js";
import type { Program } from "./program.js";
import { memoize } from "../../../model/memo.js";
import { RecursionCache } from "./recursion-cache.js";
import { CREDENTIAL_PATH, SECRET_VARIABLE } from "./apis.js";
import { decoderOf, hasXor } from "./decoding.js";
import { argumentsFor, effectAmong, fingerprint, type Invocation, invocationsAt, type OwnCall } from "./invocations.js";
import { literal, reversed, staticText, UNKNOWN } from "./literals.js";

/** Where some of an expression's data may come from. */
export interface Origin {
  /**
   * `token` is a single environment variable that is named like a secret. `credential-path` is the path of a
   * credentials file, and `credentials` is data read from such a path.
   */
  readonly kind: "download" | "decoded" | "environment" | "token" | "credential-path" | "credentials" | "parameter";
  /** The call, variable, file or parameter. */
  readonly name: string;
  /** Distinguishes this origin from others with the same name. */
  readonly detail?: string;
}

type Origins = readonly Origin[];

const MAX_ORIGINS = 24;
/** The keyword arguments through which a client normally passes its own key. */
const AUTHENTICATION = new Set(["headers", "auth", "params", "env"]);
/** The keyword arguments that configure the connection, and are not sent. */
const CONNECTION = new Set(["cert", "verify", "proxies", "context"]);
/** The functions whose result does not reveal their input, so tracing stops at them. */
const DISCARDS_INPUT = /^(len|bool|isinstance|int|os\.path\.(exists|isfile|isdir)|hashlib\..*|hmac\..*)$/;
const READS_FILE = /(^|\.)(open|read_text|read_bytes|netrc|dotenv_values|glob|iterdir|listdir|walk)$/;

/** Follows data backwards through assignments, calls and the release's own helpers. */
export class Tracer {
  readonly program: Program;
  readonly #answers: RecursionCache<Origin>;

  constructor(program: Program) {
    this.program = program;
    this.#answers = new RecursionCache(program);
  }

  /** The body of a helper, when its text shows that it is worth parsing. */
  readonly bodyOf = memoize((definition: Definition): Scope | null => {
    const { node, parent } = definition;
    const isWorthParsing = node.kind === "lambda" || this.program.riskyApiFilterFor(parent.module)(node.body.text);
    return isWorthParsing ? this.program.inside(definition) : null;
  });

  of(expressions: readonly Expression[], scope: Scope): Origins {
    const trace = (one: Expression) => this.#cached(scope, one, () => this.#trace(one, scope));
    return distinct(expressions.flatMap(trace));
  }

  /** The origins of a call's arguments, except for the secrets that a client passes to authenticate itself. */
  ofArguments(list: readonly Argument[], scope: Scope): Origins {
    return list.flatMap(({ keyword, value }) => {
      const origins = CONNECTION.has(keyword ?? "") ? [] : this.of([value], scope);
      return AUTHENTICATION.has(keyword ?? "") ? origins.filter(({ kind }) => kind === "environment") : origins;
    });
  }

  /** The origins of something in a helper's body, with the caller's arguments in place of its parameters. */
  atCall(origins: Origins, body: Scope, call: OwnCall): Origins {
    return origins.flatMap((origin) =>
      origin.kind === "parameter" ? this.of(argumentsFor(origin.name, body, call), call.site.scope) : origin,
    );
  }

  #cached(scope: Scope, question: unknown, answer: () => Origins): Origins {
    return this.#answers.get(scope, question, () => distinct(answer()));
  }

  #trace(expression: Expression, scope: Scope): Origins {
    switch (expression.kind) {
      case "string":
        return isCredentialPath(expression.value) ? [{ kind: "credential-path", name: expression.value }] : [];
      case "name":
        return this.#name(expression, scope);
      case "attribute":
        if (/^environb?$/.test(expression.name) && this.#isEnvironment(expression, scope)) return [ENVIRONMENT];
        return [...this.#attribute(expression, scope), ...this.of([expression.object], scope)];
      case "subscript":
        if (reversed(expression) !== null) return [{ kind: "decoded", name: "[::-1]" }];
        return this.#entry(expression.object, expression.index, scope);
      case "call":
        return this.#result(expression, scope);
      case "conditional":
        return this.of([expression.value, expression.otherwise], scope);
      case "operation":
        return /^(not|is|in|[=!<>])/.test(expression.operator) ? [] : this.of(expression.operands, scope);
      case "comprehension":
        return [...(hasXor(expression.elements) ? [XOR] : []), ...this.of(expression.elements, scope)];
      case "lambda":
        return [];
      default:
        return this.of(childrenOf(expression), scope);
    }
  }

  #isEnvironment(expression: Expression, scope: Scope): boolean {
    return apisOf(expression, scope).some((api) => /^(os|posix|nt)\.environb?$/.test(api));
  }

  #name(expression: ExpressionOf<"name">, scope: Scope): Origins {
    const place = placeOf(expression, scope);
    const loop = loopOver(expression.name, scope);
    if (loop && place.frame.locals) return this.of([loop], scope);
    const { sources } = scope.model.names.lookup(expression.name, place);
    const isImported = sources.every(({ binding }) => binding.kind === "from");
    return isImported && this.#isEnvironment(expression, scope) ? [ENVIRONMENT] : this.#from(sources, scope);
  }

  /** An attribute of `self` also holds what `__init__` put there. */
  #attribute(expression: Expression, scope: Scope): Origins {
    const dotted = dottedName(expression) ?? "";
    const [, name] = /^self\.(\w+)$/.exec(dotted) ?? [];
    const owner = scope.frame.parent?.definition;
    const assigned = name && owner?.kind === "class" ? scope.model.classes.assignments(owner, name) : [];
    const initialized = assigned.filter(({ frame: { definition } }) => definition && nameOf(definition) === "__init__");
    return [...this.#stored(scope, dotted), ...this.#from(initialized, scope)];
  }

  /** The origins of these bindings. Parameters of other functions are dropped, since they mean nothing in `scope`. */
  #from(sources: readonly Source[], scope: Scope | null): Origins {
    return [...new Map(sources.map(({ frame, binding }) => [frame, binding.name]))].flatMap(([frame, name]) => {
      const owner = this.program.scopeOf(frame);
      const origins = owner ? this.#stored(owner, name) : [];
      return owner === scope ? origins : withoutParameters(origins);
    });
  }

  #stored(scope: Scope, name: string): Origins {
    const [bindings = [], additions = []] = [scope.frame.scope.bindings.get(name), scope.additions.get(name)];
    if (bindings.length + additions.length === 0) return [];
    return this.#cached(scope, name, () => [
      ...bindings.flatMap((binding) => this.#binding(binding, scope)),
      ...this.of(additions, scope),
    ]);
  }

  #binding(binding: Binding, scope: Scope): Origins {
    if (binding.kind === "parameter") return [{ kind: "parameter", name: binding.name }];
    if (binding.kind === "from") {
      return this.#from(
        scope.model.modules.importName(binding.statement, binding.imported, scope.frame.module).sources,
        null,
      );
    }
    const value = binding.kind === "assign" ? (assignedValue(binding) ?? binding.source.value) : null;
    return value ? this.of([value], scope) : [];
  }

  /** Reading one variable does not count as reading the whole environment, unless the key loops over all variables. */
  #entry(container: Expression, key: Expression | undefined, scope: Scope): Origins {
    const origins = this.of([container], scope);
    if (!key || !origins.includes(ENVIRONMENT)) return origins;
    if (key.kind === "operation" || this.of([key], scope).includes(ENVIRONMENT)) return origins;
    return [...origins.filter((origin) => origin !== ENVIRONMENT), ...secretVariable(key, scope)];
  }

  #result(call: Call, scope: Scope): Origins {
    const { callee, arguments: list } = call;
    const [first] = list.map(({ value }) => value);
    const method = callee.kind === "attribute" ? callee.name : "";
    const invocations = invocationsAt({ call, scope, dormant: false }, this.program);
    const apis = invocations.flatMap((one) => (one.kind === "api" ? one.api : []));
    const effect = effectAmong(invocations);
    if (effect?.effect === "network") return [{ kind: "download", name: effect.api, detail: fingerprint(effect) }];
    if (effect) return /^(print)?env$/.test(fingerprint(effect)) ? [ENVIRONMENT] : [];
    if (apis.some((api) => DISCARDS_INPUT.test(api))) return [];
    if (first && apis.includes("os.getenv")) return secretVariable(first, scope);
    if (apis.includes("getattr") && this.#isEnvironment(call, scope)) return [ENVIRONMENT];
    if (callee.kind === "attribute" && /^(get|pop|setdefault)$/.test(method)) {
      return this.#entry(callee.object, first, scope);
    }

    const returned = this.#returned(invocations);
    if (returned) return returned;
    const given = [
      ...this.ofArguments(list, scope),
      ...(callee.kind === "attribute" ? this.of([callee.object], scope) : []),
    ];
    const decoder = decoderOf(call, apis, scope);
    if (decoder) return [{ kind: "decoded", name: decoder, detail: staticText(call, scope) }, ...given];
    const readsFile = READS_FILE.test(method) || apis.some((api) => READS_FILE.test(api));
    return given.map((one) => (readsFile && one.kind === "credential-path" ? { ...one, kind: "credentials" } : one));
  }

  /** The origins of a helper's return value. Null unless the call is to a helper whose body is worth parsing. */
  #returned(invocations: readonly Invocation[]): Origins | null {
    for (const call of invocations) {
      const body = call.kind === "own" && this.bodyOf(call.definition);
      const outputs = body
        ? [...body.frame.scope.returns, ...body.frame.scope.yields].flatMap(({ value }) => value ?? [])
        : [];
      if (body && outputs.length > 0) return this.atCall(this.of(outputs, body), body, call);
    }
    return null;
  }
}

const XOR: Origin = { kind: "decoded", name: "^" };
const ENVIRONMENT: Origin = { kind: "environment", name: "os.environ" };

function isCredentialPath(text: string): boolean {
  return CREDENTIAL_PATH.test(text) && !/(\.pub|known_hosts)$/.test(text);
}

/** The origin for an environment variable named like a secret. `key` is a literal, or loops over a list of literals. */
function secretVariable(key: Expression, scope: Scope): Origins {
  const loop = key.kind === "name" ? loopOver(key.name, scope) : undefined;
  const names = loop ? staticText(loop, scope).replaceAll(UNKNOWN, " ").split(" ") : [literal(key, scope) ?? ""];
  const name = names.find((one) => SECRET_VARIABLE.test(one));
  return name ? [{ kind: "token", name }] : [];
}

/** The iterable from which a `for` loop or a comprehension takes this variable. */
function loopOver(name: string, { frame, model, places }: Scope): Expression | undefined {
  const list = () => {
    const loops = [
      ...frame.scope.steps.flatMap(({ statement }) => (statement.kind === "for" ? statement : [])),
      ...[...places.keys()].flatMap((one): readonly Loop[] => (one.kind === "comprehension" ? one.loops : [])),
    ];
    return new Map(loops.flatMap(({ target, iterable }) => boundNames(target).map((one) => [one, iterable])));
  };
  return model.remember(frame, "loops", list, new Map()).get(name);
}

export function withoutParameters(origins: Origins): Origins {
  return origins.filter(({ kind }) => kind !== "parameter");
}

/** Keeps one origin of each kind, and one for each parameter. */
function distinct(origins: Origins): Origins {
  if (origins.length < 2) return origins;
  const unique = new Map<string, Origin>();
  for (const origin of origins) {
    const key = origin.kind === "parameter" ? `(${origin.name})` : origin.kind;
    if (!unique.has(key) && (origin.kind !== "parameter" || unique.size < MAX_ORIGINS)) unique.set(key, origin);
  }
  return [...unique.values()];
}
