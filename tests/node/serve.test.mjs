// The server that `make serve` starts.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { repositoryRoot } from "../support/cases.mjs";

test("a directory without a final slash is redirected, and a file is not", async (t) => {
  const server = spawn(process.execPath, ["scripts/serve.ts", "0"], { cwd: repositoryRoot });
  t.after(() => server.kill());
  const [siteUrl] = String(await once(server.stdout, "data")).match(/http:\S+/);

  const manual = await fetch(`${siteUrl}manual?query=1`);
  assert.deepEqual([manual.status, manual.url], [200, `${siteUrl}manual/?query=1`]);
  for (const path of ["", "manual/", "page.css"]) {
    assert.equal((await fetch(siteUrl + path, { redirect: "manual" })).status, 200, path);
  }
  assert.equal((await fetch(`${siteUrl}absent`)).status, 404);
});
