// Messages and progress. They float in the window, so they are always in view and never shift the
// page.

import { cancel, dismiss } from "./actions.js";
import { h } from "./dom.js";
import { state } from "./state.js";
import { coloured, duration } from "./words.js";

/** @import { Progress } from "./api.js" */
/** @import { Message } from "./state.js" */

/** @param {Message} message */
function shownMessage({ text, offer }) {
  return h(
    "div",
    { id: "message" },
    h("p", { id: "error" }, coloured(text)),
    offer && h("button", { id: "offer", onclick: offer.run }, offer.label),
    h("button", { id: "dismiss", "aria-label": "Close", onclick: dismiss }, "✕"),
  );
}

/** @param {Progress} progress */
function shownProgress({ done, seconds_left }) {
  const left = seconds_left === null ? "" : ` About ${duration(seconds_left)} left, at this pace.`;
  const task = done === null ? "Working…" : `Solving this variant…${left}`;
  return h(
    "div",
    { id: "solving" },
    h("p", {}, task, done !== null && h("progress", { value: done, "aria-label": "Solved" })),
    h("button", { id: "cancel", onclick: cancel }, "Cancel"),
  );
}

export function tray() {
  const { message, progress } = state;
  return h(
    "aside",
    { id: "tray", "aria-label": "Messages" },
    h("div", { role: "alert" }, message && shownMessage(message)),
    progress && shownProgress(progress),
  );
}
