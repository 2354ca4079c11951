// Switches between the page's two views by the URL fragment. Both stay in the document, so neither loses its state.
import { getElement } from "./page.ts";

type ViewName = "check" | "playground";

export function getCurrentView(): ViewName {
  return /^#(playground|lab|sample=)/.test(location.hash) ? "playground" : "check";
}

function displayCurrentView(): void {
  const currentView = getCurrentView();
  for (const link of document.querySelectorAll<HTMLElement>("[data-view]")) {
    const isCurrent = link.dataset.view === currentView;
    link.ariaCurrent = isCurrent ? "page" : null;
    const viewElement = getElement(`${link.dataset.view}-view`);
    // Back and Forward can hide the view that has the focus.
    if (!isCurrent && viewElement.contains(document.activeElement)) {
      document.querySelector<HTMLElement>(`[data-view=${currentView}]`)?.focus();
    }
    viewElement.hidden = !isCurrent;
  }
}

/** Displays the fragment's view, now and whenever the fragment changes. */
export function startRouter(onShowPlayground: () => void): void {
  const handleNavigation = () => {
    displayCurrentView();
    if (getCurrentView() === "playground") onShowPlayground();
  };
  addEventListener("hashchange", handleNavigation);
  handleNavigation();
}

export function showCheckView(): void {
  if (getCurrentView() === "check") return;
  location.hash = "#check";
  // `hashchange` fires later, and the result must be visible before it takes the focus.
  displayCurrentView();
}
