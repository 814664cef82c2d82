// Writes schemas/settings.schema.json from the schema that checks the settings. Run it with `npm run schema`.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { settingsSchema } from "../src/review/policy/settings-schema.ts";

writeFileSync("schemas/settings.schema.json", JSON.stringify(z.toJSONSchema(settingsSchema)));
