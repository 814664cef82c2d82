import type { Distribution } from "../../../model/distribution.js";
import type { Sources } from "../../sources.js";
import { Behaviour } from "./combinations.js";
import { ImportTime } from "./import-time.js";
import { Tracer } from "./origins.js";
import { Program } from "./program.js";
import { Resolver } from "./resolver.js";

/** The questions that the call rules ask of one release. Nothing is read until one is asked. */
export interface Analysis {
  readonly program: Program;
  readonly tracer: Tracer;
  readonly importTime: ImportTime;
  readonly behaviour: Behaviour;
}

export function analyse(distribution: Distribution, sources: Sources): Analysis {
  const program = new Program(distribution, sources);
  const resolver = new Resolver(program);
  const tracer = new Tracer(resolver);
  return { program, tracer, importTime: new ImportTime(resolver), behaviour: new Behaviour(tracer) };
}

/** Both releases. An added package has no old one. */
export interface Analyses {
  readonly old: Analysis | null;
  readonly new: Analysis;
}

/** Gives the second and later items of a key, within one list, keys of their own. */
export function numbered<T extends { readonly key: string }>(items: readonly T[]): T[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const count = counts.get(item.key) ?? 0;
    counts.set(item.key, count + 1);
    return count === 0 ? item : { ...item, key: `${item.key} #${count}` };
  });
}
