// Walks one module of the client in the old and new environments at once, and checks each use for a change.
import { RARE } from "../python/semantic/conditions.js";
import { checkMixins } from "./mixins.js";
import { LazyStatement } from "../python/syntax/lazy.js";
import type { Module } from "../python/semantic/environment.js";
import type { Frame } from "../python/semantic/frame.js";
import { type Definition, expressionsIn, type Step } from "../python/semantic/scope.js";
import type { Expression, FunctionDefinition } from "../python/syntax/tree.js";
import { checkAssignment, checkAttribute, checkProtocol, checkUnpacking } from "./attributes.js";
import { checkCall } from "./calls.js";
import { checkOptions, checkSettingKeywords, checkSettings, checkSettingRead } from "./conventions.js";
import { reachabilityOf } from "./guards.js";
import { checkImport, checkStarredName } from "./imports.js";
import { modulesOfImport, modulesOfAttribute } from "./used-modules.js";
import { checkOverrides } from "./overrides.js";
import type { Shims } from "./shims.js";
import { checkNamedAttribute, checkString } from "./strings.js";
import type { Untraced } from "./untraced.js";
import type { Both, PlacePair, Upgrade } from "./upgrade.js";
import { type Effect, outermostFunction, type Use } from "./use.js";

export interface WalkContext {
  readonly upgrade: Upgrade;
  readonly shims: Shims;
  readonly untraced: Untraced;
  /** The updates that the module imports. */
  readonly imported: ReadonlySet<string>;
  readonly focus?: Focus;
}

/** Decides which functions and statements are evaluated. */
export interface Focus {
  hasFunction(body: string, module: Module): boolean;
  hasStep(step: Step, module: Module): boolean;
}

const ENTER = ["__enter__", "__aenter__"];
const ITERATE = ["__iter__", "__aiter__", "__getitem__"];

export class Walk {
  readonly uses: Use[] = [];
  /** The modules of the updated packages that the walked module imports or takes names from. */
  readonly imported = new Set<Module>();
  /** Set when some statements could not be parsed. */
  omission: Frame["scope"]["omission"] = null;
  readonly #context: WalkContext;
  readonly #upgrade: Upgrade;
  readonly #bodies: Both<Frame>[];
  readonly #hasStarImport: boolean;

