import { expect, test } from "@jest/globals";
import { largeWheels } from "../support/large-wheels.js";
import { startNginx } from "../support/nginx.js";
import { wheelwatch } from "../support/sandbox.js";

const files = largeWheels({ libraries: 5, libraryBytes: 14_000_000, modules: 200 });

async function compareOn(directives) {
  const nginx = await startNginx(files, directives);
  try {
    const env = { WHEELWATCH_INDEX_URL: nginx.url };
    const { stdout } = await wheelwatch(["diff", "demo", "1.0", "2.0", "--format", "json"], { env });
    return { ...JSON.parse(stdout), sent: nginx.sent() };
  } finally {
    await nginx.close();
  }
}

test("nginx serves large wheels by ranges, and whole when ranges are off", async () => {
  const [ranged, whole] = [await compareOn(""), await compareOn("max_ranges 0;")];
  expect([ranged.to.trust, whole.to.trust]).toEqual(["declared", "verified"]);
  for (const field of ["files", "summary", "metadata", "api"]) expect(ranged[field]).toEqual(whole[field]);
  expect(ranged.summary.modified).toBe(7);
  expect(ranged.sent.length).toBeLessThanOrEqual(30);
  expect(ranged.sent.reduce((sum, bytes) => sum + bytes)).toBeLessThan(0.02 * 2 * files[0].bytes.length);
});
