import { memoize } from "../../../model/memo.js";
import type { Argument, Call, Expression } from "../../../python/syntax/tree.js";
import { childrenOf, dottedName } from "../../../python/syntax/walk.js";
import { Answers } from "./answers.js";
import { CREDENTIAL_PATH, SECRET_VARIABLE } from "./apis.js";
import { decoderOf, hasXor } from "./decoding.js";
import { argumentsFor, effectAmong, fingerprint, type Invocation, invocationsAt } from "./invocations.js";
import type { OwnCall } from "./invocations.js";
import { literal, reversed, spell, UNKNOWN } from "./literals.js";
import type { Resolver } from "./resolver.js";
import { type Binding, type Definition, lookUp, type Scope } from "./scope.js";

/** Where some of an expression's data may come from. */
export interface Origin {
  /** `token`: one variable of the environment, named like a secret. `credential-path` is a name; `credentials` were read. */
  readonly kind: "download" | "decoded" | "environment" | "token" | "credential-path" | "credentials" | "parameter";
  /** The call, variable, file or parameter. */
  readonly name: string;
  /** What tells it from another of its name. */
  readonly detail?: string;
}

type Origins = readonly Origin[];

const MOST_ORIGINS = 24;
/** A client passes its own key through these. */
const AUTHENTICATION = new Set(["headers", "auth", "params", "env"]);
/** These set up the connection, and are not sent. */
const CONNECTION = new Set(["cert", "verify", "proxies", "context"]);
/** What they give says nothing of what they were given. */
const FORGETS = /^(len|bool|isinstance|int|os\.path\.(exists|isfile|isdir)|hashlib\..*|hmac\..*)$/;
const READS_FILE = /(^|\.)(open|read_text|read_bytes|netrc|dotenv_values|glob|iterdir|listdir|walk)$/;

/** Follows data backwards through assignments, calls and the release's own helpers. */
export class Tracer {
  readonly resolver: Resolver;
  readonly #answers: Answers<Origin>;

  constructor(resolver: Resolver) {
    this.resolver = resolver;
    this.#answers = new Answers(resolver.program);
  }

  /** The body of a helper, when its text shows that it is worth parsing. */
  readonly bodyOf = memoize((definition: Definition): Scope | null => {
    const { node, parent } = definition;
    const isWorthIt = node.kind === "lambda" || this.resolver.program.telltalesIn(parent.module)(node.body.text);
    return isWorthIt ? this.resolver.program.inside(definition) : null;
  });

  of(expressions: readonly Expression[], scope: Scope): Origins {
    const trace = (one: Expression) => this.#ask(scope, one, () => this.#trace(one, scope));
    return distinct(expressions.flatMap(trace));
  }

  /** What a call is given, but for the secrets with which a client proves who it is. */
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

