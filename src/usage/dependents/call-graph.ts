// Finds the functions that are reachable from some code. Each kind of expression reaches the following:
//
//     Client()              # its constructor
//     self.send()           # that method, and its overrides in the classes that are instantiated
//     state.make_token()    # on an object of unknown type: a method of that name in an instantiated class
//     Adapter()             # its overrides of another package's methods, which that package is there to call
//     run(callback)         # a function or class that is handed over
import { append } from "../../model/group.js";
import { isResolvedClass } from "../../python/semantic/classes.js";
import { RARE } from "../../python/semantic/conditions.js";
import type { Frame, Place } from "../../python/semantic/frame.js";
import type { Model } from "../../python/semantic/model.js";
import { expressionsIn, isForTyping } from "../../python/semantic/scope.js";
import { type ClassValue, hasSource, qualifiedName, type Value } from "../../python/semantic/values.js";
import type { Call, Expression } from "../../python/syntax/tree.js";
import { isDefinition } from "../../python/syntax/walk.js";
import { isDistinctive } from "../member-names.js";

const CONSTRUCTORS = ["__new__", "__init__", "__post_init__"];
const PROTOCOLS = ["__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__getitem__"];
/** Builtins that call the special method of their own name. */
const DELEGATING = /^(?:str|repr|bytes|int|bool|len|hash|next)$/;

export class CallGraph {
  /** The qualified names of the functions reached. */
  readonly functions = new Set<string>();
  readonly #model: Model;
  readonly #bodies = new Set<Frame>();
  readonly #pending: Frame[] = [];
  /** For each class, the instantiated classes among itself and its subclasses. */
  readonly #instantiated = new Map<ClassValue, ClassValue[]>();
  readonly #called = new Map<ClassValue, Set<string>>();
  /** For each distinctive name, the instantiated classes that have it, and the package that defines it there. */
  readonly #classesByMember = new Map<string, { of: ClassValue; definer: string }[]>();
  /** For each such name, the packages whose code calls it on an object of unknown type. */
  readonly #untypedCallers = new Map<string, Set<string>>();

  constructor(model: Model) {
    this.#model = model;
  }

  get size(): number {
    return this.#bodies.size;
  }

  add(body: Frame): void {
    if (this.#bodies.has(body)) return;
    this.#bodies.add(body);
    this.#pending.push(body);
    if (body.definition?.kind === "function") this.functions.add(qualifiedName(body.definition));
  }

  /** Follows calls breadth first while `shouldContinue` returns true. Returns true when nothing is left to follow. */
  follow(shouldContinue: () => boolean): boolean {
    while (shouldContinue()) {
      const frame = this.#pending.shift();
      if (!frame) return true;
      this.#body(frame);
    }
    return this.#pending.length === 0;
  }

  #body(frame: Frame): void {
    for (const step of frame.scope.steps) {
      const { statement, at } = step;
      const place = { frame, at };
      if (isForTyping(at) || this.#model.conditions.at(place) <= RARE) continue;
      for (const expression of expressionsIn(step)) this.#expression(expression, place);
      if (!isDefinition(statement)) continue;
      for (const decorator of statement.decorators) this.#callAll(decorator, place);
      // Any function of the repository may run, and a nested function is assumed to be called.
      if (statement.kind === "class" || frame.module.origin === "" || frame.isInFunction)
        this.add(this.#model.inside(statement, place));
      if (statement.kind === "class" && frame.module.origin === "")
        this.#call(this.#model.classes.classOf(statement, place));
    }
  }

  #expression(expression: Expression, place: Place): void {
    const model = this.#model;
    for (const [child, inner] of model.expressions.children(expression, place)) this.#expression(child, inner);
    if (expression.kind === "lambda") this.add(model.inside(expression, place));
    else if (expression.kind === "attribute") {
      for (const object of model.evaluate(expression.object, place))
        if (object.kind === "instance") this.#member(object.of, expression.name);
    } else if (expression.kind === "call") this.#callSite(expression, place);
  }

  #callSite({ callee, arguments: passed }: Call, place: Place): void {
    const valuesOf = (expression: Expression) => this.#model.evaluate(expression, place);
    this.#callAll(callee, place);
    if (callee.kind === "attribute" && !valuesOf(callee.object).some(hasSource))
      this.#callByName(callee.name, place.frame.module.origin);
    if (callee.kind === "name" && DELEGATING.test(callee.name) && passed[0]) {
      for (const object of valuesOf(passed[0].value))
        if (object.kind === "instance") this.#member(object.of, `__${callee.name}__`);
    }
    const named = passed.filter(({ value }) => value.kind === "name" || value.kind === "attribute");
    // Functions such as `isinstance` take a class without instantiating it.
    const mayInstantiate = valuesOf(callee).some(hasSource);
    for (const value of named.flatMap((one) => valuesOf(one.value)))
      if (value.kind === "function" || (value.kind === "class" && mayInstantiate)) this.#call(value);
  }

  #callAll(callee: Expression, place: Place): void {
    for (const value of this.#model.evaluate(callee, place)) this.#call(value);
  }

  #call(callee: Value): void {
    if (callee.kind === "function") this.add(this.#model.bodyOf(callee));
    else if (callee.kind === "instance") this.#member(callee.of, "__call__");
    else if (callee.kind === "partial") for (const inner of callee.callees) this.#call(inner);
    else if (callee.kind === "class" && !this.#instantiated.get(callee)?.includes(callee)) this.#instantiate(callee);
  }

  #instantiate(of: ClassValue): void {
    for (const name of [...CONSTRUCTORS, ...PROTOCOLS]) this.#method(of, name);
    const firstDefiners = new Map<string, string>();
    for (const ancestor of this.#model.classes.resolutionOrder(of).filter(isResolvedClass).toReversed()) {
      append(this.#instantiated, ancestor, of);
      for (const name of this.#called.get(ancestor) ?? []) this.#method(of, name);
      const definer = ancestor.place.frame.module.origin;
      for (const name of this.#model.bodyOf(ancestor).scope.bindings.keys()) {
        if (!firstDefiners.has(name)) firstDefiners.set(name, definer);
        if (isDistinctive(name)) append(this.#classesByMember, name, { of, definer });
        const isCalled = [...(this.#untypedCallers.get(name) ?? [])].some((caller) => mayCall(caller, definer));
        if (isCalled || firstDefiners.get(name) !== definer) this.#method(of, name);
      }
    }
  }

  #callByName(name: string, caller: string): void {
    const callers = this.#untypedCallers.get(name) ?? new Set();
    if (!isDistinctive(name) || callers.has(caller)) return;
    this.#untypedCallers.set(name, callers.add(caller));
    for (const { of, definer } of this.#classesByMember.get(name) ?? [])
      if (mayCall(caller, definer)) this.#method(of, name);
  }

  #member(of: ClassValue, name: string): void {
    const called = this.#called.get(of) ?? new Set();
    if (called.has(name)) return;
    this.#called.set(of, called.add(name));
    for (const one of [of, ...(this.#instantiated.get(of) ?? [])]) this.#method(one, name);
  }

  #method(of: ClassValue, name: string): void {
    const member = this.#model.classes.member(of, name);
    const isMethod = member.sources.some(({ binding }) => binding.kind === "def");
    for (const value of isMethod ? member.values() : []) if (value.kind === "function") this.#call(value);
  }
}

/** On an object of unknown type, a package is assumed to call only its own methods. The repository may call any. */
function mayCall(caller: string, definer: string): boolean {
  return caller === definer || caller === "";
}
