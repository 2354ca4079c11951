/** The longest time, in milliseconds, that a loop runs without yielding. Browsers report a task of 50 ms as long. */
const TIME_SLICE_MS = 8;

/** Resolves in a later task. It uses a message because background tabs throttle timers to one a second. */
export function waitForNextTask(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    resolve();
  };
  port2.postMessage(undefined);
  return promise;
}

/** Returns a function to await in a long loop. It yields to the event loop once per `TIME_SLICE_MS`. */
export function createYielder(): () => Promise<void> {
  let sliceStartTime = performance.now();
  return async () => {
    if (performance.now() - sliceStartTime < TIME_SLICE_MS) return;
    await waitForNextTask();
    sliceStartTime = performance.now();
  };
}
