// Two 1 GB wheels with a few changed modules, read by ranges from nginx.
import { formatBytes } from "../../src/model/text.ts";
import { largeWheels } from "../../test/support/large-wheels.js";
import { startNginx } from "../../test/support/nginx.js";
import { seconds, withPeakMemory } from "./measure.js";

export async function* ranges() {
  const files = largeWheels({ libraries: 8, libraryBytes: 125_000_000, modules: 2_000 });
  const size = files[0].bytes.length + files[1].bytes.length;
  const nginx = await startNginx(files);
  try {
    const { ms, peak } = await withPeakMemory(["diff", "demo", "1.0", "2.0", "--format", "markdown"], {
      env: { WHEELWATCH_INDEX_URL: nginx.url },
    });
    const replies = nginx.sent();
    const bytes = replies.reduce((sum, each) => sum + each, 0);
    const row = (against, measured, ratio, target) => ({ work: "two 1 GB wheels", against, measured, ratio, target });
    yield row("their size", `${formatBytes(bytes)} in ${seconds(ms)}`, bytes / size, 0.02);
    yield row("30 requests", String(replies.length), replies.length / 30, 1);
    yield row("250 MB of memory", formatBytes(peak), peak / 250e6, 1);
  } finally {
    await nginx.close();
  }
}
