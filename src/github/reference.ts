import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { idSchema, nameSchema } from "./ids.js";

const SHORT = /^(?<owner>[^/]+)\/(?<repo>[^/#]+)#(?<number>\d+)$/;
const PAGE = /^\/(?<owner>[^/]+)\/(?<repo>[^/]+)\/pull\/(?<number>\d+)(?:\/|$)/;

const partsSchema = z.object({
  owner: nameSchema,
  repo: nameSchema,
  number: z.string().transform(Number).pipe(idSchema),
});

export interface Reference extends z.infer<typeof partsSchema> {
  /** Set when it was given as a URL. */
  readonly host?: string;
}

/** `OWNER/REPO#N`, or the address of any of a pull request's pages. */
export function parseReference(text: string): Reference {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  const parts = partsSchema.safeParse((url ? PAGE.exec(url.pathname) : SHORT.exec(text))?.groups);
  if (parts.success) return { ...parts.data, ...(url && { host: url.host }) };
  throw new WheelwatchError("usage", `${quote(url ? url.origin + url.pathname : text)} does not name a pull request`, {
    remedy: "Write OWNER/REPO#NUMBER, or its URL.",
  });
}
