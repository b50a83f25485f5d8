"use strict";
// Turns a mouse or a finger on the picture of a screen into actions.

const HOLD_MS = 550;
const SLOP_PX = 8;
const WHEEL_REST_MS = 400;
const [LEFT_BUTTON, RIGHT_BUTTON] = [0, 2];

const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) > SLOP_PX;

/** Sends gestures as actions. `state()` has the screen's `size`. */
function watchGestures(picture, state, act) {
  let [down, lastWheel] = [null, -Infinity];

  function pointOf(event) {
    const box = picture.getBoundingClientRect();
    const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    return state().size.map((side, axis) => Math.max(0, Math.min(Math.floor(shares[axis] * side), side - 1)));
  }

  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener("pointercancel", () => (down = null));
  picture.addEventListener("pointerdown", (event) => {
    if (![LEFT_BUTTON, RIGHT_BUTTON].includes(event.button) || !event.isPrimary) return;
    picture.setPointerCapture(event.pointerId);
    down = { event };
  });
  picture.addEventListener("pointermove", (move) => {
    if (down && move.isPrimary) down.dragged ||= apart(move, down.event);
  });
  picture.addEventListener("pointerup", (up) => {
    if (!down || !up.isPrimary) return;
    const { event, dragged } = down;
    const [[x, y], [x2, y2]] = [event, up].map(pointOf);
    down = null;
    if (apart(up, event)) {
      act({ action_type: "swipe", x, y, x2, y2 });
    } else if (!dragged) {
      const held = event.button === RIGHT_BUTTON || up.timeStamp - event.timeStamp >= HOLD_MS;
      act({ action_type: held ? "long_press" : event.shiftKey ? "double_tap" : "click", x, y });
    }
  });
  picture.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey || event.metaKey) return; // The browser's zoom, which a pinch also sends.
      event.preventDefault();
      // One turn of a wheel, or one flick on a touchpad, is dozens of events and must cost one step.
      const rested = event.timeStamp - lastWheel > WHEEL_REST_MS;
      if (!event.deltaX && !event.deltaY) return;
      lastWheel = event.timeStamp;
      const [across, along] = [event.deltaX > 0 ? "right" : "left", event.deltaY > 0 ? "down" : "up"];
      const [x, y] = pointOf(event);
      if (rested)
        act({
          action_type: "scroll",
          direction: Math.abs(event.deltaX) > Math.abs(event.deltaY) ? across : along,
          x,
          y,
        });
    },
    { passive: false },
  );
}
