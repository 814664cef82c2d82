import { WheelwatchError } from "../../model/errors.js";
import { quoteSome } from "../../model/text.js";
import { gitIn } from "./run.js";

/** In a fork's checkout, pull requests belong to `upstream`. */
const USUAL_REMOTES = ["upstream", "origin"];

export interface Remote {
  readonly name: string;
  /** It may hold credentials, so it is never shown. */
  readonly url: string;
  /** The checkout has other remotes. */
  readonly isOneOfMany: boolean;
}

/** The remote that a bare pull request number refers to. */
export async function findRemote(): Promise<Remote> {
  const git = gitIn(".");
  const names = (await git(["remote"])).toString().split(/\r?\n/).filter(Boolean);
  const name = USUAL_REMOTES.find((each) => names.includes(each)) ?? (names.length === 1 ? names[0] : undefined);
  if (name === undefined) {
    const cause = names.length === 0 ? "no remote" : `the remotes ${quoteSome(names)}, and no \`origin\``;
    throw new WheelwatchError("git", `this checkout has ${cause}`);
  }
  const url = (await git(["remote", "get-url", "--", name])).toString().trim();
  return { name, url, isOneOfMany: names.length > 1 };
}
