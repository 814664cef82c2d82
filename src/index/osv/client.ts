import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import type { Service } from "../config.js";
import { createShare } from "../../model/concurrency.js";
import { hostOf } from "../http/access.js";
import { type GetDocument, jsonIn } from "../http/documents.js";
import { type Fields, fieldsOf, isFields, listOf, parseJson, textOf, textsOf } from "../../model/json.js";
import type { Store } from "../store.js";

interface Query {
  readonly name: string;
  readonly version: string;
}

/** A record that affects a release. */
export interface Hit {
  readonly id: string;
  readonly modified: string | undefined;
}

export interface OsvRecord {
  readonly id: string;
  readonly aliases: readonly string[];
  readonly summary: string;
  /** Its database rates it high or critical. Without such a rating, its CVSS vector decides. */
  readonly severe: boolean;
  readonly malware: boolean;
}

export interface Osv {
  /** The hits of each query, in their order. */
  query(queries: readonly Query[], signal: AbortSignal | undefined): Promise<Hit[][]>;
  record(hit: Hit, signal: AbortSignal | undefined): Promise<OsvRecord>;
}

/** One query, with the hits from its pages so far and the token for its next page. */
interface Paging {
  readonly query: Query;
  readonly hits: Map<string, Hit>;
  token?: string | undefined;
}

const QUERIES_PER_BATCH = 1_000;
/** A page holds about a thousand hits of a query. */
const MAX_PAGES = 20;
/** Embedded malicious code, which is how GitHub's advisories mark malware. */
const MALWARE_CWE = "CWE-506";
/** CVSS calls this score and above "high". */
const HIGH_SCORE = 7;

export function createOsv(service: Service, getDocument: GetDocument, store: Store): Osv {
  const share = createShare<OsvRecord>();
  const common = { service, scope: "osv", accept: "application/json", limit: "apiReplyBytes" } as const;
  const unusable = (what: string) =>
    new WheelwatchError("bad-reply", `${hostOf(service.url)} ${what}`, { retryable: true });

  async function queryBatch(queries: readonly Query[], signal: AbortSignal | undefined): Promise<Hit[][]> {
    const all: Paging[] = queries.map((query) => ({ query, hits: new Map() }));
    for (let open = all, page = 0; open.length > 0; open = open.filter(({ token }) => token), page++) {
      if (page === MAX_PAGES) throw unusable("sends pages of advisories without end");
      const body = JSON.stringify({
        queries: open.map(({ query: { name, version }, token }) => ({
          package: { ecosystem: "PyPI", name },
          version,
          page_token: token,
        })),
      });
      const url = new URL("v1/querybatch", service.url);
      const results = listOf(
        (await getDocument({ ...common, url, body, subject: "advisories", signal }, jsonIn)).results,
      );
      if (results.length !== open.length || !results.every(isFields))
        throw unusable("did not answer every question about advisories");
      for (const [at, entry] of open.entries()) {
        for (const hit of hitsOf(results[at])) entry.hits.set(hit.id, hit);
        entry.token = textOf(results[at]?.next_page_token);
      }
    }
    return all.map(({ hits }) => [...hits.values()]);
  }

  /**
   * The cache key includes the record's modification time, which every query returns, so a changed record is fetched
   * again.
   */
  async function fetchRecord({ id, modified }: Hit, key: string, signal: AbortSignal): Promise<OsvRecord> {
    const cached = modified && (await store.get(key));
    const url = new URL(`v1/vulns/${encodeURIComponent(id)}`, service.url);
    const record = cached
      ? fieldsOf(parseJson(Buffer.from(cached).toString()))
      : await getDocument({ ...common, url, subject: quote(id), signal }, jsonIn);
    if (!textOf(record.id)) throw unusable(`sent no record for ${quote(id)}`);
    if (modified && !cached) await store.put(key, Buffer.from(JSON.stringify(record)));
    return { ...recordOf(id, record), severe: await isSevere(record) };
  }

  return {
    async query(queries, signal) {
      const batches = Array.from({ length: Math.ceil(queries.length / QUERIES_PER_BATCH) }, (_, at) =>
        queries.slice(at * QUERIES_PER_BATCH, (at + 1) * QUERIES_PER_BATCH),
      );
      return (await Promise.all(batches.map((batch) => queryBatch(batch, signal)))).flat();
    },
    record(hit, signal) {
      const key = JSON.stringify(["advisory", service.url, hit.id, hit.modified]);
      return share(key, signal, (shared) => fetchRecord(hit, key, shared));
    },
  };
}

function hitsOf(result: Fields | undefined): Hit[] {
  return listOf(result?.vulns)
    .map(fieldsOf)
    .flatMap(({ id, modified }) =>
      typeof id === "string" && /^\w[\w.:-]{0,199}$/.test(id) ? [{ id, modified: textOf(modified) }] : [],
    );
}

/** GitHub's records carry a rating. PyPA's carry only a CVSS vector, for the record or for one package in it. */
async function isSevere(record: Fields): Promise<boolean> {
  const rating = textOf(fieldsOf(record.database_specific).severity);
  if (rating) return rating === "HIGH" || rating === "CRITICAL";
  const vectors = [record, ...listOf(record.affected).map(fieldsOf)]
    .flatMap(({ severity }) => listOf(severity))
    .flatMap((entry) => textOf(fieldsOf(entry).score) ?? []);
  if (vectors.length === 0) return false;
  const { default: cvss } = await import("ae-cvss-calculator");
  return vectors.some((vector) => (cvss.fromVector(vector)?.calculateScores().overall ?? 0) >= HIGH_SCORE);
}

/** When the fields are missing, the record is built from its id alone. */
export function recordOf(id: string, record: Fields = {}): OsvRecord {
  const aliases = textsOf(record.aliases);
  const { cwe_ids: weaknesses } = fieldsOf(record.database_specific);
  const [firstLine = ""] = (textOf(record.summary) ?? textOf(record.details) ?? "").trim().split("\n", 1);
  return {
    id,
    aliases,
    summary: firstLine.trim(),
    severe: false,
    malware: [id, ...aliases].some((each) => each.startsWith("MAL-")) || textsOf(weaknesses).includes(MALWARE_CWE),
  };
}
