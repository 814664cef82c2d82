// Works out what a `def` binds once its decorators are applied.
//
//     @property             # changes how the function is accessed
//     @retry(3)             # may take other arguments than the function below it
//     @click.group()        # gives an object with attributes of its own
import type { Expression, FunctionDefinition, Lambda } from "../syntax/tree.js";
import { decoratorNames, descendants, lastWord, withoutArguments } from "../syntax/walk.js";
import type { Place } from "./frame.js";
import { ModelPart } from "./part.js";
import { type ClassValue, type FunctionValue, ownerOf, positionalArguments, UNKNOWN, type Values } from "./values.js";

const PROPERTY = /property$|^cache_readonly$|^reify$/i;
const ACCESSOR = /^(?:setter|getter|deleter)$/;
const TRANSPARENT =
  /^(?:staticmethod|classmethod|abstract\w+|final|override|deprecated|(?:async)?contextmanager|lru_cache|cache|wraps|dataclass|s|attrs|define|frozen|mutable|total_ordering|runtime_checkable)$/;

export class Decorators extends ModelPart {
  functionOf(node: FunctionDefinition | Lambda, place: Place): FunctionValue {
    const own = this.model.inside(node, place).definition?.place ?? place;
    return { kind: "function", node, place: own, role: this.roleOf(node) };
  }

  roleOf(node: FunctionDefinition | Lambda): FunctionValue["role"] {
    const names = node.kind === "def" ? decoratorNames(node.decorators) : [];
    if (names.some((name) => PROPERTY.test(name) || ACCESSOR.test(name))) return "property";
    if (names.includes("staticmethod")) return "static";
    if (names.some((name) => name.endsWith("classmethod"))) return "class";
    return names.some((name) => name.endsWith("contextmanager")) ? "context" : "plain";
  }

  /** Most decorators return something that is called like the function, so the name is treated as the function. */
  apply(node: FunctionDefinition, place: Place): Values {
    const names = decoratorNames(node.decorators);
    if (this.model.options.isCautious) return [this.functionOf(node, place)];
    // With no implementation below it, as in a stub, an overload is one signature of several.
    if (names.includes("overload")) return UNKNOWN;
    const accessor = node.decorators.find((one) => /^(?:setter|deleter)$/.test(lastWord(one)));
    return accessor?.kind === "attribute"
      ? this.model.evaluate(accessor.object, place)
      : [this.functionOf(node, place)];
  }

  /** The instances with which a function's decorators replace it. */
  objectsFor(decorated: FunctionValue): Values {
    const { node, place } = decorated;
    const find = () => {
      const decorators = node.kind === "def" && this.wrappers(decorated).length > 0 ? node.decorators : [];
      const [outermost] = decorators;
      const callees = outermost ? this.model.evaluate(outermost, place) : [];
      const results = callees.flatMap((callee) => {
        // A return type such as `Union[Group, Callable[…, Group]]` covers both `@group` and `@group()`.
        const isResult = callee.kind === "instance" && callees.some(({ kind }) => kind === "callable");
        return isResult ? callee : this.model.calls.result(callee, () => positionalArguments([decorated]), place);
      });
      return results.filter(({ kind }) => kind === "instance");
    };
    return this.model.remember<Values>(this.model.bodyOf(decorated), "decorated", find, []);
  }

  /** The names of the decorators that may change which arguments are accepted. */
  wrappers({ node }: FunctionValue | ClassValue): string[] {
    return node.kind === "lambda" ? [] : decoratorNames(node.decorators).filter((name) => !TRANSPARENT.test(name));
  }

  /**
   * Whether the decorators of a changed function may still accept a call that its new signature rejects. A newly added
   * decorator is assumed to do so, unless the parameter was removed. An existing decorator is assumed to accept only
   * the parameters that it names.
   */
  mayAbsorb(
    old: FunctionValue | ClassValue,
    next: FunctionValue | ClassValue,
    parameter: string,
    isGone: boolean,
  ): boolean {
    const before = this.wrappers(old);
    const isNewlyWrapped = this.wrappers(next).some((name) => !before.includes(name) || /positional/i.test(name));
    return this.mentionsParameter(next, parameter) || (isNewlyWrapped && !isGone);
  }

  /** Whether a decorator mentions a parameter by name, and so may still accept it. */
  mentionsParameter(decorated: FunctionValue | ClassValue, parameter: string): boolean {
    const owner = decorated.node.kind === "def" && decorated.node.name === "__init__" ? ownerOf(decorated) : null;
    return [decorated, ...(owner ? [owner] : [])].some(({ node, place }) => {
      return node.kind !== "lambda" && node.decorators.some((decorator) => this.#mentions(decorator, parameter, place));
    });
  }

  #mentions(decorator: Expression, name: string, place: Place): boolean {
    const isNamed = descendants(decorator).some((part) => {
      if (part.kind === "call") return part.arguments.some(({ keyword }) => keyword === name);
      return part.kind === "string" && part.value === name;
    });
    return (
      isNamed ||
      this.model.evaluate(withoutArguments(decorator), place).some((wrapper) => {
        return (
          (wrapper.kind === "function" || wrapper.kind === "class") &&
          this.model.search.mentions(this.model.bodyOf(wrapper), name)
        );
      })
    );
  }
}
