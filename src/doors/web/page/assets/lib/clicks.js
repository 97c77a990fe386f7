// Makes a double click on a button count once. Its second half would otherwise hit whatever has
// moved under the pointer: the next candidate's button, or another row's.

const DOUBLE_CLICK_MILLISECONDS = 500;
const MOUSE_PIXELS = 4;
const FINGER_PIXELS = 24;
/** @type {MouseEvent | undefined} */
let lastOnButton;

/** @param {MouseEvent} event */
function isSecondHalf(event) {
  if (!lastOnButton) return false;
  if (event.detail > 1) return true;
  // Not every browser counts clicks or taps. A key's click has no count, and no place.
  const distance = Math.hypot(event.x - lastOnButton.x, event.y - lastOnButton.y);
  const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
  return (
    event.detail === 1 &&
    event.timeStamp - lastOnButton.timeStamp < DOUBLE_CLICK_MILLISECONDS &&
    distance < (isTouch ? FINGER_PIXELS : MOUSE_PIXELS)
  );
}

/** @param {MouseEvent} event */
function filterClick(event) {
  if (isSecondHalf(event)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const isOnButton = event.target instanceof Element && event.target.closest(".button");
  lastOnButton = isOnButton ? event : undefined;
}

/**
 * Keeps a held key from pressing the focused button again and again.
 * @param {KeyboardEvent} event
 */
function filterKey(event) {
  const isOnButton = event.target instanceof Element && event.target.closest(".button");
  if (event.repeat && event.key === "Enter" && isOnButton) event.preventDefault();
}

export function ignoreDoubleClicks() {
  addEventListener("click", filterClick, { capture: true });
  addEventListener("keydown", filterKey, { capture: true });
}
