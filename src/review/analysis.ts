import { compareApi } from "../compare/api/compare-api.js";
import { findContent } from "../compare/findings/find-content.js";
import { compareMetadata } from "../compare/metadata/compare-metadata.js";
import { createSources } from "../compare/sources.js";
import type { Update } from "../model/distribution.js";
import type { NotChecked } from "../model/finding.js";
import { statedOrigins } from "../source/stated.js";
import { loadPythonParser } from "./workers/python-parser.js";

/** The steps that read metadata and Python. They are a module of their own so that a plain diff never loads them. */
export async function analyse(update: Update) {
  const sources = createSources(await loadPythonParser());
  const metadata = compareMetadata(update);
  const api = compareApi(update, sources);
  const content = findContent(update, sources);
  const { repositories, ...notes } = statedOrigins(update);
  const unscanned = content.notChecked.map((gap): NotChecked => ({ ...gap, unscanned: true }));
  const steps = [{ ...content, notChecked: unscanned }, metadata, api];
  return {
    contents: {
      ...(metadata.profile && { profile: metadata.profile }),
      ...notes,
      metadata: metadata.changes,
      api: api.changes,
      deprecated: api.deprecated,
      findings: steps.flatMap(({ findings }) => findings),
      notChecked: steps.flatMap(({ notChecked }) => notChecked),
    },
    forRepositories: { repositories, needs: metadata.needs, code: api.code },
  };
}
