// The moves of the position, with their values.

import { h } from "./dom.js";
import { moveHandlers } from "./input.js";
import { isEnginesTurn, state } from "./state.js";
import { sentence, sideName, signed } from "./words.js";

/** @import { Barred, Move } from "./api.js" */
/** @import { Scene } from "./boards.js" */

const MARKS = { win: "▲", draw: "●", loss: "▼" };

/**
 * @param {Scene} scene
 * @param {Move | Barred} move
 */
export function moveButton({ board, view }, move) {
  // The key includes the position, so that a focused button is never reused for another move, or
  // for the other side's move of the same name.
  const props = { key: `${view.position} ${move.move}`, value: move.move };
  const name = h("code", {}, move.move);
  if ("reason" in move) {
    return h("button", { ...props, class: "move barred", disabled: true }, name, h("small", {}, sentence(move.reason)));
  }
  const isChosen = state.chosen === move;
  const showsValue = !state.settings.hide;
  return h(
    "button",
    { ...props, class: `move ${isChosen ? "chosen" : ""}`, "aria-disabled": isEnginesTurn(), ...moveHandlers(move) },
    name,
    h("small", {}, isChosen ? "Tap to play" : board.describe(move.move)),
    showsValue && move.is_best && h("span", { class: "star", role: "img", "aria-label": "best" }, "★"),
    showsValue && h("span", { class: `badge ${move.outcome}` }, `${signed(move.value)} ${move.outcome} ${MARKS[move.outcome]}`),
  );
}

/** @param {Scene} scene */
function legend({ view }) {
  if (view.ending) return "The game is over.";
  if (state.settings.hide) return "The values are hidden.";
  return `The final value for ${sideName(view.to_move)}, with best play. ★ marks the best moves.`;
}

/** @param {Scene} scene */
export function movesCard(scene) {
  const { moves, barred } = scene.view;
  // While values are hidden the moves stay unsorted, since their order would give the values away.
  const listed = state.settings.hide ? moves : moves.toSorted((a, b) => b.value - a.value);
  return h(
    "section",
    { id: "choices", class: "card", inert: Boolean(state.coming) },
    h("h2", {}, "Moves"),
    h("p", { class: "aside" }, legend(scene)),
    h("ol", { id: "moves" }, [...listed, ...barred].map((move) => h("li", {}, moveButton(scene, move)))),
  );
}
