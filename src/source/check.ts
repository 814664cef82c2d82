import { finding, type Finding } from "../model/finding.js";
import { once } from "../model/memo.js";
import type { SourceCheck } from "../model/source.js";
import { plural, quote, quoteSome, type Sentence } from "../model/text.js";
import { decodeText } from "../python/encoding.js";
import { compareVersionTexts, isPrerelease, parseVersion } from "../python/version.js";
import type { OldAndNew } from "../wheel/open-pair.js";
import type { Session } from "./client.js";
import { type Commit, commitsOf, hasListedAllTags, type ReleaseOrigin, repositoriesOf } from "./commits.js";
import { differingCode, isMostlyInTree, type Match, matchesCommit } from "./match.js";
import type { Evidence, Judgement } from "./mismatch.js";
import { openRepository, type SourceRepository } from "./repository.js";
import { folderOf, nameOf, type Tree } from "./tree.js";

export interface SourceRequest {
  /** The package's normalised name. */
  readonly name: string;
  readonly origins: OldAndNew<ReleaseOrigin>;
}

/** The work that needs the two archives, which the caller may hand to another thread. */
export interface Archives {
  match(side: "old" | "new", tree: Tree): Promise<Match>;
  judge(evidence: Evidence): Promise<Judgement>;
}

export interface SourceResult {
  readonly source: SourceCheck;
  readonly findings: readonly Finding[];
  readonly notes: readonly Sentence[];
  /** The repository in which to look for release notes. */
  readonly repository?: SourceRepository;
  readonly located?: MatchedCommit | undefined;
}

/** A commit, and the result of matching a release's files against it. */
export interface MatchedCommit {
  readonly commit: Commit;
  readonly tree: Tree;
  readonly match: Match;
}

const MAX_REPOSITORIES = 2;
const MAX_COMMITS = 2;
const BUILD_SCRIPTS = new Set(["setup.py", "setup.cfg", "pyproject.toml", "hatch_build.py"]);
/** This many requests are kept for the release notes when blobs are fetched. */
const REQUESTS_FOR_NOTES = 4;
/** Finding and reading one commit, with its notes, can take this many requests. No search starts with fewer left. */
const REQUESTS_PER_SEARCH = 4 + REQUESTS_FOR_NOTES;

export function unknownSource(why: Sentence): SourceResult {
  return { source: { status: "unknown", why, differing: [] }, findings: [], notes: [] };
}

/** Compares the new release with its commit. It rejects when a request to GitHub fails or is not allowed. */
export async function checkSource(
  question: SourceRequest,
  session: Session,
  archives: Archives,
): Promise<SourceResult> {
  const { old, new: next } = question.origins;
  const [oldNames, newNames] = [old ? repositoriesOf(old) : [], repositoriesOf(next)];

  async function checkRepositories(names: readonly string[]): Promise<SourceResult | undefined> {
    let first: SourceResult | undefined;
    for (const name of names.slice(0, MAX_REPOSITORIES)) {
      const repository = session.requestsLeft() > REQUESTS_PER_SEARCH ? await openRepository(session, name) : null;
      if (!repository || repository.name === first?.repository?.name) continue;
      const answer = await checkRepository(repository, question, archives);
      if (answer.source.status !== "unknown" || answer.findings.length > 0) return answer;
      first ??= answer;
    }
    return first;
  }

  // Whoever hijacks a release writes its metadata, so the repository that the old release names is tried first.
  const known = await checkRepositories(oldNames);
  if (known) return known;
  const claimed = await checkRepositories(newNames.filter((name) => !oldNames.includes(name)));
  if (claimed && old && claimed.source.status !== "unknown") {
    return {
      ...claimed,
      notes: [`Only the new release names ${quote(claimed.source.repository ?? "")} as its source.`],
    };
  }
  const names = [...new Set([...oldNames, ...newNames])];
  const why =
    names.length > 0 ? `GitHub has no public repository at ${quoteSome(names)}` : "it names no repository on GitHub";
  return claimed ?? unknownSource(why);
}

