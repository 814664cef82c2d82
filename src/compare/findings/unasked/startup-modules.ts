import type { Member } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quote } from "../../../model/text.js";
import { groupsOf } from "../grouping.js";
import type { Rule } from "../scan.js";
import { firstNewStatement } from "./statements.js";

/** As a module or a package, in source, bytecode or an extension. */
const STARTUP_MODULE = /^((?:site|user)customize)(?:\/__init__)?\.(?:py|pyc|(?:[\w-]+\.)?(?:so|pyd))$/;

/** `sitecustomize` and `usercustomize`, which `site` imports. */
export const startupModules: Rule = (scan) => {
  const changed = [...scan.changed.keys()].filter(startupName).flatMap((member) => {
    const counterpart = scan.changed.get(member);
    const old = counterpart && startupName(counterpart) ? counterpart : null;
    const place = member.installPath.endsWith(".py") ? firstNewStatement(member, old) : {};
    return old && !place ? [] : [{ member, verb: old ? "Changes" : "Adds", place }];
  });
  return groupsOf(changed, ({ member }) => startupName(member)).map(([{ member, verb, place }]) => {
    const message = `${verb} ${quote(member.installPath)}, which is imported at every interpreter start.`;
    return finding("startup-module", "high", message, { path: member.path, ...place });
  });
};

function startupName({ destination, installPath }: Member): string | undefined {
  return destination === "site-packages" ? STARTUP_MODULE.exec(installPath)?.[1] : undefined;
}
