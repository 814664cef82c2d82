// Models the builtins and standard library calls that return a module, an attribute, a version or their own argument.
// Everything else in the standard library is represented only by its dotted name.
import { normalizeName } from "../name.js";
import { firstName, importedModule, lastName } from "../syntax/imports.js";
import { parseVersion } from "../version.js";
import { lacks } from "./attributes.js";
import { concatenated } from "./collections.js";
import { asText, fold, isTruthy, isTuple } from "./constants.js";
import type { Frame, Place } from "./frame.js";
import { type Lookup, MISSING, UNKNOWN_LOOKUP } from "./lookup.js";
import { isVariadic } from "./parameters.js";
import { ModelPart } from "./part.js";
import { resultOfMethod } from "./standard-classes.js";
import {
  type Arguments,
  type ClassValue,
  collection,
  exactContents,
  external,
  type FunctionValue,
  instanceOf,
  isExternal,
  isKnown,
  isNone,
  type Lazy,
  literal,
  onlyString,
  ownerOf,
  qualifiedName,
  partialContents,
  stringsOf,
  UNKNOWN,
  type Value,
  type Values,
} from "./values.js";

const PYTHONS = [8, 9, 10, 11, 12, 13, 14];
const PLATFORM = new Map([
  ["sys.platform", ["linux", "win32", "darwin"]],
  ["os.name", ["posix", "nt"]],
  ["platform.system()", ["Linux", "Windows", "Darwin"]],
]);
const FLAGS = new Map([
  ["six.PY2", false],
  ["six.PY3", true],
  ["typing.TYPE_CHECKING", false],
]);
const BUILTINS = new Set(
  `__import__ abs all any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict
  dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash help hex id input int
  isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property range
  repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  basestring unicode unichr long xrange raw_input file buffer cmp reduce`.split(/\s+/),
);
const PARSES_VERSION =
  /(?:^|\.)(?:packaging(?:\.version)?|pkg_resources|distutils\.version|looseversion|semver)\.(?:parse(?:_version)?|(?:Loose|Strict)?Version)$/;
const RETURNS_ARGUMENT =
  /^(?:copy\.(?:deep)?copy|contextlib\.(?:a?closing|nullcontext)|asyncio\.(?:run|wait_for|shield)|weakref\.proxy|inspect\.unwrap|functools\.update_wrapper|types\.MappingProxyType|.*\.run_until_complete)$/;
const IMPORTS = /^(?:importlib\.)?(?:__import__|import_module)$|^pytest\.importorskip$|^sys\.modules\.get$/;
const METADATA = /^(?:importlib[._]metadata\.(version|distribution)|pkg_resources\.(get_distribution))$/;

export class Library extends ModelPart {
  isBuiltin(name: string): boolean {
    return (
      BUILTINS.has(name) ||
      /^(?:[A-Z]\w*(?:Error|Warning)|(?:Base)?Exception|KeyboardInterrupt|StopIteration)$/.test(name)
    );
  }

  /** What a dotted name outside the environment stands for. */
  value(dotted: string): Values {
    const name = dotted.replace(/^(?:builtins|__builtin__)\./, "");
    if (this.model.options.isCautious) return external(name);
    if (name === "sys.version_info") {
      const expected = Number(this.model.environment.installation.python?.split(".")[1] ?? PYTHONS.at(-1));
      // The patch number is high, since code that tests it is checking whether a fix is present.
      return [...new Set([expected, ...PYTHONS])].flatMap((minor) =>
        literal([3, minor, 99, "final", 0], minor !== expected),
      );
    }
    const flag = FLAGS.get(name);
    if (flag !== undefined) return literal(flag);
    return PLATFORM.get(name)?.flatMap((text, index) => literal(text, index > 0)) ?? external(name);
  }

  attribute(object: string, name: string): Lookup {
    const dotted = `${object}.${name}`;
    if (/^(?:str|bytes)\(\)$/.test(object) && lacks(object.slice(0, -2), name)) return MISSING;
    // A package whose source is available may be nested in a package whose source is not.
    const module = dotted.includes("(") ? UNKNOWN_LOOKUP : this.model.modules.import(dotted);
    return module.status === "found" ? module : { ...UNKNOWN_LOOKUP, values: () => this.value(dotted) };
  }

