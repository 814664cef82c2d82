import { posix } from "node:path";
import { type RelatedFile, type ProjectContext, lockContext, manifestContext, requirementsContext } from "./context.js";
import type { FileVersion } from "./file-pair.js";
import { formatOf } from "./formats/formats.js";
import { inlineScript } from "./formats/inline-script.js";
import { uvLock } from "./formats/uv-lock.js";
import { type IncludeGraph, counterpartOf, walkIncludes } from "./includes.js";
import { memoize, once } from "../model/memo.js";
import { isScriptLock, locksIn, type Project, projectOf } from "./project.js";
import { fileIfListed, type Side } from "./sides.js";

/** One side's files, read when first needed. */
export interface RelatedFiles {
  includes(): Promise<IncludeGraph>;
  contextOf(file: FileVersion): Promise<ProjectContext>;
}

/** `extraRoots` are requirements files that cannot be recognised by their names. */
export function relatedFilesOf(side: Side, extraRoots: ReadonlySet<string>): RelatedFiles {
  const isRoot = (path: string) =>
    formatOf(path)?.kind === "requirements" || extraRoots.has(path) || extraRoots.has(counterpartOf(path) ?? "");
  const includes = once(() => walkIncludes(side, isRoot));
  const projects = memoize((folder: string) => projectOf(side, folder));

  async function lockFiles({ folders }: Project): Promise<RelatedFile[]> {
    const locks = await Promise.all(folders.map((folder) => locksIn(side, folder)));
    return locks.flat().map(({ content }) => ({ content, locks: true }));
  }

  /** The requirements files beside a manifest, or in the `requirements` folder next to it. */
  async function requirementsFiles(folder: string): Promise<RelatedFile[]> {
    const { folders } = await side.listing();
    const paths = [folder, posix.join(folder, "requirements")]
      .flatMap((each) => folders.get(each) ?? [])
      .filter(isRoot);
    if (paths.length === 0) return [];
    const graph = await includes();
    return paths.flatMap((path) => {
      const content = graph.files.get(path);
      return content ? [{ content, locks: content.compiled === true, source: graph.sourceOf(path) }] : [];
    });
  }

  async function contextOf(file: FileVersion): Promise<ProjectContext> {
    if (isScriptLock(file.path)) return lockContext(file.content, []);
    const folder = posix.dirname(file.path);
    const project = await projects(folder);
    if (file.format === inlineScript) {
      const lock = await fileIfListed(side, `${file.path}.lock`, uvLock);
      return manifestContext([file, ...project.manifests], lock ? [{ content: lock, locks: true }] : [], []);
    }
    switch (file.format.kind) {
      case "lock":
        return lockContext(file.content, project.manifests);
      case "manifest":
        return manifestContext(
          [file, ...project.manifests],
          ...(await Promise.all([lockFiles(project), requirementsFiles(folder)])),
        );
      case "requirements": {
        const [graph, locks] = await Promise.all([includes(), lockFiles(project)]);
        return requirementsContext(file, graph, project.manifests, locks);
      }
    }
  }

  return { includes, contextOf };
}
