import { lastName } from "../../python/syntax/imports.js";

/** The attributes that Python sets on every module, or that it reads itself. */
const MODULE_DUNDER =
  /^__(?:all|getattr|dir|path|doc|name|file|package|spec|loader|annotations|docformat|metaclass)__$/;
const TEST_SUITE = /(?:^|\.)(?:tests|conftest)(?:\.|$)/;
const TEST_MODULE = /(?:^|\.)(?:tests?|testing)\.(?:.*\.)?test_\w+$|(?:^|\.)test\.\w+_test$/;

export function isModuleDunder(name: string): boolean {
  return MODULE_DUNDER.test(name);
}

/** Part of the package's own test suite. */
export function isInTestSuite(module: string): boolean {
  return TEST_SUITE.test(module) || isTestModule(module);
}

/** Whether a module contains test cases, which other code does not import. */
export function isTestModule(module: string): boolean {
  return lastName(module).includes("test") && TEST_MODULE.test(module);
}

export function isPublicModule(module: string): boolean {
  return !module.startsWith("_") && !module.includes("._") && !isInTestSuite(module);
}
