import { buildWheel } from "../support/archives.js";
import { closedAfterTest, indexOf, pipelineOn } from "../support/pipeline.js";
import { startSource } from "../support/source-server.js";

export const LINK = "Project-URL: Source, https://github.com/acme/demo";

const SHARED = { "demo/__init__.py": "from .auth import check\n", "demo/errors.py": "class Denied(Exception): ...\n" };
/** What two honest releases hold. */
export const OLD = { ...SHARED, "demo/auth.py": "def check(user):\n    return user.is_known\n" };
export const NEW = { ...SHARED, "demo/auth.py": "def check(user):\n    verify(user)\n    return user.is_active\n" };

/** A commit that keeps these files under `src/`, beside others. */
export function commitOf(files, others = {}) {
  return { ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`src/${path}`, text])), ...others };
}

export const TAGS = { "v2.0": commitOf(NEW), "v1.0": commitOf(OLD) };

export const wheelOf = (version, files, metadata = [LINK]) => buildWheel({ version, files, metadata });

/** `demo` 1.0 and 2.0 on an index, `acme/demo` on GitHub, and a pipeline between them. */
export async function scene({ old = {}, next = {}, tags = TAGS, repository, env, ...given }: any = {}) {
  const files = given.files ?? [wheelOf("1.0", { ...OLD, ...old }), wheelOf("2.0", { ...NEW, ...next })];
  const github = closedAfterTest(await startSource(given.repositories ?? { "acme/demo": { tags, ...repository } }));
  const index = await indexOf({ files, ...given.index });
  const fullEnv = { WHEELWATCH_SOURCE_URL: github.url, ...(given.isOwnHost && { GITHUB_API_URL: github.url }), ...env };
  return { github, index, ...(await pipelineOn(index, { env: fullEnv, rangesFrom: given.rangesFrom })) };
}

export const compare = async (options = {}) => (await scene(options)).compare();

const RULES = /^(source-|attestation-|publisher-)/;
export const findingsOf = ({ findings }) => findings.filter(({ rule }) => RULES.test(rule));
export const rulesOf = (review) => findingsOf(review).map(({ rule, severity }) => `${rule} ${severity}`);
