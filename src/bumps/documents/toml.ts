import { badFile, type Table } from "./fields.js";
import { checkStructure } from "./structure.js";

export async function parseToml(text: string): Promise<Table> {
  checkStructure(text);
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // Only the first line of the message is used, since the others quote the file and may hold credentials.
    const [cause = ""] = error.message.replace("Invalid TOML document: ", "").split("\n", 1);
    throw badFile(`it is not valid TOML (${cause})`, error.line);
  }
}