  item(object: string, key: string | null): Values {
    if (key === null) return UNKNOWN;
    if (object === "sys.modules") return this.#imported(key);
    return object === "builtins" || /^ctypes\.(?:c|py|win|ole)dll$/.test(object)
      ? this.value(`${object}.${key}`)
      : UNKNOWN;
  }

  /** "str()" or "bytes()" when the value is an instance of that type, and otherwise null. */
  textType(value: Value | undefined): string | null {
    if (value?.kind === "literal") return typeof value.value === "string" ? "str()" : null;
    return value && value.kind === "external" && isExternal(value, /^(?:str|bytes)\(\)$/) ? value.name : null;
  }

  /** Evaluates a call such as `Version("1.2")` to a version constant, even when the parser's source is available. */
  version(callee: ClassValue | FunctionValue | string, passed: Lazy<Arguments>): Values | null {
    const isParser = PARSES_VERSION.test(
      typeof callee === "string"
        ? callee
        : callee.node.kind !== "lambda" && /version|parse/i.test(callee.node.name)
          ? qualifiedName(callee)
          : "",
    );
    const text = isParser ? onlyString(passed().positional[0]?.values() ?? []) : null;
    // When the parser's own distribution is under review, its objects must not be reduced to constants.
    const isSubject = typeof callee !== "string" && this.model.options.subjects?.has(callee.place.frame.module.origin);
    return text !== null && parseVersion(text) && !isSubject ? literal({ version: text }) : null;
  }

  call(name: string, lazy: Lazy<Arguments>, place: Place): Values {
    const known = this.version(name, lazy) ?? (this.#isModelled(name) ? this.#modelledCall(name, lazy(), place) : null);
    if (known?.every(isKnown) || (known && !this.model.options.isCautious && !/^(?:str|bytes)$/.test(name)))
      return known;
    const [, type = "", method = ""] = /^(\w+)\(\)\.(\w+)$/.exec(name) ?? [];
    const result =
      /^base64\.\w+(?:en|de)code$/.test(name) && !this.model.options.isCautious
        ? "bytes"
        : resultOfMethod(type, method);
    return [...(known ?? []).filter(isKnown), ...this.value(`${result ?? name}()`)];
  }

  #isModelled(name: string): boolean {
    return (
      BUILTINS.has(name) ||
      /^(?:typing|typing_extensions|functools|collections|inspect)\./.test(name) ||
      [RETURNS_ARGUMENT, IMPORTS, METADATA].some((one) => one.test(name)) ||
      name.includes("enter_")
    );
  }

