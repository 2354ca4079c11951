// Serves the built site on the loopback interface: node scripts/serve.ts PORT
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, posix } from "node:path";
import sirv from "sirv";

const SITE_DIRECTORY = "www/dist";
const serveFile = sirv(SITE_DIRECTORY, { dev: true });

const server = createServer((request, response) => {
  const { pathname = "/", search = "" } = URL.parse(request.url ?? "/", "http://127.0.0.1") ?? {};
  // Without the final slash, the relative URLs of a directory's index would resolve against its parent.
  const needsSlash = !pathname.endsWith("/") && existsSync(join(SITE_DIRECTORY, pathname, "index.html"));
  if (needsSlash) response.writeHead(302, { location: `./${posix.basename(pathname)}/${search}` }).end();
  else serveFile(request, response);
});
server.on("error", (error) => {
  console.error(`${error.message}. Choose another port, as in: make serve PORT=8081`);
  process.exit(1);
});
server.listen(Number(process.argv[2]), "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
