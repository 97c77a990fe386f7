// Keeps what is shown as fresh as the vault.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { connection, Failure, get, ROOT } from "./api.js";
import { Shared } from "./ui.js";

const RETRY_MILLISECONDS = 1500;
const changes = new Shared(0);

/** Has everything on the page read again. */
export const refresh = () => changes.set(changes.value + 1);

/**
 * Calls `listener` whenever the vault may have changed.
 * @param {() => void} listener
 */
export const onChange = (listener) => changes.listen(listener);

/** Follows the server's events while the tab is in view: all tabs share six connections. */
export function followChanges() {
  /** @type {EventSource | undefined} */
  let events;
  let retry = 0;
  function connect() {
    events?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    events = new EventSource(`${ROOT}/events`);
    events.addEventListener("ready", () => connection.set("up"));
    for (const name of ["ready", "change", "reset"]) events.addEventListener(name, refresh);
    events.addEventListener("error", async () => {
      events?.close();
      // A stream does not say why it ended, and a request does.
      await get("/whoami").catch((failure) => {
        if (failure.code === "offline") connection.set("lost");
      });
      if (connection.value !== "signedOut") retry = setTimeout(connect, RETRY_MILLISECONDS);
    });
  }
  document.addEventListener("visibilitychange", connect);
  connect();
}

/**
 * What `load` gives, read again when `inputs` or the vault change. Until the next answer is there
 * the last one stays, with `isCurrent` false if it was for other inputs.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {unknown[]} inputs
 */
export function useLive(load, inputs) {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState(
    /** @type {{ key?: string, data?: T, failure?: Failure }} */ ({}),
  );
  const reload = useRef(async () => {});
  useLayoutEffect(() => {
    const stopper = new AbortController();
    const { signal } = stopper;
    let [last, isQueued] = [Promise.resolve(), false];
    async function read() {
      isQueued = false;
      try {
        const data = await load(signal);
        if (!signal.aborted) setState({ key, data });
      } catch (thrown) {
        const failure = Failure.of(thrown);
        // The banner tells of these, and what was shown is still worth reading.
        const isPassing = ["offline", "unauthorized"].includes(failure.code);
        if (signal.aborted) return;
        setState((old) => (isPassing && old.key === key && old.data ? old : { key, failure }));
      }
    }
    // However many changes come during one read, one more read covers them.
    reload.current = () => {
      if (!isQueued) [last, isQueued] = [last.then(read), true];
      return last;
    };
    reload.current();
    const stopListening = changes.listen(reload.current);
    return () => {
      stopListening();
      stopper.abort();
    };
  }, [key]);
  return { ...state, isCurrent: state.key === key, reload: () => reload.current() };
}
