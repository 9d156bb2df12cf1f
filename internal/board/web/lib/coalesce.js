/**
 * Returns a function that runs work soon: never twice at once, at most once a pause, and always once after the last call.
 * @param {() => unknown} work
 * @param {number} [pauseMillis]
 */
export function coalesce(work, pauseMillis = 100) {
  let running = false;
  let wanted = false;
  let rested = Promise.resolve();
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        await rested;
        wanted = false;
        await work();
        rested = new Promise((resolve) => setTimeout(resolve, pauseMillis));
      }
    } finally {
      running = false;
    }
  };
}
