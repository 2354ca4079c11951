// One interface to Firefox and WebKit. Playwright drives only its own builds of them. Firefox serves WebDriver BiDi,
// which Puppeteer uses, and WebKitGTK's driver serves classic WebDriver, which Selenium uses.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";
import { Builder } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findBrowser } from "../../scripts/browsers.ts";
import { createTemporaryDirectory } from "./cases.mjs";

const TIMEOUT_MS = 120_000;
const WINDOW_SIZE = { width: 1366, height: 900 };

/**
 * @typedef {object} Driver
 * @property {(url: string) => Promise<unknown>} navigate
 * @property {(pageFunction: Function, ...args: unknown[]) => Promise<unknown>} evaluate
 * @property {(pageFunction: Function, ...args: unknown[]) => Promise<{ click(): Promise<void> }>} evaluateElement
 * @property {(element: object, text: string) => Promise<void>} typeText
 * @property {(element: object, paths: string[]) => Promise<void>} setFiles
 * @property {() => Promise<void>} close
 */

/** @returns {Promise<Driver>} */
async function launchFirefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("firefox"),
    defaultViewport: WINDOW_SIZE,
    timeout: TIMEOUT_MS,
  });
  const page = await browser.newPage();
  return {
    navigate: (url) => page.goto(url, { timeout: TIMEOUT_MS }),
    evaluate: (...args) => page.evaluate(...args),
    evaluateElement: (...args) => page.evaluateHandle(...args),
    typeText: (element, text) => element.type(text),
    setFiles: (element, paths) => element.uploadFile(...paths),
    close: () => browser.close(),
  };
}

/** @returns {Promise<Driver>} */
async function launchWebKit() {
  // Xvfb chooses a free display, and prints its number once it accepts connections.
  const xvfbArguments = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x1200x24"];
  const xvfb = spawn(findBrowser("xvfb"), xvfbArguments, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => xvfb.kill());
  // The number and the newline are separate writes, and Xvfb exits if the pipe closes between them.
  const lines = createInterface(xvfb.stdout);
  const [displayNumber] = await once(lines, "line", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  xvfb.stdout.unref();
  xvfb.unref();

  const port = await findFreePort();
  const service = new DriverService(findBrowser("webkit"), {
    loopback: true,
    port,
    args: [`--port=${port}`],
    env: { PATH: process.env.PATH, HOME: createTemporaryDirectory(), DISPLAY: `:${Number(displayNumber)}` },
  });
  const session = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(await service.start(TIMEOUT_MS))
    .withCapabilities({ browserName: "MiniBrowser", timeouts: { script: TIMEOUT_MS } })
    .build();
  await session.manage().window().setRect(WINDOW_SIZE);
  return {
    navigate: (url) => session.get(url),
    evaluate: (...args) => session.executeScript(...args),
    evaluateElement: (...args) => session.executeScript(...args),
    typeText: (element, text) => element.sendKeys(text),
    setFiles: (element, paths) => element.sendKeys(paths.join("\n")),
    close: () => session.quit().finally(() => service.kill()),
  };
}

const hasWebKit = findBrowser("webkit") && findBrowser("xvfb");

export const ENGINES = [
  { name: "Firefox", launch: launchFirefox },
  {
    name: "WebKit",
    launch: launchWebKit,
    skipReason: !hasWebKit && "WebKitGTK's WebKitWebDriver or Xvfb is not installed; see docs/testing.md",
  },
];
