import type { Report } from "handoff-check";
import type { ResultView } from "handoff-check/result";
import { getElement } from "./page.ts";
import { getCurrentView } from "./router.ts";

/** The print layout of a report with more list entries than this is rendered only on request. */
const MAX_PRERENDERED_ENTRIES = 1000;

function countEntries(report: Report): number {
  const lists = [...Object.values(report), report.graph?.nodes, report.timeline?.entries];
  return lists.reduce<number>((sum, list) => sum + (Array.isArray(list) ? list.length : 0), 0);
}

/** Applies the print layout when the user prints with the browser's shortcut or menu. */
export function registerPrintHandlers(resultView: ResultView): void {
  // The worker renders the print layout, and `beforeprint` cannot wait for it.
  let applyPrintLayout: (() => void) | undefined;
  const prerenderLayout = async () => {
    const { report } = resultView;
    applyPrintLayout = undefined;
    if (!report || countEntries(report) > MAX_PRERENDERED_ENTRIES) return;
    await new Promise(requestAnimationFrame);
    if (resultView.report === report) applyPrintLayout = await resultView.preparePrint();
  };
  getElement("result").addEventListener("handoff-report", prerenderLayout);
  getElement("result").addEventListener("change", ({ target }) => {
    if ((target as Element).closest(".hc-menu .hc-redaction")) void prerenderLayout();
  });

  addEventListener("keydown", async (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (!resultView.report || getCurrentView() !== "check") return;
    event.preventDefault();
    (await resultView.preparePrint())?.();
    print();
  });

  addEventListener("beforeprint", () => {
    if (!document.querySelector(".hc-print-view")) applyPrintLayout?.();
    // Without a print layout the screen layout is printed, in which each truncated list states its omitted row count.
    const closedDetails = document.querySelectorAll<HTMLDetailsElement>(".hc-report details:not([open])");
    for (const details of closedDetails) details.open = true;
    const restoreDetails = () => {
      for (const details of closedDetails) details.open = false;
    };
    addEventListener("afterprint", restoreDetails, { once: true });
  });
}