async function checkRepository(
  repository: SourceRepository,
  question: SourceRequest,
  archives: Archives,
): Promise<SourceResult> {
  const { name, origins } = question;
  const locate = (side: "old" | "new", origin: ReleaseOrigin) =>
    closestCommit(commitsOf(name, origin, repository), repository, (tree) => archives.match(side, tree));
  const locateOld = once(async () => (origins.old ? locate("old", origins.old) : undefined));

  let located = await locate("new", origins.new);
  if (located?.commit.doubtful && !matchesCommit(located.match)) {
    // A doubtful tag prefix is confirmed when the old release matches the tag with that same prefix.
    const old = await locateOld();
    const isConfirmed = old && matchesCommit(old.match) && old.commit.prefix === located.commit.prefix;
    if (!isConfirmed || old.commit.id === located.commit.id) located = undefined;
  }
  if (!located) return reportMissingTag(repository, origins, await locateOld());

  const { commit, match, tree } = located;
  const needsOld = differingCode(match).length > 0;
  const old = needsOld ? await locateOld() : undefined;
  const oldCommit = old?.commit ?? (origins.old && (await commitsOf(name, origins.old, repository).next()).value);
  const place = {
    repository: repository.name,
    commit: commit.id,
    ref: commit.tag,
    url: `${repository.url}/tree/${commit.id}`,
    compareUrl:
      oldCommit && (old || !oldCommit.doubtful || oldCommit.prefix === commit.prefix)
        ? `${repository.url}/compare/${oldCommit.id}...${commit.id}`
        : undefined,
  };
  const commitName = `${repository.name}@${commit.tag ?? commit.id.slice(0, 7)}`;
  const unknown = (why: Sentence, differing: SourceCheck["differing"] = []): SourceResult => {
    return { source: { status: "unknown", why, ...place, differing }, findings: [], notes: [], repository, located };
  };
  if (tree.truncated && needsOld) return unknown(`${quote(commitName)} has more files than GitHub lists`);
  if (!isMostlyInTree(match) && !(old && matchesCommit(old.match))) {
    return unknown(`most of its code is not in ${quote(commitName)}, as when it is generated or lies in a submodule`);
  }

  const originals = await fetchOriginals(match, old?.match, repository);
  const buildScripts = await fetchBuildScripts(located, old?.match, repository);
  const { differing, isSame, findings } =
    match.differing.length > 0
      ? await archives.judge({ commitName, match, oldMatch: old?.match ?? null, originals, buildScripts })
      : { differing: [], isSame: true, findings: [] };
  if (isSame && match.unread.length > 0) {
    const files = plural(match.unread.length, "file");
    return unknown(
      `what was read is in ${quote(commitName)}, but ${files} of this large archive could not be`,
      differing,
    );
  }
  return {
    source: { status: isSame ? "same" : "differs", ...place, differing },
    findings,
    notes: [],
    repository,
    located,
  };
}

/** Picks the commit that best matches the release, since a version may have two tags of which only one was built. */
async function closestCommit(
  commits: AsyncIterable<Commit>,
  repository: SourceRepository,
  matchIn: (tree: Tree) => Promise<Match>,
): Promise<MatchedCommit | undefined> {
  const tried: MatchedCommit[] = [];
  for await (const commit of commits) {
    const tree = await repository.tree(commit.id);
    if (tree) tried.push({ commit, tree, match: await matchIn(tree) });
    const isExact = tried.some(({ match }) => differingCode(match).length === 0);
    if (isExact || tried.length === MAX_COMMITS || repository.requestsLeft() < REQUESTS_PER_SEARCH) break;
  }
  return tried.sort((a, b) => differingCode(a.match).length - differingCode(b.match).length)[0];
}

/** If there are too few requests for every blob, files that did not differ in the old release are fetched first. */
async function fetchOriginals(match: Match, oldMatch: Match | undefined, repository: SourceRepository) {
  const differedBefore = new Set(oldMatch?.differing.map(({ place }) => place));
  const ids = differingCode(match)
    .sort((a, b) => Number(differedBefore.has(a.place)) - Number(differedBefore.has(b.place)))
    .flatMap(({ original }) => original?.id ?? [])
    .slice(0, Math.max(repository.requestsLeft() - REQUESTS_FOR_NOTES, 0));
  const originals = new Map<string, Uint8Array>();
  for (const id of ids) {
    const bytes = await repository.blob(id);
    if (bytes) originals.set(id, bytes);
  }
  return originals;
}

/** The build scripts are read only when there is a new file that they might explain. */
async function fetchBuildScripts(
  { tree, match }: MatchedCommit,
  oldMatch: Match | undefined,
  repository: SourceRepository,
) {
  const differedBefore = new Set(oldMatch?.differing.map(({ place }) => place));
  if (differingCode(match).every(({ original, place }) => original || differedBefore.has(place))) return "";
  const scripts = tree.files
    .filter(({ path }) => BUILD_SCRIPTS.has(nameOf(path)) && match.root.startsWith(folderOf(path)))
    .slice(0, Math.max(repository.requestsLeft() - REQUESTS_FOR_NOTES, 0));
  const blobs = await Promise.all(scripts.map(({ id }) => repository.blob(id)));
  return blobs.map((bytes) => (bytes ? decodeText(bytes) : "")).join("\n");
}

async function reportMissingTag(
  repository: SourceRepository,
  origins: OldAndNew<ReleaseOrigin>,
  old: MatchedCommit | undefined,
): Promise<SourceResult> {
  const { version } = origins.new;
  const noTag = `${quote(repository.name)} has no tag for ${quote(version)}`;
  const source = { status: "unknown", why: noTag, repository: repository.name, differing: [] } as const;
  const oldTag = old && matchesCommit(old.match) ? old.commit.tag : undefined;
  if (!origins.old || !oldTag || !(await hasListedAllTags(repository)))
    return { source, findings: [], notes: [], repository };

  // Many projects do not tag pre-releases, and a downgrade may go to a version from before the project used tags.
  const parsed = parseVersion(version);
  const isExpected = !parsed || isPrerelease(parsed) || compareVersionTexts(version, origins.old.version) < 0;
  const message = `${noTag}, whereas the old release matches its tag, ${quote(oldTag)}.`;
  return {
    source,
    findings: [finding("source-untagged", isExpected ? "info" : "medium", message)],
    notes: [],
    repository,
  };
}
