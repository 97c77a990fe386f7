// Preact with htm's templates, and values that several components share.

import htm from "htm";
import { h } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export const html = htm.bind(h);

/** @template T */
export class Shared {
  /** @type {Set<() => void>} */
  listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  /**
   * Returns the way to stop listening.
   * @param {() => void} listener
   */
  listen(listener) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/**
 * The value, for a component that is drawn again whenever it changes.
 * @template T
 * @param {Shared<T>} shared
 */
export function useShared(shared) {
  const [, redraw] = useState({});
  useLayoutEffect(() => shared.listen(() => redraw({})), [shared]);
  return shared.value;
}

/**
 * A component whose code is fetched when it is first shown. A browser remembers an import that
 * failed, so only a reload can try again.
 * @param {() => Promise<{ default: import("preact").ComponentType<any> }>} load
 */
export function lazy(load) {
  const loaded = new Shared(/** @type {import("preact").ComponentType<any> | null} */ (null));
  const fetchCode = async () => loaded.value ?? loaded.set((await load()).default);
  /** @param {object} props */
  function Lazy(props) {
    const component = useShared(loaded);
    const [failure, setFailure] = useState(/** @type {unknown} */ (null));
    useLayoutEffect(() => void fetchCode().catch(setFailure), []);
    if (failure) throw failure;
    return component && h(component, props);
  }
  return Object.assign(Lazy, { fetchCode });
}

/**
 * Passes a field's value to `take`.
 * @param {(value: string) => void} take
 */
export const withValue = (take) => (/** @type {{ currentTarget: { value: string } }} */ event) =>
  take(event.currentTarget.value);

/**
 * One entry of a browser's storage, which may be switched off or full.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
export const stored = (storage, name) => ({
  read() {
    try {
      return window[storage].getItem(`mam.${name}`);
    } catch {
      return null;
    }
  },
  /** @param {string | null} value */
  write(value) {
    try {
      if (value === null) window[storage].removeItem(`mam.${name}`);
      else window[storage].setItem(`mam.${name}`, value);
    } catch {
      // The value then lasts as long as the page does.
    }
  },
});