  #modelledCall(name: string, passed: Arguments, place: Place): Values | null {
    const { attributes, annotations, collections, fields, signatures } = this.model;
    const argument = (index: number) => passed.positional[index]?.values() ?? UNKNOWN;
    const count = passed.positional.length;
    if (RETURNS_ARGUMENT.test(name)) return argument(0);
    if (IMPORTS.test(name)) return this.#importCall(name, passed, place.frame);
    if (METADATA.test(name)) return this.#metadata(name, onlyString(argument(0)));
    if (/ExitStack\(\)\.enter_(?:async_)?context$/.test(name))
      return argument(0).flatMap((value) => this.model.calls.entered(value, place));
    switch (name.replace(/^typing_extensions\./, "typing.")) {
      case "getattr":
      case "hasattr": {
        const names = stringsOf(argument(1));
        if (names.length === 0 || (names.length < argument(1).length && !this.model.options.isCautious)) return UNKNOWN;
        const lookups = argument(0).flatMap((object) =>
          names.map((one) => ({ object, lookup: attributes.get(object, one) })),
        );
        if (name === "hasattr") return lookups.flatMap(({ object, lookup }) => presence(object, lookup));
        return lookups.flatMap(({ object, lookup }) => {
          const isThere = presence(object, lookup).every((one) => one.kind === "literal" && one.value === true);
          return [...lookup.values(), ...(isThere || count < 3 ? [] : argument(2))];
        });
      }
      case "functools.partial":
      case "functools.partialmethod":
        return [
          { kind: "partial", callees: argument(0), passed: { ...passed, positional: passed.positional.slice(1) } },
        ];
      case "staticmethod":
      case "classmethod":
      case "property":
      case "functools.cached_property": {
        const role = name === "staticmethod" ? "static" : name === "classmethod" ? "class" : "property";
        return argument(0).flatMap((value): Values =>
          value.kind === "function" ? [{ ...value, role }] : role === "static" ? [value] : UNKNOWN,
        );
      }
      case "typing.cast": {
        const type = passed.positional[0]?.expression;
        return annotations.cast(type ? annotations.instances(type, place) : UNKNOWN, () => argument(1));
      }
      case "typing.TypeVar":
        return [
          {
            kind: "type-variable",
            name: onlyString(argument(0)) ?? "",
            bound: passed.keywords.get("bound")?.expression ?? null,
            place,
          },
        ];
      case "collections.namedtuple":
      case "typing.NamedTuple":
        return fields.namedTuple(passed, place);
      case "inspect.signature":
      case "inspect.getfullargspec": {
        const [callee, ...others] = argument(0);
        const all = callee && others.length === 0 ? signatures.of(callee)?.parameters.all : undefined;
        const keys = (list = all ?? []) =>
          exactContents(list.map((one) => ({ key: () => literal(one.name), value: () => UNKNOWN })));
        const args = collection("dict", () =>
          keys(all?.filter((one) => !isVariadic(one) && one.kind !== "keyword-only")),
        );
        return all ? [{ kind: "record", fields: { parameters: collection("dict", keys), args } }] : UNKNOWN;
      }
      case "super":
        return superOf(count > 0 ? argument(0) : null, place.frame, (frame) => this.#self(frame));
      case "vars":
      case "globals":
      case "locals": {
        const isModule = name === "globals" || (count === 0 && !place.frame.definition);
        return (isModule ? [{ kind: "module", module: place.frame.module } as const] : argument(0)).map((of) => ({
          kind: "namespace",
          of,
        }));
      }
      case "type":
        return count === 1 ? argument(0).flatMap((value) => (value.kind === "instance" ? value.of : UNKNOWN)) : UNKNOWN;
      case "dict":
      case "collections.OrderedDict":
        return collection("dict", () => {
          const given = count > 0 ? collections.merged(argument(0)) : exactContents([]);
          const named = [...passed.keywords].map(([key, one]) => ({
            key: () => literal(key),
            value: one.values,
            site: one.site ?? { ...place, line: one.line },
            passed: one.expression ? undefined : one,
          }));
          const isSure = ![...passed.keywords.values()].some(({ isUnsure }) => isUnsure) && !passed.hasMoreKeywords;
          const isRegistry = count + named.length === 0 && !place.frame.isInFunction;
          const isMapping = given.entries.every(({ key }) => key) && !isRegistry;
          return concatenated([
            isMapping ? given : partialContents([]),
            { entries: named, isComplete: !passed.hasMoreKeywords, isExact: isSure },
          ]);
        });
      case "list":
      case "tuple":
      case "set":
      case "frozenset":
      case "sorted":
      case "reversed":
      case "iter":
      case "filter":
        return collection(name === "tuple" ? name : name.endsWith("set") ? "set" : "list", () => {
          const source = argument(name === "filter" ? 1 : 0);
          if (source.some(({ kind }) => kind === "instance"))
            return partialContents([{ value: () => source.flatMap((one) => collections.each(one, place)) }]);
          const { entries, isComplete, isExact } = count === 0 ? partialContents([]) : collections.merged(source);
          return {
            entries: entries.map(({ key, value, site }) => ({ value: key ?? value, site })),
            isComplete,
            isExact: isExact && /^(?:list|tuple|\w*set)$/.test(name),
          };
        });
      case "next":
      case "min":
      case "max":
        return count === 1 || name === "next"
          ? [...argument(0).flatMap((value) => collections.each(value, place)), ...UNKNOWN]
          : UNKNOWN;
      case "enumerate":
      case "zip": {
        const columns = [
          ...(name === "zip" ? [] : [UNKNOWN]),
          ...passed.positional.slice(0, name === "zip" ? count : 1).map(({ values }) => values()),
        ];
        const row = collection("tuple", () =>
          exactContents(
            columns.map((column) => ({ value: () => column.flatMap((one) => collections.each(one, place)) })),
          ),
        );
        return collection("list", () => partialContents([{ value: () => row }]));
      }
      case "map":
        return argument(0).every((value) => isExternal(value, "int"))
          ? fold([argument(1)], (parts) => (isTuple(parts) ? integers(parts) : undefined))
          : null;
      case "int":
      case "float":
        return fold([argument(0)], (text) => integers([text], name === "float")?.[0]);
      case "str":
        return fold([argument(0)], asText);
      case "bool":
        return fold([argument(0)], isTruthy);
      case "len":
        return argument(0).flatMap((value) => {
          const { entries, isExact } = collections.contentsOf(value);
          return isExact ? literal(entries.length) : UNKNOWN;
        });
      default:
        return null;
    }
  }

