// The standard library and network client APIs that the call rules know. Names are dotted import paths, builtins have
// no prefix, and `()` stands for the result of a call: `socket.socket().connect`.

export type EffectKind = "process" | "network" | "exec" | "native";

const anyOf = (...patterns: string[]) => new RegExp(`^(?:${patterns.join("|").replaceAll(".", "\\.")})$`);

const VERB = "(get|post|put|patch|delete|head|options|request|stream|send|urlopen|ws_connect)";
const SUBMODULES = "(.\\w+){0,2}";
const CALLED = "\\(\\)";

const EFFECTS: readonly (readonly [EffectKind, RegExp])[] = [
  [
    "process",
    anyOf(
      "subprocess.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)",
      "(os|posix|nt).(system|popen[234]?|(exec|spawn)[lv]p?e?|posix_spawnp?|startfile|fork|forkpty)",
      "pty.(spawn|fork)|commands.get(status)?output|_posixsubprocess.fork_exec|_winapi.CreateProcess",
      "asyncio(.subprocess)?.create_subprocess_(exec|shell)",
      `asyncio.\\w+_loop${CALLED}.subprocess_(exec|shell)`,
      `multiprocessing(.get_context${CALLED})?.Process${CALLED}.start`,
      "pexpect.(run|spawn)|psutil.Popen|(anyio|trio).(run|open)_process",
    ),
  ],
  [
    "network",
    anyOf(
      "urllib2?(.request)?.(urlopen|urlretrieve)",
      `urllib2?(.request)?.(build_opener|OpenerDirector|(Fancy)?URLopener)${CALLED}.(open|retrieve)`,
      `(requests|httpx|aiohttp|urllib3)(.api|._api)?.${VERB}`,
      `(requests|httpx|aiohttp|urllib3|httplib2)${SUBMODULES}.(\\w*([sS]ession|Client|Manager|Pool|Connection)|Http)${CALLED}.${VERB}`,
      `(http.client|httplib).HTTPS?Connection${CALLED}.(request|connect|send|endheaders)`,
      "_?socket.(create_connection|getaddrinfo|gethostbyname(_ex)?)",
      `(_?socket.(socket|create_connection)|ssl(.\\w+${CALLED})?.wrap_socket)${CALLED}.(connect(_ex)?|send(all|to|file)?|recv|accept)`,
      "asyncio.open_connection|ssl.get_server_certificate|websockets?.(connect|create_connection)",
      `(ftplib.FTP(_TLS)?|smtplib.SMTP(_SSL)?|telnetlib.Telnet)(${CALLED}.(stor\\w+|retr\\w+|send\\w*|write))?`,
      `xmlrpc.client.ServerProxy${CALLED}.\\w+|pycurl.Curl${CALLED}.perform|wget.download`,
    ),
  ],
  ["exec", anyOf("exec|eval|execfile|runpy.run_path|six.exec_")],
  [
    "native",
    anyOf(
      "ctypes.(CDLL|PyDLL|WinDLL|OleDLL|_dlopen)|_ctypes.(dlopen|LoadLibrary)",
      `ctypes.((c|py|win|ole)dll|LibraryLoader${CALLED}).LoadLibrary`,
      String.raw`ctypes.(c|py|win|ole)dll.[^(]+.\w+`,
      `cffi.FFI${CALLED}.dlopen|numpy.ctypeslib.load_library|imp.load_dynamic`,
      "importlib.machinery.ExtensionFileLoader",
    ),
  ],
];

export function effectOf(api: string): EffectKind | undefined {
  return EFFECTS.find(([, pattern]) => pattern.test(api))?.[0];
}

const FILE_LOADERS = "imp.load_source|importlib.(util.spec_from_file_location|machinery.Source(less)?FileLoader)";

/** Ordinary code calls these at import all the time. They matter only when given something decoded or downloaded. */
export const LOADS_CODE = anyOf("__import__|importlib.import_module|types.FunctionType", FILE_LOADERS);
export const LOADS_FILE = anyOf(FILE_LOADERS);

export const FEEDS_PROCESS = anyOf(`subprocess.Popen${CALLED}.(communicate|stdin.write)`);

export const DECODES = anyOf(
  "base64.(\\w+decode|decode(bytes|string))|binascii.(a2b_\\w+|unhexlify)|(bytes|bytearray).fromhex",
  `(zlib|gzip|bz2|lzma|compression.\\w+)(.\\w+${CALLED})?.decompress|marshal.loads`,
);

/** The `codecs.decode` encodings that can obfuscate text, unlike ordinary character encodings. */
export const HIDING_CODEC = /^(rot|hex|base_?64|zlib|zip|bz2|uu|unicode.escape)/i;

/** APIs that call a function passed to them: at once, later, or on another thread. */
export const CALLS_ARGUMENT = anyOf(
  "_?thread.start_new(_thread)?|atexit.register|weakref.finalize|asyncio.to_thread|(anyio|trio).run",
  "map|filter|functools.reduce|itertools.starmap|operator.call|os.register_at_fork",
  `sched.scheduler${CALLED}.enter(abs)?`,
  `concurrent.futures(.\\w+){1,2}${CALLED}.(submit|map)`,
  `multiprocessing(.\\w+){1,2}${CALLED}.(apply|map|imap|starmap)\\w*`,
  `asyncio.\\w+_loop${CALLED}.(call_(soon|later|at)\\w*|run_in_executor)`,
);

/** Classes that call their target function once they are started. */
export const THREAD = anyOf(`threading.(Thread|Timer)|multiprocessing(.dummy|.get_context${CALLED})?.Process`);

const CLIENT = /^(?:requests|httpx|aiohttp|urllib3|httplib2|six)(?:\.|$)/;
const VENDORED =
  /^[\w.]*\._?(?:vendor(?:ed)?|extern(?:al)?|packages|third_?party)\.(?=(?:requests|httpx|aiohttp|urllib3|httplib2|six)\b)/;

/** The usual dotted name of a module that belongs to a network client or to `six`, even in a vendored copy. */
export function libraryName(module: string): string | undefined {
  const name = module.replace(VENDORED, "");
  return CLIENT.test(name) ? name : undefined;
}

/** Normalizes the different ways to write an API's name, such as `builtins.exec` and `exec`. */
export function canonical(api: string): string {
  return api
    .replace(VENDORED, "")
    .replace(/^(builtins|__builtins__|__builtin__|six\.moves)\./, "")
    .replace(/^\w+(\.path)?\.(os|subprocess|socket)(?=\.|$)/, (whole, _, module: string) =>
      whole === "socket.socket" || whole === "_socket.socket" || whole === "asyncio.subprocess" ? whole : module,
    )
    .replace(/\.__call__$/, "");
}

/** Files and folders that hold a user's keys and tokens. */
export const CREDENTIAL_PATH =
  /(?:^|[\s/\\~@])(?:\.(?:ssh|aws|azure|gnupg|kube|docker|netrc|pypirc|npmrc|pgpass|env|git-credentials|(?:ba|z)sh_history)|id_(?:rsa|ed25519|ecdsa|dsa)|wallet\.dat|Login Data|application_default_credentials\.json|gcloud[/\\]credentials\.db|gh[/\\]hosts\.yml|etc\/(?:shadow|passwd)|proc\/\w+\/environ|serviceaccount\/token)(?:$|[\s/\\])/;

export const SECRET_VARIABLE = /SECRET|TOKEN|PASSWORD|PASSWD|(API|ACCESS|PRIVATE)_?KEY/i;
