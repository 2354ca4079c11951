// The actions of a cross-browser test, on top of a `Driver`. Clicks and keystrokes are real input events.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { recordEvents } from "./browser.mjs";

const TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 50;
const CLICK_EVENT_TYPES = ["mousedown", "mouseup", "click"];

/** Runs in the page, before its scripts. */
function installHelpers() {
  window.pageErrors = [];
  addEventListener("error", ({ message }) => window.pageErrors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.pageErrors.push(String(reason)));
  /** Returns the visible elements that match `selector` and contain `text`, including those in shadow roots. */
  window.findElements = (selector, text = "") => {
    const shadowRoots = [...document.querySelectorAll("handoff-check")].flatMap((host) => host.shadowRoot ?? []);
    return [document, ...shadowRoots]
      .flatMap((root) => [...root.querySelectorAll(selector)])
      .filter((element) => element.checkVisibility() && element.textContent.includes(text));
  };

  /**
   * Sets `window.currentAction` for the first result of `findElements`, and returns whether there is one. Until the
   * element receives the last of `eventTypes`, an event of those types with another target is cancelled.
   */
  window.startAction = (selector, text, eventTypes) => {
    window.currentAction?.controller.abort();
    const [element] = window.findElements(selector, text);
    if (!element) return false;
    // The sticky verdict bar cannot cover the middle of the viewport.
    element.scrollIntoView({ block: "center" });
    const controller = new AbortController();
    let status;
    const checkTarget = (event) => {
      if (status === "missed" || !event.composedPath().includes(element)) {
        status = "missed";
        event.preventDefault();
        event.stopImmediatePropagation();
      } else if (event.type === eventTypes.at(-1)) {
        status = "received";
        controller.abort();
      }
    };
    for (const type of eventTypes) addEventListener(type, checkTarget, { capture: true, signal: controller.signal });
    const getStatus = () => status ?? (element.isConnected && element.checkVisibility() ? undefined : "missed");
    window.currentAction = { element, controller, getStatus };
    return true;
  };
}

/** Adds the helpers that `PortablePage` needs to `html`, because classic WebDriver has no preload scripts. */
export function instrumentHtml(html) {
  // A policy in a later `meta` element does not apply to this script.
  const script = `<script>(${recordEvents})(); (${installHelpers})();</script>`;
  return html.replace(/<meta charset=.*?>/, (tag) => tag + script);
}

export class PortablePage {
  #driver;

  /** Loads `url`. An uncaught error or a CSP violation in the page fails the test `t`. */
  static async open(t, driver, url) {
    // Otherwise a URL that differs only in its fragment would not load a new document.
    await driver.navigate("about:blank");
    await driver.navigate(url);
    t.after(async () => {
      assert.deepEqual(await driver.evaluate(() => [...window.pageErrors, ...window.cspViolations]), []);
    });
    const page = new PortablePage(driver);
    // WebKit's driver can return while `readyState` is "interactive", before the module scripts have added listeners.
    await page.waitUntil(() => location.href !== "about:blank" && document.readyState === "complete");
    return page;
  }

  constructor(driver) {
    this.#driver = driver;
  }

  evaluate(pageFunction, ...args) {
    return this.#driver.evaluate(pageFunction, ...args);
  }

  /** Polls `pageFunction` until it returns a truthy value, and returns that value. */
  async waitUntil(pageFunction, ...args) {
    for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await setTimeout(POLL_INTERVAL_MS)) {
      const value = await this.evaluate(pageFunction, ...args);
      if (value) return value;
    }
    assert.fail(`Timed out after ${TIMEOUT_MS} ms waiting for ${pageFunction} with ${JSON.stringify(args)}`);
  }

  /** Dequeues the next result event: `{ id, report }` or `{ id, code, message }`. */
  waitForResult() {
    return this.waitUntil(() => window.resultEvents.shift());
  }

  /** Waits for a visible element that matches `selector` and contains `text`, and returns the text of all of them. */
  waitForTexts(selector, text = "") {
    const getTexts = (...query) => {
      const elements = window.findElements(...query);
      return elements.length > 0 && elements.map((element) => element.textContent);
    };
    return this.waitUntil(getTexts, selector, text);
  }

  click(selector, text = "") {
    return this.#performAction(selector, text, CLICK_EVENT_TYPES, (element) => element.click());
  }

  typeText(selector, text) {
    return this.#performAction(selector, "", ["keydown"], (element) => this.#driver.typeText(element, text));
  }

  /** Sets `paths` on the page's file input, and waits for the result. */
  async selectFiles(paths) {
    await this.#performAction("#files", "", ["change"], (element) => this.#driver.setFiles(element, paths));
    return this.waitForResult();
  }

  /**
   * Calls `sendInput` with the first visible element that matches `selector` and contains `text`. If the element is
   * detached or moves before it receives the last of `eventTypes`, locates it again and repeats the call.
   */
  async #performAction(selector, text, eventTypes, sendInput) {
    for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; ) {
      await this.waitUntil((...args) => window.startAction(...args), selector, text, eventTypes);
      try {
        await sendInput(await this.#driver.evaluateElement(() => window.currentAction.element));
      } catch (error) {
        const status = await this.evaluate(() => window.currentAction.getStatus());
        // Each driver has its own errors for a detached element. Only classic WebDriver detects a covered one.
        if (status === "missed" || error.name === "ElementClickInterceptedError") continue;
        throw error;
      }
      if ((await this.waitUntil(() => window.currentAction.getStatus())) === "received") return;
    }
    assert.fail(`No ${eventTypes.at(-1)} event reached ${selector} with the text "${text}" within ${TIMEOUT_MS} ms`);
  }
}
