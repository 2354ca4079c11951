// The page's worker has no network access, although the server sends no Content-Security-Policy header.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { attemptRequests, selectFiles, startRecordingServer, startServer, useChromium } from "../support/browser.mjs";
import { repositoryRoot, SDK_PAIR_PATHS } from "../support/cases.mjs";

const createPage = useChromium();
const SITE_DIRECTORY = join(repositoryRoot, "www/dist");

for (const isOffline of [false, true]) {
  test(`the worker of ${isOffline ? "offline.html" : "the site"} cannot send a request to any origin`, async (t) => {
    const recorder = await startRecordingServer(t);
    const server = await startServer({ "/": SITE_DIRECTORY });
    t.after(server.close);
    const page = await createPage(t);
    await page.goto(isOffline ? pathToFileURL(join(SITE_DIRECTORY, "offline.html")).href : server.url);
    assert.equal((await selectFiles(page, SDK_PAIR_PATHS)).report?.verdict, "verified");
    assert.equal(page.workers().length, 1);
    for (const url of [recorder.url, `${server.url}pkg/worker.js`]) {
      assert.deepEqual(await page.workers()[0].evaluate(attemptRequests, url), [], url);
    }
    assert.deepEqual(recorder.requestedUrls, []);
  });
}