  #self(method: Frame): Values {
    const [first] = method.scope.parameters;
    return first ? this.model.names.valuesOf(this.model.names.all(first.name, method).slice(-1), first.name) : UNKNOWN;
  }

  #importCall(name: string, passed: Arguments, frame: Frame): Values {
    const [first, second] = passed.positional;
    const names = first ? stringsOf(first.values()) : [];
    if (names.length === 0) return UNKNOWN;
    const anchor = onlyString((second ?? passed.keywords.get("package"))?.values() ?? []);
    const hasFromList = passed.positional.length > 3 || passed.keywords.has("fromlist");
    return names.flatMap((written) => {
      const module = written.replace(/^\.+/, "");
      const statement = { kind: "from", line: 0, level: written.length - module.length, module, names: [] } as const;
      const absolute = importedModule(statement, anchor === null ? frame.module : { name: anchor, isPackage: true });
      const values = this.#imported(absolute, frame);
      if (name === "sys.modules.get") return [...values, ...UNKNOWN];
      return name.endsWith("__import__") && !hasFromList && values.length > 0
        ? this.#imported(firstName(absolute), frame)
        : values;
    });
  }

  #imported(name: string, frame?: Frame): Values {
    return this.model.modules.import(name, frame?.module).values();
  }

  #metadata(name: string, distribution: string | null): Values {
    const text = distribution === null ? undefined : this.model.environment.version(normalizeName(distribution));
    if (text === undefined) return UNKNOWN;
    const version = literal(text);
    return lastName(name) === "version"
      ? version
      : [{ kind: "record", fields: { version, parsed_version: literal({ version: text }) } }];
  }
}

/** An attribute that a method sets may not have been set yet. */
function presence(object: Value, { status, sources, owner }: Lookup): Values {
  if (isNone(object)) return literal(false);
  const mayBeUnset =
    object.kind === "instance" && (!owner || sources.some(({ binding }) => binding.kind === "declared"));
  if (status === "missing") return object.kind === "instance" && !object.isExact ? UNKNOWN : literal(false);
  return status === "unknown" || mayBeUnset ? UNKNOWN : literal(true);
}

function integers(parts: readonly unknown[], withFraction = false): number[] | undefined {
  const pattern = withFraction ? /^\d+(?:\.\d+)?$/ : /^\d+$/;
  return parts.every((part) => pattern.test(String(part))) ? parts.map(Number) : undefined;
}

function superOf(stated: Values | null, frame: Frame, selfIn: (method: Frame) => Values): Values {
  let method: Frame | null = frame.withoutLocals;
  while (method?.definition && !(method.definition.kind === "function" && ownerOf(method.definition)))
    method = method.parent;
  const [after] = stated ?? [method?.definition && ownerOf(method.definition)];
  if (!method || after?.kind !== "class") return UNKNOWN;
  const [self] = selfIn(method);
  return [
    {
      kind: "super",
      after,
      self: self?.kind === "instance" || self?.kind === "class" ? self : instanceOf(after, false),
    },
  ];
}
