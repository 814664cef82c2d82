import type { Distribution } from "../../../model/distribution.js";
import { limit } from "../../../model/limits.js";
import { lastName, parentName } from "../../../python/syntax/imports.js";
import type { Assignment, Expression } from "../../../python/syntax/tree.js";
import { decoratorNames } from "../../../python/syntax/walk.js";
import type { Sources } from "../../sources.js";
import { Classes, type ClassMember } from "./classes.js";
import { type Entity, type FunctionEntity, OPAQUE, type Place } from "./entities.js";
import { Modules } from "./modules.js";
import { type Binding, prevailing } from "./scope.js";

const ASSIGNS_LITERAL = /^\w+ = [[{"'\d]/;
const PROPERTY = /property$|^(?:setter|getter|deleter)$|^cache_readonly$|^reify$/i;

/** What one release offers to those who import it, told from its source alone. */
export class Surface {
  readonly modules: Modules;
  readonly classes: Classes;
  readonly #entities = new Map<Binding, Entity>();
  #depth = 0;

  constructor(distribution: Distribution, sources: Sources) {
    this.modules = new Modules(distribution, sources);
    this.classes = new Classes(this.modules, (expression, place) => this.evaluate(expression, place));
  }

  /** What `from module import name` gives. */
  imported(module: string, name: string): Entity {
    const dotted = `${module}.${name}`;
    if (!this.modules.files.has(module)) return { kind: "foreign", name: dotted };
    const binding = this.modules.namespace(module).names.get(name);
    const entity = binding ? this.entityOf(binding, { module, owner: null }) : OPAQUE;
    const isSubmodule = entity === OPAQUE && binding?.kind !== "value" && this.modules.files.has(dotted);
    return isSubmodule ? { kind: "module", name: dotted } : entity;
  }

  memberEntity({ owner, binding, mayBeOverridden }: ClassMember): Entity {
    if (mayBeOverridden) return OPAQUE;
    const entity = this.entityOf(binding, { module: owner.place.module, owner });
    const becomesMethod = entity.kind === "function" && entity.place.owner === null && entity.receiver === "none";
    return becomesMethod ? { ...entity, receiver: "self" } : entity;
  }

  evaluate(expression: Expression, place: Place): Entity {
    return this.#deeper(() => {
      if (expression.kind === "name") return this.#named(expression.name, expression.line, place);
      if (expression.kind === "attribute")
        return this.#attribute(this.evaluate(expression.object, place), expression.name);
      if (expression.kind === "call") return instanceOf(this.evaluate(expression.callee, place));
      if (expression.kind !== "subscript") return OPAQUE;
      const generic = this.evaluate(expression.object, place);
      return generic.kind === "class" || generic.kind === "foreign" ? generic : OPAQUE;
    });
  }

  entityOf(binding: Binding, place: Place): Entity {
    const known = this.#entities.get(binding);
    if (known) return known;
    // Stands while the answer is worked out, which ends a cycle.
    this.#entities.set(binding, OPAQUE);
    const entity = this.#deeper(() => this.#resolve(binding, place));
    this.#entities.set(binding, entity);
    return entity;
  }

  #deeper(resolve: () => Entity): Entity {
    if (this.#depth >= limit("nestingDepth")) return OPAQUE;
    this.#depth++;
    const entity = resolve();
    this.#depth--;
    return entity;
  }

  #resolve(binding: Binding, place: Place): Entity {
    switch (binding.kind) {
      case "module":
        return { kind: this.modules.files.has(binding.module) ? "module" : "foreign", name: binding.module };
      case "import":
        return this.imported(binding.module, binding.name);
      case "class":
        return { kind: "class", node: binding.node, place };
      case "def":
        return functionOf(binding.node, place);
      case "lazy":
        return this.#lazy(binding.name, binding.hints, place.module);
      case "value":
        return binding.node ? this.#assigned(binding.node, place) : OPAQUE;
    }
  }

  #assigned(node: Assignment, place: Place): Entity {
    const stated = node.annotation && !place.owner ? instanceOf(this.#annotated(node.annotation, place)) : OPAQUE;
    return stated === OPAQUE && !ASSIGNS_LITERAL.test(node.text) && node.value
      ? this.evaluate(node.value, place)
      : stated;
  }

  #annotated(annotation: Expression, place: Place): Entity {
    return annotation.kind === "string"
      ? this.#named(annotation.value, Infinity, place)
      : this.evaluate(annotation, place);
  }

  /** A hint is `module`, `module:name` or `module.name`, and its module may be relative. */
  #lazy(name: string, hints: readonly string[], home: string): Entity {
    for (const hint of hints) {
      const [path = "", attribute = name] = hint.split(":");
      for (const dotted of [`${home}.${path.replace(/^\./, "")}`, path]) {
        const entity = this.modules.files.has(dotted)
          ? this.imported(dotted, attribute)
          : lastName(dotted) === name && this.imported(parentName(dotted), name);
        if (entity && entity.kind !== "opaque" && entity.kind !== "foreign") return entity;
      }
    }
    return OPAQUE;
  }

  #named(name: string, line: number, { module, owner }: Place): Entity {
    const inClass = owner && prevailing(this.classes.scope(owner).bindings.get(name), line);
    if (inClass) return this.entityOf(inClass, { module, owner });
    const { scope } = this.modules.source(module);
    const final = this.modules.namespace(module).names.get(name);
    const earlier = final && final.line < line ? final : prevailing(scope.bindings.get(name), line);
    // A stub or an annotation may name what is defined further down.
    const binding = earlier ?? (final && final.line > line ? final : undefined);
    if (binding) return this.entityOf(binding, { module, owner: null });
    return scope.stars.length > 0 && final ? OPAQUE : { kind: "foreign", name: `builtins.${name}` };
  }

  #attribute(object: Entity, name: string): Entity {
    if (object.kind === "module") return this.imported(object.name, name);
    if (object.kind === "foreign") return { kind: "foreign", name: `${object.name}.${name}` };
    if (object.kind !== "class" && object.kind !== "instance") return OPAQUE;
    const member = this.classes.members(object.kind === "class" ? object : object.of).get(name);
    const entity = member ? this.memberEntity(member) : OPAQUE;
    if (entity.kind !== "function" || entity.receiver !== "self") return entity;
    return { ...entity, receiver: object.kind === "instance" ? "bound" : "none" };
  }
}

function instanceOf(entity: Entity): Entity {
  return entity.kind === "class" ? { kind: "instance", of: entity } : OPAQUE;
}

function functionOf(node: FunctionEntity["node"], place: Place): Entity {
  const decorators = decoratorNames(node.decorators);
  // With no implementation below it, as in a stub, an overload is one signature of several.
  if (decorators.some((name) => name === "overload" || PROPERTY.test(name))) return OPAQUE;
  const isPlain = place.owner === null || decorators.includes("staticmethod");
  const receiver = isPlain ? "none" : decorators.some((name) => name.endsWith("classmethod")) ? "bound" : "self";
  return { kind: "function", node, place, receiver };
}
