import type { PatchRanges } from "../../compare/files/context.js";
import type { OldAndNew } from "../../wheel/open-pair.js";
import type { ArchiveInput } from "../../wheel/open.js";
import type { ComparisonTask } from "../comparison.js";
import { SOURCE_TASKS } from "./source-tasks.js";
import { USAGE_TASKS } from "./usage-tasks.js";

/** The work that would block the event loop. Each task takes and returns plain data, and loads only what it needs. */
const TASKS = {
  /** Returns JSON, which is what the cache stores, and is quicker than objects to pass between threads. */
  async compare(task: ComparisonTask): Promise<Uint8Array> {
    const { compareArchives } = await import("../comparison.js");
    return new TextEncoder().encode(JSON.stringify(await compareArchives(task)));
  },

  async readContexts({ old, patches }: { old: ArchiveInput; patches: readonly PatchRanges[] }) {
    const { withDistributions: withOpened } = await import("../../wheel/open-pair.js");
    const { contextsOf } = await import("../../compare/files/context.js");
    return withOpened({ old: null, new: old }, (sides) => contextsOf(patches, sides.new));
  },

  async loadAnalysis(_input: null): Promise<void> {
    await Promise.all([import("../comparison.js"), import("../analysis.js")]);
    await (await import("./python-parser.js")).loadPythonParser();
  },

  async parseDependencyFile({ bytes, path }: { bytes: Uint8Array; path: string }) {
    const { formatOf } = await import("../../bumps/formats/formats.js");
    const { parseInThisThread } = await import("../parsing.js");
    const format = formatOf(path);
    return format && parseInThisThread(bytes, path, format);
  },

  async planRanges(archives: OldAndNew<ArchiveInput>) {
    const { nextRanges } = await import("../../wheel/range-plan.js");
    return nextRanges(archives);
  },

  async planMetadata(archive: ArchiveInput) {
    const { metadataRanges } = await import("../../wheel/range-plan.js");
    return metadataRanges(archive);
  },

  async readMetadata(archive: ArchiveInput) {
    const { withDistributions: withOpened } = await import("../../wheel/open-pair.js");
    const { metadataOf } = await import("../../wheel/open.js");
    return withOpened({ old: null, new: archive }, (sides) => metadataOf(sides.new));
  },

  ...SOURCE_TASKS,
  ...USAGE_TASKS,
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

const HANDLERS: { [Name in TaskName]: (input: TaskInput<Name>) => Promise<TaskOutput<Name>> } = TASKS;

export function runTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
  return HANDLERS[name](input);
}