  constructor(module: Module, context: WalkContext) {
    const { upgrade } = context;
    this.#context = context;
    this.#upgrade = upgrade;
    this.#bodies = [{ old: upgrade.old.topLevel(module), new: upgrade.new.topLevel(module) }];
    this.#hasStarImport = upgrade.old.topLevel(module).scope.bindings.has("*");
    for (const body of this.#bodies) this.#body(body);
  }

  #body(body: Both<Frame>): void {
    const { steps, omission } = body.old.scope;
    this.omission ??= omission;
    const placesOf = ({ at }: Pick<Step, "at">) => ({ old: { frame: body.old, at }, new: { frame: body.new, at } });
    for (const step of steps) this.#step(step, placesOf(step));

    const [old, next] = [body.old.definition, body.new.definition];
    const isClass = old?.kind === "class" && next?.kind === "class";
    const classEffects = isClass
      ? [
          ...checkOverrides({ old, new: next }, this.#upgrade),
          ...checkMixins({ old, new: next }, this.#upgrade),
          ...checkOptions(old, this.#upgrade),
        ]
      : [];
    for (const effect of [...classEffects, ...checkSettings(body.old, this.#upgrade)]) {
      this.#report([effect], placesOf(steps.find(({ statement }) => statement.line === effect.line) ?? body.old.end));
    }
  }

  #step(step: Step, at: PlacePair): void {
    const { statement } = step;
    const upgrade = this.#upgrade;
    if (this.#context.focus?.hasStep(step, at.old.frame.module) === false) return;
    if (statement instanceof LazyStatement) this.omission ??= statement.problem;
    let targets: readonly Expression[] = [];
    switch (statement.kind) {
      case "import":
      case "from":
        for (const module of modulesOfImport(statement, at.old.frame.module, upgrade)) this.imported.add(module);
        return this.#report(checkImport(statement, at.old.frame.module, upgrade), at);
      case "def":
        for (const expression of evaluatedParts(statement, at.old.frame.module)) this.#expression(expression, null, at);
        this.#enter(statement, at);
        break;
      case "class":
        this.#enter(statement, at);
        break;
      case "assign": {
        const { value, operator } = statement;
        targets = operator === "=" ? statement.targets : [];
        if (value) for (const target of targets) this.#report(checkUnpacking(target, value, at, upgrade), at);
        break;
      }
      case "for":
        this.#report(checkProtocol(statement.iterable, ITERATE, at, upgrade), at);
        break;
      case "with":
        for (const { value, target } of statement.items) {
          this.#report(checkProtocol(value, ENTER, at, upgrade), at);
          if (target) this.#report(checkUnpacking(target, value, at, upgrade, true), at);
        }
        break;
      // A string that stands alone is a comment.
      case "expression":
        if (statement.value.kind === "string") return;
    }
    for (const expression of expressionsIn(step)) {
      if (targets.includes(expression)) this.#target(expression, at);
      else this.#expression(expression, null, at);
    }
  }

  #target(target: Expression, at: PlacePair): void {
    this.#context.shims.note(target, at.old, this.#upgrade);
    if (target.kind === "sequence") for (const item of target.items) this.#target(item, at);
    else if (target.kind === "attribute") {
      this.#report(checkAssignment(target, at, this.#upgrade), at, true);
      this.#expression(target.object, target, at);
    } else if (target.kind !== "name") this.#expression(target, null, at);
  }

  #expression(expression: Expression, parent: Expression | null, at: PlacePair): void {
    const upgrade = this.#upgrade;
    const [old, next] = [
      upgrade.old.expressions.children(expression, at.old),
      upgrade.new.expressions.children(expression, at.new),
    ];
    old.forEach(([child, place], index) =>
      this.#expression(child, expression, { old: place, new: next[index]?.[1] ?? at.new }),
    );
    if (expression.kind === "lambda") this.#enter(expression, at);
    else this.#report(this.#effectsOf(expression, parent, at), at);
  }

  #effectsOf(expression: Expression, parent: Expression | null, at: PlacePair): Effect[] {
    const { upgrade, shims, untraced, imported } = this.#context;
    switch (expression.kind) {
      case "name":
        return this.#hasStarImport ? checkStarredName(expression, at, upgrade) : [];
      case "attribute":
        for (const module of modulesOfAttribute(expression, at, upgrade)) this.imported.add(module);
        return [
          ...checkAttribute(expression, at, upgrade),
          ...checkSettingRead(expression, at, upgrade),
          ...untraced.attribute(expression, at, imported, upgrade),
        ];
      case "subscript":
        return checkProtocol(expression.object, ["__getitem__", "__setitem__"], at, upgrade);
      case "string":
        return checkString(expression, parent, at, upgrade);
      case "call":
        shims.note(expression, at.old, upgrade);
        return [
          ...checkCall(expression, at, upgrade),
          ...checkProtocol(expression.callee, ["__call__"], at, upgrade),
          ...checkNamedAttribute(expression, at, upgrade),
          ...checkSettingKeywords(expression, upgrade),
          ...untraced.call(expression, at, imported, upgrade),
        ];
      default:
        return [];
    }
  }

  #enter(node: Definition, at: PlacePair): void {
    if (node.kind === "def" && this.#context.focus?.hasFunction(node.body.text, at.old.frame.module) === false) return;
    this.#bodies.push({ old: this.#upgrade.old.inside(node, at.old), new: this.#upgrade.new.inside(node, at.new) });
  }

  #report(effects: readonly Effect[], at: PlacePair, isAssignment = false): void {
    for (const effect of effects) {
      const reach = reachabilityOf(at.new, effect.error, this.#upgrade.new);
      if (reach === "never") continue;
      const { origin, name, kind, parameter, line, definition, isConditional, module = at.new.frame.module } = effect;
      const { remedy = {}, rewrite }: Partial<Pick<Use, "remedy" | "rewrite">> = effect.mend?.() ?? {};
      const [isSure, within] = [effect.isSure && reach === "plainly", effect.within ?? outermostFunction(at.new.frame)];
      const raises = effect.error !== undefined && this.#upgrade.new.conditions.at(at.new) > RARE;
      const use = {
        origin,
        name,
        kind,
        parameter,
        line,
        definition,
        module,
        isSure,
        isConditional,
        within,
        raises,
        remedy,
        isAssignment,
      };
      this.uses.push(isSure && rewrite ? { ...use, rewrite } : use);
    }
  }
}

/** The defaults and annotations that Python evaluates when it defines a function. */
function evaluatedParts({ signature }: FunctionDefinition, module: Module): Expression[] {
  const { parameters = [], returns = null } = signature.parse() ?? {};
  const isDeferred = module.parse()?.statements.some((first) => {
    return (
      first.kind === "from" && first.module === "__future__" && first.names.some(({ name }) => name === "annotations")
    );
  });
  const annotations = isDeferred ? [] : [...parameters.map(({ annotation }) => annotation), returns];
  return [...parameters.map((parameter) => parameter.default), ...annotations].filter((part) => part !== null);
}