  #ask(scope: Scope, question: unknown, answer: () => Origins): Origins {
    return this.#answers.to(scope, question, () => distinct(answer()));
  }

  #trace(expression: Expression, scope: Scope): Origins {
    switch (expression.kind) {
      case "string":
        return isCredentialPath(expression.value) ? [{ kind: "credential-path", name: expression.value }] : [];
      case "name":
        return this.#name(expression.name, expression.line, scope);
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
    return this.resolver.apisOf(expression, scope).some((api) => /^(os|posix|nt)\.environb?$/.test(api));
  }

  #name(name: string, line: number, scope: Scope): Origins {
    const { owners } = lookUp(scope, name, line);
    const isImported = owners.every((owner) => owner.bindings.get(name)?.[0]?.kind === "import");
    if (isImported && this.#isEnvironment({ kind: "name", line, name }, scope)) return [ENVIRONMENT];
    return owners.flatMap((owner) => {
      const origins = this.#stored(owner, name);
      return owner === scope ? origins : withoutParameters(origins);
    });
  }

  /** An attribute of `self` also holds what `__init__` put there. */
  #attribute(expression: Expression, scope: Scope): Origins {
    const dotted = dottedName(expression) ?? "";
    const [, name] = /^self\.(\w+)$/.exec(dotted) ?? [];
    const owner = scope.definition?.parent.definition;
    const initializer = name && owner && this.resolver.initializerSetting(owner, name);
    return [
      ...this.#stored(scope, dotted),
      ...(initializer ? withoutParameters(this.#stored(initializer, dotted)) : []),
    ];
  }

  #stored(scope: Scope, name: string): Origins {
    const [bindings = [], additions = []] = [scope.bindings.get(name), scope.additions.get(name)];
    if (bindings.length + additions.length === 0) return [];
    return this.#ask(scope, name, () => [
      ...bindings.flatMap((binding) => this.#binding(binding, scope)),
      ...this.of(additions, scope),
    ]);
  }

  #binding(binding: Binding, scope: Scope): Origins {
    if (binding.kind === "value" || binding.kind === "item") return this.of([binding.value], scope);
    if (binding.kind === "parameter") return [{ kind: "parameter", name: binding.parameter.name }];
    const { program } = this.resolver;
    const module = binding.kind === "import" && program.moduleNamed(binding.module);
    return module && binding.name !== null ? this.#stored(program.topLevel(module), binding.name) : [];
  }

  /** One variable is not the whole environment, unless its key runs through all of them. */
  #entry(container: Expression, key: Expression | undefined, scope: Scope): Origins {
    const origins = this.of([container], scope);
    if (!key || !origins.includes(ENVIRONMENT)) return origins;
    if (key.kind === "operation" || this.of([key], scope).includes(ENVIRONMENT)) return origins;
    return [...origins.filter((origin) => origin !== ENVIRONMENT), ...variable(key, scope)];
  }

  #result(call: Call, scope: Scope): Origins {
    const { callee, arguments: list } = call;
    const [first] = list.map(({ value }) => value);
    const method = callee.kind === "attribute" ? callee.name : "";
    const invocations = invocationsAt({ call, scope, dormant: false }, this.resolver);
    const apis = invocations.flatMap((one) => (one.kind === "api" ? one.api : []));
    const effect = effectAmong(invocations);
    if (effect?.effect === "network") return [{ kind: "download", name: effect.api, detail: fingerprint(effect) }];
    if (effect) return /^(print)?env$/.test(fingerprint(effect)) ? [ENVIRONMENT] : [];
    if (apis.some((api) => FORGETS.test(api))) return [];
    if (first && apis.includes("os.getenv")) return variable(first, scope);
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
    if (decoder) return [{ kind: "decoded", name: decoder, detail: spell(call, scope) }, ...given];
    const readsFile = READS_FILE.test(method) || apis.some((api) => READS_FILE.test(api));
    return given.map((one) => (readsFile && one.kind === "credential-path" ? { ...one, kind: "credentials" } : one));
  }

  /** Null unless the call is to a helper whose body was worth a look. */
  #returned(invocations: readonly Invocation[]): Origins | null {
    for (const call of invocations) {
      const body = call.kind === "own" && this.bodyOf(call.definition);
      if (body && body.returns.length > 0) return this.atCall(this.of(body.returns, body), body, call);
    }
    return null;
  }
}

const XOR: Origin = { kind: "decoded", name: "^" };
const ENVIRONMENT: Origin = { kind: "environment", name: "os.environ" };

function isCredentialPath(text: string): boolean {
  return CREDENTIAL_PATH.test(text) && !/(\.pub|known_hosts)$/.test(text);
}

/** The key is a literal, or runs through a list of them. */
function variable(key: Expression, scope: Scope): Origins {
  const loop = key.kind === "name" ? scope.bindings.get(key.name)?.[0] : undefined;
  const names =
    loop?.kind === "item" ? spell(loop.value, scope).replaceAll(UNKNOWN, " ").split(" ") : [literal(key, scope) ?? ""];
  const name = names.find((one) => SECRET_VARIABLE.test(one));
  return name ? [{ kind: "token", name }] : [];
}

export function withoutParameters(origins: Origins): Origins {
  return origins.filter(({ kind }) => kind !== "parameter");
}

/** One of each kind, and each parameter. */
function distinct(origins: Origins): Origins {
  if (origins.length < 2) return origins;
  const unique = new Map<string, Origin>();
  for (const origin of origins) {
    const key = origin.kind === "parameter" ? `(${origin.name})` : origin.kind;
    if (!unique.has(key) && (origin.kind !== "parameter" || unique.size < MOST_ORIGINS)) unique.set(key, origin);
  }
  return [...unique.values()];
}
