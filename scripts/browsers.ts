// Locates the browsers for tests and benchmarks. `node scripts/browsers.ts NAME…` installs those that are missing.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const BROWSERS = {
  chromium: {
    environmentVariable: "CHROMIUM",
    executableNames: ["chromium", "chromium-browser", "google-chrome"],
    aptPackage: "chromium",
  },
  firefox: { environmentVariable: "FIREFOX", executableNames: ["firefox-esr", "firefox"], aptPackage: "firefox-esr" },
  webkit: {
    environmentVariable: "WEBKIT_DRIVER",
    executableNames: ["WebKitWebDriver"],
    aptPackage: "webkit2gtk-driver",
  },
  // WebKitGTK has no headless mode.
  xvfb: { environmentVariable: "XVFB", executableNames: ["Xvfb"], aptPackage: "xvfb" },
};

type BrowserName = keyof typeof BROWSERS;

/** The tests that need these are skipped where they cannot be installed, because only some platforms have WebKitGTK. */
const OPTIONAL_NAMES: BrowserName[] = ["webkit", "xvfb"];

/** Returns the path of the browser's executable, from its environment variable or from PATH. */
export function findBrowser(name: BrowserName): string | undefined {
  const { environmentVariable, executableNames } = BROWSERS[name];
  const directories = process.env.PATH?.split(delimiter) ?? [];
  const candidatePaths = executableNames.flatMap((file) => directories.map((directory) => join(directory, file)));
  return process.env[environmentVariable] || candidatePaths.find((path) => existsSync(path));
}

function runApt(...aptArguments: string[]): void {
  const program = process.getuid?.() === 0 ? "env" : "sudo";
  const commandLine = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...aptArguments];
  execFileSync(program, commandLine, { stdio: "inherit" });
}

/** Installs those of `names` that are missing. Returns false, after printing the remedy, if that fails. */
function installMissingBrowsers(names: BrowserName[]): boolean {
  const missingNames = names.filter((name) => !findBrowser(name));
  if (missingNames.length === 0) return true;
  const nameList = missingNames.join(" and ");
  try {
    console.log(`Installing ${nameList} with apt.`);
    runApt("update");
    runApt("install", "--yes", "--no-install-recommends", ...missingNames.map((name) => BROWSERS[name].aptPackage));
    return true;
  } catch {
    const variableList = missingNames.map((name) => BROWSERS[name].environmentVariable).join(" and ");
    console.error(`Could not install ${nameList}. Install manually, or set ${variableList} to the executable's path.`);
    return false;
  }
}

if (import.meta.main) {
  const names = process.argv.slice(2) as BrowserName[];
  if (!installMissingBrowsers(names.filter((name) => !OPTIONAL_NAMES.includes(name)))) process.exit(1);
  const optionalNames = names.filter((name) => OPTIONAL_NAMES.includes(name));
  if (process.platform === "linux") installMissingBrowsers(optionalNames);
}
