// A documentation page that embeds the element.
import { basename, dirname, join } from "node:path";
import { startServer, useChromium } from "./browser.mjs";
import { repositoryRoot, SDK_PAIR_PATHS } from "./cases.mjs";

export const SCRIPT_TAG = '<script type="module" src="/pkg/element.js"></script>';
export const PAIR_URLS = SDK_PAIR_PATHS.map((path) => `/case/${basename(path)}`).join(" ");

export const HOST_ROUTES = { "/pkg/": join(repositoryRoot, "pkg/dist"), "/case/": dirname(SDK_PAIR_PATHS[0]) };

export const renderHostPage = (body) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Docs</title>${SCRIPT_TAG}<main><h1>Docs</h1>${body}</main>`;

/** Returns a function that opens a page with `body` and the element's script. `routes` take precedence over its files. */
export function useHostPage() {
  const createPage = useChromium();
  return async (t, body, { routes = {}, policy, ...contextOptions } = {}) => {
    const server = await startServer({
      ...routes,
      ...HOST_ROUTES,
      "/": { html: renderHostPage(body), headers: policy && { "content-security-policy": policy } },
    });
    t.after(server.close);
    const page = await createPage(t, contextOptions);
    const requests = [];
    page.on("request", (request) => requests.push(new URL(request.url()).pathname));
    await page.goto(server.url);
    return { page, requests, element: page.locator("handoff-check").first() };
  };
}
