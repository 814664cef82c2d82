// The modules that Django imports by itself, from the apps that a repository's settings list.
import type { Module } from "../../python/semantic/environment.js";
import { mayContain } from "../../python/semantic/filters.js";
import type { Model } from "../../python/semantic/model.js";
import { lineage } from "../../python/syntax/imports.js";
import type { Expression } from "../../python/syntax/tree.js";
import { descendants, lastWord } from "../../python/syntax/walk.js";
import { DJANGO } from "../frameworks.js";

/** The modules in `names` that Django imports when a site with these files starts. */
export function appModules(names: readonly string[], files: readonly Module[], model: Model): string[] {
  const listed = new Set(files.flatMap((file) => appsIn(file, model)));
  const apps = new Set([...listed].map((app) => app.replace(DJANGO.appConfig, "")));
  const hasAdmin = DJANGO.admin.apps.some((app) => listed.has(app));
  const isLoaded = (part: string) => DJANGO.appModules.test(part) || (hasAdmin && part === DJANGO.admin.module);
  return names.filter((name) => lineage(name).some((app) => apps.has(app) && isLoaded(name.slice(app.length + 1))));
}

/** The list is often joined from several, such as `THIRD_PARTY_APPS`, and added to later. */
function appsIn(file: Module, model: Model): string[] {
  if (!mayContain(file.text(), DJANGO.appLists)) return [];
  const parts = model.search.everywhere(model.topLevel(file), DJANGO.appLists);
  const appListSteps = new Set(parts.filter(({ expression }) => isAppList(expression)).map(({ step }) => step));
  return parts
    .flatMap(({ expression, step }) =>
      appListSteps.has(step) ? expression : appListValues(expression).flatMap((list) => descendants(list)),
    )
    .flatMap((part) => (part.kind === "string" ? part.value : []));
}

/** `INSTALLED_APPS`, `settings.INSTALLED_APPS` or `options["INSTALLED_APPS"]` */
function isAppList(expression: Expression): boolean {
  return expression.kind === "subscript" ? isListKey(expression.index) : DJANGO.appLists.test(lastWord(expression));
}

/** The values in `configure(INSTALLED_APPS=…)` and `{"INSTALLED_APPS": …}`, without the other settings beside them. */
function appListValues(expression: Expression): Expression[] {
  if (expression.kind === "dict") return expression.entries.flatMap(({ key, value }) => (isListKey(key) ? value : []));
  const passed = expression.kind === "call" ? expression.arguments : [];
  return passed.flatMap(({ keyword, value }) => (DJANGO.appLists.test(keyword ?? "") ? value : []));
}

function isListKey(key: Expression | null): boolean {
  return key?.kind === "string" && DJANGO.appLists.test(key.value);
}
