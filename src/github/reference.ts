import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { idSchema, nameSchema } from "./ids.js";

const SHORT = /^(?<owner>[^/]+)\/(?<repo>[^/#]+)#(?<number>\d+)$/;
const PAGE = /^\/(?<owner>[^/]+)\/(?<repo>[^/]+)\/pull\/(?<number>\d+)(?:\/|$)/;
/** git's short form for SSH, `git@host:owner/repo`. */
const SCP_LIKE = /^([^/]+):(?!\/\/)\/?/;
const CLONE_PATH = /^\/(?<owner>[^/]+)\/(?<repo>[^/]+?)(?:\.git)?\/?$/;

const partsSchema = z.object({
  owner: nameSchema,
  repo: nameSchema,
  number: z.string().transform(Number).pipe(idSchema),
});

export interface Reference extends z.infer<typeof partsSchema> {
  /** Set when it was given as a URL. */
  readonly host?: string;
}

/** Parses `OWNER/REPO#N`, or the URL of any of a pull request's pages. */
export function parseReference(text: string): Reference {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  const parts = partsSchema.safeParse((url ? PAGE.exec(url.pathname) : SHORT.exec(text))?.groups);
  if (parts.success) return { ...parts.data, ...(url && { host: url.host }) };
  throw new WheelwatchError("usage", `${quote(url ? url.origin + url.pathname : text)} does not name a pull request`, {
    remedy: "Write OWNER/REPO#NUMBER, or its URL.",
  });
}

/** Refers to a pull request of the repository with this clone URL. Null when the URL is not in GitHub's form. */
export function referenceIn(cloneUrl: string, number: string): Reference | null {
  const url = URL.parse(cloneUrl.replace(SCP_LIKE, "ssh://$1/"));
  const place = url?.hostname ? CLONE_PATH.exec(url.pathname)?.groups : undefined;
  if (!url || !place || !partsSchema.omit({ number: true }).safeParse(place).success) return null;
  return { ...parseReference(`${place.owner}/${place.repo}#${number}`), host: url.hostname.toLowerCase() };
}
