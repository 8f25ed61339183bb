// Ending a piece of work together with the larger work that it belongs to.

/**
 * Makes a controller that is also aborted with its parent. `AbortSignal.any` would do, but Safari lacks it before 17.4.
 * @param {AbortSignal} parent
 */
export function childOf(parent) {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  else parent.addEventListener("abort", () => child.abort(), { signal: child.signal });
  return child;
}
