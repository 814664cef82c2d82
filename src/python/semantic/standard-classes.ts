// The members of the standard classes that packages most often extend. Any other external base may have any member.
// An extra name in a list is harmless, since it only stops a member from being reported as removed.

const CONTAINER = "__len__ __iter__ __contains__ __getitem__";
const MUTABLE = "__setitem__ __delitem__ pop clear copy remove";
const PROTOCOLS = `${CONTAINER} __next__ __aiter__ __anext__ __call__ __await__ __enter__ __exit__ __aenter__ __aexit__`;
const MAPPING = `${CONTAINER} get items keys values`;
const DICT = `${MAPPING} ${MUTABLE} fromkeys popitem setdefault update move_to_end default_factory data`;
const SEQUENCE = `${CONTAINER} count index`;
const LIST = `${SEQUENCE} ${MUTABLE} append extend insert reverse sort`;
const SET = `${CONTAINER} ${MUTABLE} add discard update union isdisjoint issubset issuperset difference
  difference_update intersection intersection_update symmetric_difference symmetric_difference_update`;
const ENUM = `${CONTAINER} name value`;
const INT = `as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator real
  to_bytes`;
const STR = `${SEQUENCE} capitalize casefold center encode endswith expandtabs find format format_map isalnum isalpha
  isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip
  maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines
  startswith strip swapcase title translate upper zfill`;
const STREAM = `${PROTOCOLS} close closed detach fileno flush isatty read read1 readable readall readinto readinto1
  readline readlines seek seekable tell truncate writable write writelines`;
const EXCEPTION = `args with_traceback add_note errno strerror filename filename2 winerror characters_written name path
  obj msg code value lineno offset text end_lineno end_offset encoding object start end reason`;
const THREAD = "daemon getName ident isDaemon is_alive join name native_id run setDaemon setName start";
const ASSERTIONS = `AlmostEqual AlmostEquals CountEqual DictContainsSubset DictEqual EndsWith Equal Equals False Greater
  GreaterEqual HasAttr In Is IsInstance IsNone IsNot IsNotNone IsSubclass Less LessEqual ListEqual Logs MultiLineEqual
  NoLogs NotAlmostEqual NotAlmostEquals NotEndsWith NotEqual NotEquals NotHasAttr NotIn NotIsInstance NotIsSubclass
  NotRegex NotRegexpMatches NotStartsWith Raises RaisesRegex RaisesRegexp Regex RegexpMatches SequenceEqual SetEqual
  StartsWith True TupleEqual Warns WarnsRegex _`.replaceAll(/\b(?=\w)/g, "assert");
const TEST_CASE = `${ASSERTIONS} __call__ addClassCleanup addCleanup addTypeEqualityFunc countTestCases debug
  defaultTestResult doClassCleanups doCleanups enterClassContext enterContext fail failureException id longMessage
  maxDiff run setUp setUpClass shortDescription skipTest subTest tearDown tearDownClass`;

const GROUPS: readonly (readonly [classes: string, members: string])[] = [
  ["object ABC ABCMeta Generic Protocol", ""],
  ["type", "mro __call__"],
  ["Iterable Iterator AsyncIterable AsyncIterator Sized Container Collection Callable Awaitable Hashable", PROTOCOLS],
  ["AbstractContextManager AbstractAsyncContextManager ContextManager AsyncContextManager", PROTOCOLS],
  ["Mapping", MAPPING],
  ["dict Dict OrderedDict defaultdict UserDict MutableMapping", DICT],
  ["tuple Tuple Sequence", SEQUENCE],
  ["NamedTuple", `${SEQUENCE} _asdict _field_defaults _fields _make _replace`],
  ["list List MutableSequence", LIST],
  ["set frozenset Set MutableSet", SET],
  ["str", STR],
  ["bytes bytearray", `${STR.replace(/ (?:encode|format\w*|casefold)\b/g, "")} decode hex fromhex ${LIST}`],
  ["int", INT],
  ["Enum Flag", ENUM],
  ["StrEnum", `${ENUM} ${STR}`],
  ["IntEnum IntFlag", `${ENUM} ${INT}`],
  ["IOBase RawIOBase BufferedIOBase", STREAM],
  ["Exception", EXCEPTION],
  ["Thread", THREAD],
  ["TestCase", TEST_CASE],
];

const MEMBERS = new Map(
  GROUPS.flatMap(([classes, members]) => classes.split(" ").map((name) => [name, new Set(members.match(/\w+/g))])),
);
const STANDARD =
  /^(?:(?:abc|collections(?:\.abc)?|contextlib|enum|io|threading|typing|typing_extensions|unittest)\.)?(\w+)$/;

/** `OrderedDict` for `collections.OrderedDict`; "" for a name that is not of the standard library's core. */
export function standardName(dotted: string): string {
  return STANDARD.exec(dotted)?.[1] ?? "";
}

/** A base or metaclass that adds no member and no constructor. */
export function isEmptyBase(dotted: string): boolean {
  return standardName(dotted) === "type" || foreignMembers(dotted)?.size === 0;
}

/** A superset of the members of an external class, or null when they are not known. */
export function foreignMembers(dotted: string): ReadonlySet<string> | null {
  const name = standardName(dotted);
  return MEMBERS.get(/(?:Error|Exception|Warning)$/.test(name) ? "Exception" : name) ?? null;
}

const KEEPS_TYPE = /^(?:join|[lr]?strip|lower|upper|replace|format|title|capitalize|remove(?:pre|suf)fix|zfill)$/;

/** The return type of a method of `str` or `bytes`, when that type is itself `str` or `bytes`. */
export function resultOfMethod(type: string, method: string): "str" | "bytes" | null {
  if (type !== "str" && type !== "bytes") return null;
  if (method === (type === "str" ? "encode" : "decode")) return type === "str" ? "bytes" : "str";
  return KEEPS_TYPE.test(method) ? type : null;
}
