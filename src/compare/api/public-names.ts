import { lastName } from "../../python/syntax/imports.js";

import type { Modules } from "./surface/modules.js";
import type { Binding } from "./surface/scope.js";

/** Python gives every module these, or reads them itself. */
const MACHINERY = /^__(?:all|getattr|dir|path|doc|name|file|package|spec|loader|annotations|docformat|metaclass)__$/;
const TYPE_VARIABLE = /^\w+ = (?:\w+\.)?(?:TypeVar|ParamSpec|TypeVarTuple)\(/;
const TEST_SUITE = /(?:^|\.)(?:tests|conftest)(?:\.|$)/;
const TEST_MODULE = /(?:^|\.)(?:tests?|testing)\.(?:.*\.)?test_\w+$|(?:^|\.)test\.\w+_test$/;

export function isMachinery(name: string): boolean {
  return MACHINERY.test(name);
}

/** Part of the package's own test suite. */
export function isInTestSuite(module: string): boolean {
  return TEST_SUITE.test(module) || isTestModule(module);
}

/** Holds tests, which nobody imports. */
export function isTestModule(module: string): boolean {
  return lastName(module).includes("test") && TEST_MODULE.test(module);
}

export function isPublicModule(module: string): boolean {
  return !module.startsWith("_") && !module.includes("._") && !isInTestSuite(module);
}

/** Whether a module means to offer a name. */
export function isPublicName(module: string, name: string, binding: Binding, modules: Modules): boolean {
  const list = modules.exports(module);
  if (list?.names.has(name)) return true;
  if (list?.exact && list.names.size > 0) return false;
  if (name.startsWith("_") && !(name.startsWith("__") && name.endsWith("__"))) return false;
  switch (binding.kind) {
    case "module":
      return binding.module.startsWith(`${module}.`);
    case "import":
      return binding.explicit || isReExport(module, name, binding.module, modules);
    case "value":
      return !TYPE_VARIABLE.test(binding.node?.text ?? "");
    default:
      return true;
  }
}

/** A package offers what it imports from its own folder. A module of nothing but imports offers all that are its release's. */
function isReExport(module: string, name: string, from: string, modules: Modules): boolean {
  const { scope, isFacade } = modules.source(module);
  if (!(isFacade ? modules.files.has(from) : `${from}.`.startsWith(`${module}.`))) return false;
  // A star also carries along whatever the other module merely imported.
  const starred = scope.bindings.has(name) ? undefined : modules.namespace(from).names.get(name);
  return !starred || isPublicName(from, name, starred, modules);
}
