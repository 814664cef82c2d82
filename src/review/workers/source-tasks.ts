import { pairUp } from "../../compare/files/pairing.js";
import type { AttestationTask } from "../../source/attestation.js";
import type { Evidence } from "../../source/mismatch.js";
import type { Tree } from "../../source/tree.js";
import { completeSides, type OldAndNew, withDistributions } from "../../wheel/open-pair.js";
import type { ArchiveInput } from "../../wheel/open.js";

/** The worker tasks that verify a release's attestations and compare it with its commit. */
export const SOURCE_TASKS = {
  async verifyProvenance(task: AttestationTask) {
    const { verifyProvenance } = await import("../../source/attestation.js");
    return verifyProvenance(task);
  },

  async matchTree({ archives, side, tree }: { archives: OldAndNew<ArchiveInput>; side: "old" | "new"; tree: Tree }) {
    const { matchTree } = await import("../../source/match.js");
    return withDistributions(archives, async (sides) => {
      await completeSides(sides);
      return matchTree(sides[side] ?? sides.new, tree);
    });
  },

  async judgeSource({ archives, evidence }: { archives: OldAndNew<ArchiveInput>; evidence: Evidence }) {
    const { judge } = await import("../../source/mismatch.js");
    const { loadPythonParser } = await import("./python-parser.js");
    return withDistributions(archives, async (sides) => {
      await completeSides(sides);
      return judge(pairUp(sides.old, sides.new), evidence, await loadPythonParser());
    });
  },
};
