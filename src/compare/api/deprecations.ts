// Finds the public names that an update newly deprecates, whether or not the repository uses them.
import type { Definition, Deprecation, Remedy } from "../../model/api.js";
import { distinct } from "../../model/group.js";
import { limit } from "../../model/limits.js";
import { byText } from "../../model/text.js";
import type { Module } from "../../python/semantic/environment.js";
import { mayContain, passesFilter } from "../../python/semantic/filters.js";
import type { Frame } from "../../python/semantic/frame.js";
import type { Model } from "../../python/semantic/model.js";
import { nameOf } from "../../python/semantic/values.js";
import { lastName } from "../../python/syntax/imports.js";
import { decoratorNames } from "../../python/syntax/walk.js";
import {
  type ClassOrFunction,
  definitionOf,
  isClassOrFunction,
  publicName,
  resolve,
  soleValue,
  whereBound,
} from "../definitions.js";
import { newHookNotice, newModuleNotice, newNotices } from "../remedies/new-notices.js";
import { NOTICE_WORDS } from "../remedies/notices.js";
import { isInTestSuite, isPublicModule } from "./public-names.js";
import type { ComparedReleases } from "./release-pair.js";

export function newDeprecations(releases: ComparedReleases): Deprecation[] {
  const { changes, new: next } = releases;
  const found = [...changes.changed, ...changes.added].flatMap((name) => {
    const module = next.module(name);
    if (!module || isInTestSuite(name) || !mayContain(module.text(), NOTICE_WORDS)) return [];
    return [...ofModule(module, releases), ...ofDefinitions(next.model.topLevel(module), releases)];
  });
  // A package and its submodule often expose one name with the same warning. Only the shorter path is kept.
  const shortestFirst = found.filter(({ name }) => isPublicModule(name)).sort((a, b) => a.name.length - b.name.length);
  return distinct(shortestFirst, deprecationKey)
    .sort((a, b) => byText(a.name, b.name))
    .slice(0, limit("apiChanges"));
}

/** A key that is equal for every import path to the same deprecated object. */
function deprecationKey({ name, parameter, advice, definition }: Deprecation): string {
  return [lastName(name), parameter, advice ?? name, definition?.path].join("\n");
}

/** The deprecation of the module itself, or else those of the names that its `__getattr__` provides. */
function ofModule(module: Module, { old, new: next, remedies }: ComparedReleases): Deprecation[] {
  const before = old.module(module.name);
  if (!before || module.path === null) return [];
  const models = { old: old.model, new: next.model };
  const notice = newModuleNotice(before, module, models);
  if (notice) return [entry(module.name, remedies.forModule(module, next.model), { path: module.path, line: 1 })];
  return next.model.hooks.candidates(module).flatMap((name) => {
    const [was, is] = [old.lookup(before, name), next.lookup(module, name)];
    const hookNotice = was.status === "found" && is.status === "found" && newHookNotice(was, is, models);
    if (!hookNotice) return [];
    const remedy = remedies.forDeprecatedName({ kind: "module", module }, name, hookNotice);
    return entry(`${module.name}.${name}`, remedy, whereBound(is));
  });
}

/** The deprecations among a module's functions and classes, or among a class's members. */
function ofDefinitions(frame: Frame, releases: ComparedReleases): Deprecation[] {
  const { old, new: next, remedies } = releases;
  const models = { old: old.model, new: next.model };
  return candidatesIn(frame, next.model).flatMap((value) => {
    const name = publicName(value, next.model);
    const before = soleValue(resolve(name, old.model)) ?? memberBefore(name, old.model);
    if (!isClassOrFunction(before) || !passesFilter(!hasSameSource(before, value))) return [];
    const own = newNotices(before, value, models).map((notice) => ({
      ...entry(name, remedies.forDeprecated(value, notice), definitionOf(value)),
      ...(notice.parameter !== undefined && { parameter: notice.parameter }),
    }));
    const isWhole = own.some(({ parameter }) => parameter === undefined);
    return value.kind === "class" && !isWhole ? [...own, ...ofDefinitions(next.model.bodyOf(value), releases)] : own;
  });
}

/** `resolve` gives no value for a property, so the member is looked up on its class. */
function memberBefore(name: string, model: Model) {
  const owner = soleValue(resolve(name.slice(0, name.lastIndexOf(".")), model));
  return owner?.kind === "class" ? soleValue(model.classes.member(owner, lastName(name)).values()) : undefined;
}

function candidatesIn(frame: Frame, model: Model): ClassOrFunction[] {
  return [...frame.scope.bindings].flatMap(([name, bindings]) => {
    if (name.startsWith("_") || !bindings.some(({ kind }) => kind === "def" || kind === "class")) return [];
    const value = soleValue(model.names.valuesOf(model.names.final(name, frame), name));
    if (!isClassOrFunction(value) || value.node.kind === "lambda" || nameOf(value) !== name) return [];
    const words = `${decoratorNames(value.node.decorators).join(" ")} ${value.node.body.text}`;
    return value.place.frame === frame && mayContain(words, NOTICE_WORDS) ? value : [];
  });
}

function hasSameSource({ node: a }: ClassOrFunction, { node: b }: ClassOrFunction): boolean {
  if (a.kind === "lambda" || b.kind === "lambda") return false;
  return a.body.text === b.body.text && a.decorators.length + b.decorators.length === 0;
}

function entry(name: string, remedy: Remedy, definition: Definition | undefined): Deprecation {
  return { name, ...remedy, ...(definition && { definition }), uses: [] };
}
