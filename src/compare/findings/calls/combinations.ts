import { memoize } from "../../../model/memo.js";
import { RecursionCache } from "./recursion-cache.js";
import { FEEDS_PROCESS, LOADS_CODE, LOADS_FILE } from "./apis.js";
import {
  type ApiCall,
  type Effect,
  effectAmong,
  fingerprint,
  type Invocation,
  invocationsAt,
  mainArguments,
  type OwnCall,
} from "./invocations.js";
import { staticText, UNKNOWN } from "./literals.js";
import { type Origin, type Tracer, withoutParameters } from "./origins.js";
import type { Scope, CallSite } from "./scope.js";
import {
  type CombinationRule,
  isDownloader,
  isSender,
  isUnpacker,
  runsItsArguments,
  shellCombination,
} from "./shell.js";

/** Two actions that are ordinary alone but risky in one function, such as downloading data and running it. */
export interface Combination {
  readonly rule: CombinationRule;
  /** The call in that function that completes the combination. */
  readonly site: CallSite;
  /** The call that runs or sends the data, in that function or in a helper. */
  readonly sink: ApiCall;
  /** Where the data comes from. Null when one shell command does both actions. */
  readonly origin: Origin | null;
}

/** Data that reaches a call which runs, sends or saves it. */
interface Flow {
  readonly use: "run" | "send" | "save";
  readonly site: CallSite;
  readonly sink: ApiCall;
  readonly origins: readonly Origin[];
}

/** Something that a function does, directly or through its helpers, regardless of which data is involved. */
type Action = { readonly site: CallSite } & (
  { readonly kind: "saves-download"; readonly origin: Origin } | { readonly kind: "runs"; readonly sink: ApiCall }
);

const MAX_FLOWS = 50;

/** What the functions of one release do. */
export class Behaviour {
  readonly #tracer: Tracer;
  readonly #flows: RecursionCache<Flow>;
  readonly #actions: RecursionCache<Action>;

  constructor(tracer: Tracer) {
    this.#tracer = tracer;
    this.#flows = new RecursionCache(tracer.program);
    this.#actions = new RecursionCache(tracer.program);
  }

  /** The effects of the calls written directly in a scope, without those of the functions that it calls. */
  effectsIn(scope: Scope): Effect[] {
    return this.#calls(scope).flatMap(({ effect }) => effect ?? []);
  }

  combinationsIn(scope: Scope): Combination[] {
    const byData = this.#flowsIn(scope).flatMap(({ use, site, sink, origins }) =>
      origins.flatMap((origin) => {
        const rule = ruleFor(use, origin);
        return rule ? { rule, site, sink, origin } : [];
      }),
    );
    const byShell = this.effectsIn(scope).flatMap((sink) => {
      const rule = sink.effect === "process" && shellCombination(commandOf(sink));
      return rule ? { rule, site: sink.site, sink, origin: null } : [];
    });
    const found = [...byShell, ...byData, ...this.#savedAndRun(scope)];
    return [...new Map(found.toReversed().map((one) => [one.site, one])).values()].reverse();
  }

