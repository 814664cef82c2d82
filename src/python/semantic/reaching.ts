// Reaching definitions: which of a name's bindings may be in effect at a point.
//
//     a = 1            # replaced on every path
//     if b: a = 2      # reaches
//     else: a = 3      # reaches, unless `b` is known to be true
//     print(a)
import type { Arm, Binding, Flow, Point } from "./scope.js";

export interface Reaching {
  /** In reverse source order. */
  readonly bindings: readonly Binding[];
  /** True when every path from the start of the scope binds the name. */
  readonly isBound: boolean;
}

/** `bindings` must be in source order. An arm whose end is unreachable contributes no bindings to the code after it. */
export function reaching(bindings: readonly Binding[], at: Point, isReachable: (flow: Flow) => boolean): Reaching {
  const found = new Set<Binding>();

  /**
   * Collects the bindings in an arm before `order`, and returns whether every path through that part binds the name.
   */
  function scan(arm: Arm, order: number): boolean {
    for (let index = lastBefore(bindings, order); ;) {
      const binding = bindings[index];
      if (!binding || binding.at.order < arm.start) return false;
      if (binding.at.arm === arm) {
        found.add(binding);
        if (binding.kind !== "declared") return true;
        index--;
        continue;
      }
      let { choice } = binding.at.arm;
      while (choice && choice.parent !== arm) choice = choice.parent.choice;
      if (!choice) return false;
      const live = choice.arms.filter(({ exit, isTyping }) => !isTyping && isReachable(exit));
      const isCovered = live.map((one) => scan(one, one.end)).every(Boolean) && live.length > 0;
      if (isCovered) return true;
      if (choice.kind === "try" && live[0] !== choice.arms[0]) addBeforeFailure(choice.arms[0]);
      index = lastBefore(bindings, choice.start);
    }
  }

  /** A `try` keeps what it bound before the statement that failed. */
  function addBeforeFailure(body: Arm | undefined): void {
    for (let index = lastBefore(bindings, body?.end ?? 0); ; index--) {
      const binding = bindings[index];
      if (!body || !binding || binding.at.order < body.start) return;
      if (isReachable(binding.at.flow)) found.add(binding);
    }
  }

  let { arm, order } = at;
  while (!scan(arm, order)) {
    const { choice } = arm;
    if (!choice) return { bindings: [...found], isBound: false };
    if (choice.kind === "loop") scan(arm, arm.end);
    if (choice.kind === "try" && arm !== choice.arms[0]) addBeforeFailure(choice.arms[0]);
    [arm, order] = [choice.parent, choice.start];
  }
  return { bindings: [...found], isBound: true };
}

function lastBefore(bindings: readonly Binding[], order: number): number {
  let [low, high] = [0, bindings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((bindings[middle]?.at.order ?? Infinity) < order) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
