/**
 * A controller that is also aborted with its parent. Not `AbortSignal.any`, which Safari lacks before 17.4.
 * @param {AbortSignal} parent
 */
export function childOf(parent) {
  const child = new AbortController();
  if (parent.aborted) child.abort();
  else parent.addEventListener("abort", () => child.abort(), { signal: child.signal });
  return child;
}
