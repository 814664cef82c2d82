import { type ApiComparison, compareApi, withoutChanges } from "../compare/api/compare-api.js";
import { findContent } from "../compare/findings/find-content.js";
import { compareMetadata } from "../compare/metadata/compare-metadata.js";
import { createSources, type Sources } from "../compare/sources.js";
import type { Update } from "../model/distribution.js";
import type { NotChecked } from "../model/finding.js";
import { statedOrigins } from "../source/stated-origins.js";
import { loadPythonParser } from "./workers/python-parser.js";
import { limit, type LimitName, pastLimit } from "../model/limits.js";
import { Release } from "../compare/release.js";

/** The steps that read metadata and Python. They are a module of their own so that a plain diff never loads them. */
export async function analyse(update: Update) {
  const sources = createSources(await loadPythonParser());
  const metadata = compareMetadata(update);
  const exceeded = exceededLimit(update);
  const api = exceeded ? skippedApi(update, sources, exceeded) : compareApi(update, sources);
  const content = findContent(update, sources, { calls: !exceeded });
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

/** The model takes about 30 times the size of the modified source. Refusing early beats running out of heap. */
function exceededLimit({ pairs }: Update): LimitName | null {
  const sizes = pairs.flatMap(({ status, old, new: now }) =>
    status !== "unchanged" && old && now?.path.endsWith(".py") && now.size <= limit("pythonFileBytes") ? now.size : [],
  );
  if (sizes.length > limit("changedModules")) return "changedModules";
  return sizes.reduce((sum, size) => sum + size, 0) > limit("changedSourceBytes") ? "changedSourceBytes" : null;
}

function skippedApi(update: Update, sources: Sources, exceeded: LimitName): ApiComparison {
  return {
    ...withoutChanges(new Release(update.new, sources)),
    notChecked: [{ what: "its API, what it breaks, and its calls", why: pastLimit(exceeded), unscanned: true }],
  };
}
