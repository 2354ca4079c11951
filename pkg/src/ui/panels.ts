// The behaviour of the workspace's panels. src/view/sections/mod.rs lists the panels and renders their markup.
import { initializeCaseTable } from "./case-table.ts";
import { initializeComparePanel } from "./compare-panel.ts";
import type { ReportSession } from "./report-session.ts";
import { mountTimeline } from "./timeline.ts";

/** Adds the interactive content of a panel to its `body`. */
type PanelInitializer = (
  body: HTMLElement,
  session: ReportSession,
  onError: (error: unknown) => void,
) => Promise<void> | void;

/** By panel id. Each runs once, when its panel is first open. */
const PANEL_INITIALIZERS: Partial<Record<string, PanelInitializer>> = {
  timeline: mountTimeline,
  compare: initializeComparePanel,
  cases: initializeCaseTable,
};

/** The band of the viewport, below the verdict bar, whose panel is the current one. */
const CURRENT_PANEL_MARGIN = "-20% 0px -79% 0px";

export function registerPanelInitializers(session: ReportSession, onError: (error: unknown) => void): void {
  for (const panel of session.element.querySelectorAll<HTMLDetailsElement>(".hc-panel")) {
    const initializePanel = PANEL_INITIALIZERS[panel.dataset.panel ?? ""];
    if (!initializePanel) continue;
    const runInitializer = async () => initializePanel(panel.lastElementChild as HTMLElement, session, onError);
    const handleToggle = () => {
      if (!panel.open) return;
      panel.ontoggle = null;
      runInitializer().catch(onError);
    };
    panel.ontoggle = handleToggle;
    handleToggle();
  }
}

/** Keeps `aria-current` on the navigation entry of the section that the user scrolled to or focused. */
export function trackCurrentSection(workspace: HTMLElement): void {
  const links = [...workspace.querySelectorAll<HTMLAnchorElement>(".hc-nav a")];
  const markCurrent = (section: Element) => {
    const anchor = `#${section.id || section.firstElementChild?.id}`;
    for (const link of links) link.ariaCurrent = link.getAttribute("href") === anchor ? "location" : null;
  };
  const isOnScreen = (section: Element) => {
    const { top, bottom } = section.getBoundingClientRect();
    return top < innerHeight && bottom > innerHeight / 5;
  };
  const sections = [...workspace.querySelectorAll(".hc-summary, .hc-panel")];
  const observer = new IntersectionObserver(
    (entries) => {
      // The last panels cannot scroll up to the band, so a visible panel with the focus takes precedence.
      const focusedSection = sections.find((section) => section.matches(":focus-within") && isOnScreen(section));
      const section = focusedSection ?? entries.findLast((entry) => entry.isIntersecting)?.target;
      if (section) markCurrent(section);
    },
    { rootMargin: CURRENT_PANEL_MARGIN },
  );
  for (const section of sections) {
    observer.observe(section);
    section.addEventListener("focusin", () => markCurrent(section));
  }
  if (sections[0]) markCurrent(sections[0]);
}
