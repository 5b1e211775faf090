// Doing work only once. The server sends only what has changed, so whatever has not stays the very
// same object, and can be recognised at no cost.

const KEPT = 16;

/** Say whether two arrays hold the very same items. */
export const sameItems = (one, other) =>
  one.length === other.length && one.every((item, index) => item === other[index]);

/** Return a function that calls `make` only for arguments that it has not had lately. */
export function memoized(make) {
  let kept = [];
  return (...given) => {
    const call = kept.find(({ args }) => sameItems(args, given)) ?? { args: given, result: make(...given) };
    kept = [call, ...kept.filter((other) => other !== call)].slice(0, KEPT);
    return call.result;
  };
}

/** Return a copy of `data` with a JSON merge patch applied. What the patch leaves alone is shared. */
export function patched(data, patch) {
  const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isMapping(data) || !isMapping(patch)) return patch;
  const merged = new Map(Object.entries(data));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, patched(merged.get(name), value));
  }
  return Object.fromEntries(merged);
}
