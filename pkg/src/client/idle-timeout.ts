const IDLE_TIMEOUT_MS = 30_000;

export const IDLE_TIMEOUT_REASON = `no response for ${IDLE_TIMEOUT_MS / 1000} seconds`;

/** Aborts `signal` after `IDLE_TIMEOUT_MS` without a call of `reset`. */
export interface IdleTimeout {
  signal: AbortSignal;
  reset(): void;
}

/** Runs `runOperation` with a timeout that it must observe. The signal also aborts once the operation has settled. */
export async function runWithIdleTimeout<Result>(
  runOperation: (timeout: IdleTimeout) => Promise<Result>,
  cancelSignal?: AbortSignal,
): Promise<Result> {
  const controller = new AbortController();
  const signal = cancelSignal ? AbortSignal.any([controller.signal, cancelSignal]) : controller.signal;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const reset = () => {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => controller.abort(IDLE_TIMEOUT_REASON), IDLE_TIMEOUT_MS);
  };
  reset();
  try {
    return await runOperation({ signal, reset });
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

/** Settles as `promise` does, or rejects with `IDLE_TIMEOUT_REASON`. */
export function rejectOnTimeout<Result>(promise: Promise<Result>): Promise<Result> {
  return runWithIdleTimeout(
    ({ signal }) =>
      new Promise((resolve, reject) => {
        signal.onabort = () => reject(signal.reason);
        promise.then(resolve, reject);
      }),
  );
}
