// Measures the timeline in Chromium. Each function is serialized as source, so it references nothing outside itself.

export interface TimelineMeasurement {
  /** From choosing the files to the painted report. */
  checkMs: number;
  openMs: number;
  /** The longest task while scrolling, or 0 if none reached 50 ms. */
  longestScrollTaskMs: number;
  searchMs: number;
  csvMs: number;
}

export async function measureTimeline(): Promise<TimelineMeasurement> {
  const SCROLL_STEP_COUNT = 200;
  const findElement = <Type extends HTMLElement>(selector: string) =>
    document.querySelector(`[data-panel=timeline] ${selector}`) as Type;
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const measureUntil = async (runAction: () => void, isDone: () => unknown) => {
    const startTime = performance.now();
    runAction();
    while (!isDone()) await waitForFrame();
    return performance.now() - startTime;
  };
  await window.paintedReport;
  const checkMs = performance.now() - window.selectionTime;
  const openMs = await measureUntil(
    () => findElement("> summary").click(),
    () => findElement(".hc-row-toggle"),
  );

  // Mostly wheel-sized steps, with a jump across the list on every tenth frame.
  const scroller = findElement(".hc-timeline-scroller");
  scroller.scrollIntoView();
  await waitForFrame();
  const scrollStartTime = performance.now();
  for (let step = 1; step <= SCROLL_STEP_COUNT; step++) {
    scroller.scrollTop = step % 10 ? scroller.scrollTop + 120 : (scroller.scrollHeight * step) / SCROLL_STEP_COUNT;
    await waitForFrame();
  }
  const { longestTaskMs = 0 } = await window.finishMeasurement(scrollStartTime, "");

  let isCsvReady = false;
  const csvMs = await measureUntil(
    () => {
      URL.createObjectURL = () => {
        isCsvReady = true;
        return "#";
      };
      findElement("[data-timeline-export]").click();
    },
    () => isCsvReady,
  );

  // A term that matches nothing makes the search read everything.
  const searchMs = await measureUntil(
    () => {
      findElement<HTMLInputElement>("input").value = "no such text";
      findElement<HTMLFormElement>("form").requestSubmit();
    },
    () => findElement("[role=status]").textContent.startsWith("None"),
  );
  return { checkMs, openMs, longestScrollTaskMs: longestTaskMs, searchMs, csvMs };
}

/** Returns the duration of a check's `reading` stage, which inflates and hashes each file once. */
export async function measureHashing(urls: string[]): Promise<number> {
  const moduleUrl = "/pkg/index.js";
  const { check }: typeof import("handoff-check") = await import(moduleUrl);
  // A search runs on one worker.
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
  const readingTimes: number[] = [];
  await check(await Array.fromAsync(urls, (url) => window.downloadFile(url)), {
    onProgress: ({ stage }) => stage === "reading" && readingTimes.push(performance.now()),
  });
  return Math.max(...readingTimes) - Math.min(...readingTimes);
}
