// Opens a row of the timeline, and saves or previews its content.

import { createElement, saveBlob } from "../shared/dom.ts";
import { trustHtml } from "../shared/trusted-types.ts";
import type { ReportSession } from "./report-session.ts";

/** Limits the memory that the canvas of a large image keeps. */
const MAX_PREVIEW_SIDE_PX = 1600;

/** Opens or closes the row of `button`. Its details are read, and their content hashed, each time that it opens. */
export async function toggleRowDetails(button: HTMLElement, { handle, context }: ReportSession): Promise<void> {
  const row = button.closest("[role=row]") as HTMLElement;
  const isOpen = row.toggleAttribute("data-retain");
  button.ariaExpanded = String(isOpen);
  row.querySelector(".hc-row-details")?.remove();
  if (!isOpen) return;
  const details = createElement("div", { className: "hc-row-details" });
  row.lastElementChild?.append(details);
  const recordIndices = (button.dataset.timelineRecords ?? "").split(",").map(Number);
  details.innerHTML = trustHtml(
    await handle.queryRecords({ part: "recordDetails", recordIndices, manualUrl: context.manual }),
  );
  for (const canvas of details.querySelectorAll("canvas")) await drawImage(canvas, await readContent(canvas, handle));
}

export async function saveContent(button: HTMLElement, { handle }: ReportSession): Promise<void> {
  saveBlob(await readContent(button, handle), button.dataset.fileName ?? "");
}

function readContent(element: HTMLElement, handle: ReportSession["handle"]): Promise<Blob> {
  return handle.queryRecords({ part: "content", contentIndex: Number(element.dataset.content) });
}

/** Draws on a canvas, so that evidence never gets a URL in the page's origin that a browser would render. */
async function drawImage(canvas: HTMLCanvasElement, blob: Blob): Promise<void> {
  const bitmap = await createImageBitmap(blob).catch(() => undefined);
  (bitmap ? canvas : canvas.nextElementSibling)?.removeAttribute("hidden");
  if (!bitmap) return;
  const scale = Math.min(1, MAX_PREVIEW_SIDE_PX / Math.max(bitmap.width, bitmap.height));
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
}