  /** File paths are too varied to track, so nearly any process that starts after a saved download counts. */
  #savedAndRun(scope: Scope): Combination[] {
    const actions = this.#actionsIn(scope);
    const saved = actions.find((action) => action.kind === "saves-download");
    const runs = actions.filter((action) => action.kind === "runs");
    const run = saved && runs.find(({ site }) => site !== saved.site && site.call.line >= saved.site.call.line);
    return run ? [{ rule: "download-and-run", site: run.site, sink: run.sink, origin: saved.origin }] : [];
  }

  readonly #calls = memoize((scope: Scope) =>
    scope.sites.map((site) => {
      const invocations = invocationsAt(site, this.#tracer.program);
      const effect = effectAmong(invocations);
      return { site, effect, invocations, helpers: effect ? [] : invocations.filter((one) => one.kind === "own") };
    }),
  );

  #flowsIn(scope: Scope): readonly Flow[] {
    return this.#flows.get(scope, null, () =>
      this.#calls(scope)
        .flatMap(({ site, effect, invocations, helpers }) => [
          ...(effect ? this.#intoEffect(effect) : this.#intoOther(site, invocations)),
          ...helpers.flatMap((call) => this.#intoHelper(call)),
        ])
        .filter(({ origins }) => origins.length > 0),
    );
  }

  #intoEffect(sink: Effect): Flow[] {
    const { site, effect } = sink;
    const all = this.#tracer.ofArguments(
      sink.arguments.filter(({ keyword }) => keyword !== "env"),
      site.scope,
    );
    if (effect === "network") return [{ use: "send", site, sink, origins: all }];
    const command = effect === "process" ? commandOf(sink) : "";
    if (isSender(command)) return [{ use: "send", site, sink, origins: all }];
    if (!runsItsArguments(command)) return [];
    const input = sink.arguments.filter(({ keyword }) => keyword === "input").map(({ value }) => value);
    const code = effect === "process" ? [...mainArguments(sink), ...input] : mainArguments(sink).slice(0, 1);
    return [{ use: "run", site, sink, origins: this.#tracer.of(code, site.scope) }];
  }

  #intoOther(site: CallSite, invocations: readonly Invocation[]): Flow[] {
    const { callee, arguments: list } = site.call;
    const loader = invocations
      .filter((one) => one.kind === "api")
      .find(({ api }) => LOADS_CODE.test(api) || (FEEDS_PROCESS.test(api) && runsItsArguments(receivingCommand(site))));
    const isWrite = callee.kind === "attribute" && /^(write(_bytes|_text)?|copyfileobj|extractall)$/.test(callee.name);
    if (!loader && !isWrite) return [];
    const sink: ApiCall = loader ?? { kind: "api", api: "write", site, arguments: list };
    const data = isWrite && callee.name === "extractall" ? [callee.object] : list.map(({ value }) => value);
    return [{ use: loader ? "run" : "save", site, sink, origins: this.#tracer.of(data, site.scope) }];
  }

  /**
   * Follows only the flows from the helper's parameters. A flow wholly inside the helper is reported for the helper.
   */
  #intoHelper(call: OwnCall): Flow[] {
    const body = call.arguments.length > 0 && this.#tracer.bodyOf(call.definition);
    if (!body) return [];
    return this.#flowsIn(body)
      .slice(0, MAX_FLOWS)
      .map((flow) => {
        const parameters = flow.origins.filter(({ kind }) => kind === "parameter");
        return { ...flow, site: call.site, origins: this.#tracer.atCall(parameters, body, call) };
      });
  }

  #actionsIn(scope: Scope): readonly Action[] {
    return this.#actions.get(scope, null, () => {
      const saves = this.#flowsIn(scope).flatMap(({ use, site, origins }): Action[] => {
        const origin = use === "save" && withoutParameters(origins).find(({ kind }) => kind === "download");
        return origin ? [{ kind: "saves-download", site, origin }] : [];
      });
      const others = this.#calls(scope).flatMap(({ site, effect, invocations, helpers }): Action[] => {
        if (effect) return actionsOf(effect);
        const sink = invocations.filter((one) => one.kind === "api").find(({ api }) => LOADS_FILE.test(api));
        if (sink) return [{ kind: "runs", site, sink }];
        return helpers.flatMap(({ definition }) => {
          const body = this.#tracer.bodyOf(definition);
          return body ? this.#firstActions(body).map((action) => ({ ...action, site })) : [];
        });
      });
      return [...saves, ...others].sort((a, b) => a.site.call.line - b.site.call.line);
    });
  }

  /** A helper's first action of each kind. Empty if it both saves and runs, since that is reported for the helper. */
  readonly #firstActions = memoize((body: Scope): Action[] => {
    const actions = [
      ...new Map(
        this.#actionsIn(body)
          .toReversed()
          .map((action) => [action.kind, action]),
      ).values(),
    ];
    return this.#savedAndRun(body).length > 0 ? [] : actions;
  });
}

function actionsOf(sink: Effect): Action[] {
  const { site, effect, api } = sink;
  const command = effect === "process" ? commandOf(sink) : "";
  if (/(retrieve|download)$/.test(api) || isDownloader(command)) {
    return [{ kind: "saves-download", site, origin: { kind: "download", name: api, detail: fingerprint(sink) } }];
  }
  return effect === "network" || isUnpacker(command) ? [] : [{ kind: "runs", site, sink }];
}

function commandOf(call: ApiCall): string {
  return mainArguments(call)
    .map((value) => staticText(value, call.site.scope))
    .join(" ");
}

/** The command of the process in `process.communicate(…)` or `process.stdin.write(…)`. */
function receivingCommand({ call, scope }: CallSite): string {
  let process = call.callee;
  while (process.kind === "attribute") process = process.object;
  // For `Popen(command)`, the text is `UNKNOWN` followed by the command.
  return staticText(process, scope).slice(UNKNOWN.length);
}

function ruleFor(use: Flow["use"], { kind }: Origin): CombinationRule | null {
  if (use === "run") return kind === "download" ? "download-and-run" : kind === "decoded" ? "decode-and-execute" : null;
  return use === "send" && ["environment", "credentials", "token"].includes(kind) ? "send-secrets" : null;
}
