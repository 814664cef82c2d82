// Answers "what does this name mean?" for one environment. It works lazily, backwards from where the name is used.
//
//     app = Flask(__name__)        # an instance of the class that `flask.Flask` leads to
//     client = app.test_client()   # what that method's annotation or body gives
//     client.cookie_jar            # found, missing or unknown
import { limit } from "../../model/limits.js";
import { memoize } from "../../model/memo.js";
import type { Expression } from "../syntax/tree.js";
import { Annotations } from "./annotations.js";
import { Attributes } from "./attributes.js";
import { Calls } from "./calls.js";
import { Classes } from "./classes.js";
import { Collections } from "./collections.js";
import { Conditions } from "./conditions.js";
import { Decorators } from "./decorators.js";
import { Environment, type Installation, type Module } from "./environment.js";
import { Expressions } from "./expressions.js";
import { Fields } from "./fields.js";
import { Frame, type Place } from "./frame.js";
import { Hooks } from "./hooks.js";
import { Library } from "./library.js";
import { Modules } from "./modules.js";
import { Names } from "./names.js";
import type { Binding, Definition } from "./scope.js";
import { Search } from "./search.js";
import { Signatures } from "./signatures.js";
import { type ClassValue, distinct, type FunctionValue, UNKNOWN, type Value, type Values } from "./values.js";

export interface ModelOptions {
  /**
   * For code that may be written to mislead. A name may then have any value that is assigned to it, whatever the
   * conditions, and annotations and decorators are not trusted.
   */
  readonly isCautious?: boolean;
  /** The distributions under review. Their source is evaluated even where `Library` has a shortcut for it. */
  readonly subjects?: ReadonlySet<string>;
  /** Values that are kept first when an expression has too many. */
  isPreferred?(value: Value): boolean;
  /** Infers a parameter's values from information outside its function. */
  inferParameter?(parameter: Extract<Binding, { kind: "parameter" }>, frame: Frame, model: Model): Values;
}

const MAX_VALUES = 16;
const IN_PROGRESS = Symbol("in progress");

export class Model {
  readonly environment: Environment;
  readonly options: ModelOptions;
  /** The modules in which a chain of names or calls was longer than the `nestingDepth` limit. */
  readonly tooDeep = new Set<Module>();

  readonly annotations = new Annotations(this);
  readonly attributes = new Attributes(this);
  readonly calls = new Calls(this);
  readonly classes = new Classes(this);
  readonly collections = new Collections(this);
  readonly conditions = new Conditions(this);
  readonly decorators = new Decorators(this);
  readonly expressions = new Expressions(this);
  readonly fields = new Fields(this);
  readonly hooks = new Hooks(this);
  readonly library = new Library(this);
  readonly modules = new Modules(this);
  readonly names = new Names(this);
  readonly search = new Search(this);
  readonly signatures = new Signatures(this);
  #depth = 0;

  constructor(installation: Installation, options: ModelOptions = {}) {
    this.environment = new Environment(installation);
    this.options = options;
  }

  evaluate(expression: Expression, place: Place): Values {
    return this.rememberValues(place.frame, expression, () => this.expressions.evaluate(expression, place));
  }

  readonly topLevel = memoize((module: Module) => new Frame(module, null));

  /** The frame for the body of a function or class, shared by all of its calls. */
  inside(node: Definition, place: Place): Frame {
    const { frame } = place;
    // A lambda node is already the cache key for its value as an expression, so its body needs another key.
    const key = node.kind === "lambda" ? node.parameters : node;
    const known = frame.memory.get(key);
    if (known instanceof Frame) return known;
    // Values are compared by the identity of their place, so each definition gets a new place object.
    const own = { frame, at: place.at };
    const definition: ClassValue | FunctionValue =
      node.kind === "class"
        ? { kind: "class", node, place: own }
        : { kind: "function", node, place: own, role: "plain" };
    const body = new Frame(frame.module, definition);
    frame.memory.set(key, body);
    return body;
  }

  bodyOf({ node, place }: ClassValue | FunctionValue): Frame {
    return this.inside(node, place);
  }

  /** Caches a result for each frame. A computation that is circular or nested too deeply gets the fallback. */
  remember<Answer>(frame: Frame, question: unknown, answer: () => Answer, fallback: NoInfer<Answer>): Answer {
    const known = frame.memory.get(question);
    if (known !== undefined) return known === IN_PROGRESS ? fallback : (known as Answer);
    if (this.#depth >= limit("nestingDepth")) {
      this.tooDeep.add(frame.module);
      return fallback;
    }
    frame.memory.set(question, IN_PROGRESS);
    this.#depth++;
    const result = answer();
    this.#depth--;
    frame.memory.set(question, result);
    return result;
  }

  rememberValues(frame: Frame, question: unknown, answer: () => Values): Values {
    return this.remember(frame, question, () => this.#capped(distinct(answer())), UNKNOWN);
  }

  #capped(values: Values): Values {
    if (values.length <= MAX_VALUES) return values;
    const rank = (value: Value) => Number(!this.options.isPreferred?.(value));
    return [...values.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_VALUES - 1), ...UNKNOWN];
  }
}
