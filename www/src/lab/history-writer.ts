// Writes the playground's fragment to the session history.
import { getCurrentView } from "../router.ts";

/** Browsers limit the rate of history updates, so keystrokes update the fragment at most once in this interval. */
const TYPING_INTERVAL_MS = 250;

export class HistoryWriter {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pendingFragment: string | undefined;
  /** The part that the current history entry was created to edit. */
  #typingPartId: string | undefined;

  /** Adds an entry. Consecutive calls with the same `typingPartId` share one, so that Back undoes the whole edit. */
  pushFragment(fragment: string, typingPartId?: string): void {
    if (typingPartId !== undefined && typingPartId === this.#typingPartId) {
      this.#pendingFragment = fragment;
      this.#timer ??= setTimeout(() => this.#flushPendingFragment(), TYPING_INTERVAL_MS);
      return;
    }
    this.#flushPendingFragment();
    this.#typingPartId = typingPartId;
    if (fragment !== location.hash) history.pushState(null, "", new URL(fragment, location.href));
  }

  replaceFragment(fragment: string): void {
    this.#pendingFragment = fragment;
    this.#flushPendingFragment();
  }

  /** Discards any pending update. Call it when the user has moved to another entry. */
  resetEntry(): void {
    this.#pendingFragment = undefined;
    this.#typingPartId = undefined;
  }

  #flushPendingFragment(): void {
    clearTimeout(this.#timer);
    if (this.#pendingFragment !== undefined && getCurrentView() === "playground") {
      history.replaceState(null, "", new URL(this.#pendingFragment, location.href));
    }
    this.#timer = undefined;
    this.#pendingFragment = undefined;
  }
}
