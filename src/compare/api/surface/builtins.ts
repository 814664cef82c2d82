// The members of the standard classes that packages most often extend. Any other foreign base may have any member.

const words = (text: string) => text.split(" ");

const CONTAINER = "__len__ __iter__ __contains__ __getitem__";
const MUTABLE = "__setitem__ __delitem__ pop clear copy";
const MAPPING = `${CONTAINER} get items keys values`;
const DICT = `${MAPPING} ${MUTABLE} fromkeys popitem setdefault update move_to_end default_factory data`;
const SEQUENCE = `${CONTAINER} count index`;
const LIST = `${SEQUENCE} ${MUTABLE} append extend insert remove reverse sort`;
const ENUM = `${CONTAINER} name value`;
const INT =
  "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator real to_bytes";
const STR = `${SEQUENCE} capitalize casefold center encode endswith expandtabs find format format_map isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill`;
const EXCEPTION = words(
  "args with_traceback add_note errno strerror filename filename2 winerror characters_written name path obj msg code value " +
    "lineno offset text end_lineno end_offset encoding object start end reason",
);

const MEMBERS = new Map(
  Object.entries({
    dict: DICT,
    Dict: DICT,
    OrderedDict: DICT,
    defaultdict: DICT,
    UserDict: DICT,
    MutableMapping: DICT,
    Mapping: MAPPING,
    list: LIST,
    List: LIST,
    MutableSequence: LIST,
    Sequence: SEQUENCE,
    tuple: SEQUENCE,
    NamedTuple: `${SEQUENCE} _asdict _field_defaults _fields _make _replace`,
    str: STR,
    int: INT,
    Enum: ENUM,
    Flag: ENUM,
    StrEnum: `${ENUM} ${STR}`,
    IntEnum: `${ENUM} ${INT}`,
    IntFlag: `${ENUM} ${INT}`,
  }).map(([name, members]) => [name, words(members)]),
);
const STANDARD = /^(?:builtins|abc|collections(?:\.abc)?|enum|typing|typing_extensions)\.(\w+)$/;
const MARKERS = new Set(["object", "ABC", "ABCMeta", "Generic", "Protocol", "type"]);

/** `dict` for `builtins.dict`; "" for a name that is not of the standard library's core. */
export function standardName(dotted: string): string {
  return STANDARD.exec(dotted)?.[1] ?? "";
}

/** A base or metaclass that adds no member and no constructor. */
export function isMarker(dotted: string): boolean {
  return MARKERS.has(standardName(dotted));
}

/** At least the members that a foreign class has; null when they are not known. */
export function foreignMembers(dotted: string): readonly string[] | null {
  const name = standardName(dotted);
  if (MARKERS.has(name)) return name === "type" ? ["mro", "__call__"] : [];
  return /(?:Error|Exception|Warning)$/.test(name) ? EXCEPTION : (MEMBERS.get(name) ?? null);
}
