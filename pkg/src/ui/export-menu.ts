// The Export menu of the verdict bar: a disclosure button and a list of buttons.
import { createButton, createElement } from "../shared/dom.ts";
import { EXPORT_ENTRIES, type ExportEntry } from "./export-entries.ts";
import { createRedactionCheckbox, getExportSession, isRedactionSelected, selectRedaction } from "./redaction.ts";
import type { ReportSession } from "./report-session.ts";

const STATUS_DURATION_MS = 6000;

export function createExportMenu(session: ReportSession, onError: (error: unknown) => void): HTMLElement {
  const redaction = createRedactionCheckbox();
  const list = createElement("ul", { className: "hc-menu", tabIndex: -1 }, createElement("li", {}, redaction.label));
  const toggleButton = createButton("Export", () => setOpen(list.hidden !== false), "hc-menu-button");
  const statusMessage = createElement("p", { className: "hc-export-status", role: "status" });
  const menu = createElement("div", { className: "hc-export" }, toggleButton, list, statusMessage);
  let statusTimer: ReturnType<typeof setTimeout> | undefined;

  const setOpen = (isOpen: boolean) => {
    list.hidden = !isOpen;
    redaction.checkbox.checked = isRedactionSelected(session);
    toggleButton.ariaExpanded = String(isOpen);
    // Safari does not focus a clicked button, and the menu closes when it loses the focus.
    if (isOpen) toggleButton.focus();
  };
  const closeMenu = () => {
    toggleButton.focus();
    setOpen(false);
  };
  const runEntry = async (entry: ExportEntry) => {
    closeMenu();
    clearTimeout(statusTimer);
    if (isRedactionSelected(session)) statusMessage.textContent = "Leaving out the content…";
    const exportSession = await getExportSession(session);
    statusMessage.textContent = (await entry.runExport(exportSession)) ?? "";
    statusTimer = setTimeout(() => statusMessage.replaceChildren(), STATUS_DURATION_MS);
  };

  for (const entry of EXPORT_ENTRIES.filter((entry) => entry.isAvailable?.(session) ?? true)) {
    const button = createButton("", () => void runEntry(entry).catch(onError));
    button.append(createElement("span", {}, entry.label), " ", createElement("small", {}, entry.description));
    list.append(createElement("li", {}, button));
  }
  redaction.checkbox.onchange = () => selectRedaction(session, redaction.checkbox.checked);
  menu.onkeydown = (event) => {
    if (event.key === "Escape" && !list.hidden) closeMenu();
  };
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (!menu.contains(relatedTarget as Node | null)) setOpen(false);
  });
  setOpen(false);
  return menu;
}
