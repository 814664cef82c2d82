// Writes schemas/settings.schema.json from the schema that checks the settings. Build first, and format after.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { settingsSchema } from "../dist/review/settings-schema.js";

writeFileSync("schemas/settings.schema.json", JSON.stringify(z.toJSONSchema(settingsSchema)));
