// Recognizes risky shell commands, in a script or in a string that is passed to a process.
import { CREDENTIAL_PATH } from "./apis.js";

export type CombinationRule = "download-and-run" | "decode-and-execute" | "send-secrets";

const INTERPRETER = String.raw`(?:sudo(?: -\w+){0,3} )?(?:[\w/]{0,30}/)?(?:(?:ba|z|da)?sh|python[\d.]{0,5}(?! -[mc])|node|perl|ruby|iex|powershell|pwsh|cmd)\b`;
const FETCHER = /\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString|DownloadFile)\b/i;
const DECODER = /\b(?:base64 (?:-d|-D|--decode)|xxd -r|openssl enc -d|FromBase64String)/;
const SENDER = /\b(?:curl|wget|nc|ncat|netcat)\b/;
const PIPED_TO_INTERPRETER = new RegExp(String.raw`\| ?${INTERPRETER}`, "i");
const SUBSTITUTED = new RegExp(String.raw`(?:${INTERPRETER}(?: -c)?|eval|source) ["']?[$<]?\(`, "i");
const MADE_RUNNABLE = new RegExp(String.raw`(?:&&|;) ?(?:chmod (?:\w?\+x|7\d\d)|${INTERPRETER}|\./)`, "i");
const WHOLE_ENVIRONMENT = /(?:^|[\s(`;])(?:env|printenv) ?[|)`]/;
const STARTS_WITH_INTERPRETER = new RegExp(`^(?:${INTERPRETER}|python)`, "i");

/** The rule that one command line falls under, if any. */
export function shellCombination(command: string): CombinationRule | null {
  // This takes two steps, since an unbounded repeat can overflow the stack on megabytes of whitespace.
  const line = command.replaceAll(/\s{1,1000}/g, " ").replaceAll(/ {2,}/g, " ");
  const runs = (source: RegExp, ...after: RegExp[]) => {
    const at = line.search(source);
    return at !== -1 && (SUBSTITUTED.test(line.slice(0, at + 1)) || after.some((one) => one.test(line.slice(at))));
  };
  if (runs(FETCHER, PIPED_TO_INTERPRETER, MADE_RUNNABLE)) return "download-and-run";
  if (runs(DECODER, PIPED_TO_INTERPRETER) || /\b(powershell|pwsh)\b.{0,80} -e(nc\w*)? /i.test(line)) {
    return "decode-and-execute";
  }
  return isSender(line) && (WHOLE_ENVIRONMENT.test(line) || CREDENTIAL_PATH.test(line)) ? "send-secrets" : null;
}

export function isSender(command: string): boolean {
  return SENDER.test(command);
}

/** Whether a command saves something from the network to a file. */
export function isDownloader(command: string): boolean {
  return /^wget\b/.test(command) || (command.startsWith("curl") && / (-\w{0,6}[oO]|--output)\b/.test(command));
}

/** Whether a command may run its arguments as code, because its program is an interpreter or is unknown. */
export function runsItsArguments(command: string): boolean {
  return !/^\w/.test(command) || STARTS_WITH_INTERPRETER.test(command);
}

/** Whether a command only unpacks or verifies a file, which is normal after downloading data. */
export function isUnpacker(command: string): boolean {
  return /^(?:tar|unzip|g(?:un)?zip|bunzip2|(?:un)?xz|7z|(?:sha\d*|md5)sum|gpg) [^;&|`$\n]*$/.test(command);
}

const QUERY =
  /^(?:\S*\/)?(?:git (?:rev-parse|describe|log|status|diff|show)\b|(?:uname|lscpu|sysctl|sw_vers|lsb_release|nproc|getconf|ldd|ldconfig|which|pkg-config|nvidia-smi|ps)\b|[\w+.-]+ (?:--version|-print-\w+)$)/;

/** Whether a command only asks about the system or the checkout. */
export function isQuery(command: string): boolean {
  return (
    QUERY.test(command) && !/[;&`]|\$\(/.test(command) && !PIPED_TO_INTERPRETER.test(command) && !isSender(command)
  );
}
