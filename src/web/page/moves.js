// The moves of the position, with their values.

import { h } from "./dom.js";
import { moveHandlers } from "./input.js";
import { loadAside } from "./loading.js";
import { isEnginesTurn, state } from "./state.js";
import { coloured, duration, range, sentence, sideName, signed } from "./words.js";

/** @import { Barred, Move, View } from "./api.js" */
/** @import { Scene } from "./boards.js" */

const MARKS = { win: "▲", draw: "●", loss: "▼" };
/** Each further search takes this many times as long, up to the server's limit. */
const LONGER = 5;
const MOST_SECONDS = 600;

/** @param {Move} move */
function badge({ lower, upper, outcome, plies_to_end }) {
  if (lower === undefined || upper === undefined) return undefined;
  const words = outcome ? `${outcome}${plies_to_end ? ` in ${plies_to_end}` : ""} ${MARKS[outcome]}` : "?";
  return h("span", { class: `badge ${outcome ?? ""} ${lower === upper ? "" : "bound"}` }, `${range({ lower, upper })} ${words}`);
}

/**
 * What the rules of the match make of a move. That it ends the game by the game's own rules would
 * be a hint, and so is hidden with the values.
 * @param {Move} move
 */
function consequence({ closing, unrepeated }) {
  const { hide } = state.settings;
  const ends = closing && !(hide && closing.cause === "finished") ? sentence(closing.text) : "";
  const cut = unrepeated !== null && !hide ? `Without the rule of repetition it would be worth ${signed(unrepeated)}.` : "";
  return `${ends} ${cut}`.trim();
}

/**
 * @param {Scene} scene
 * @param {Move | Barred} move
 */
export function moveButton({ board, view }, move) {
  // The key includes the position, so that a focused button is never reused for another move, or
  // for the other side's move of the same name.
  const props = { key: `${view.position} ${move.move}`, value: move.move };
  const name = h("code", {}, coloured(move.move));
  if ("reason" in move) {
    return h("button", { ...props, class: "move barred", disabled: true }, name, h("small", {}, sentence(move.reason)));
  }
  const isChosen = state.chosen === move;
  const showsValue = !state.settings.hide;
  const note = consequence(move);
  return h(
    "button",
    { ...props, class: `move ${isChosen ? "chosen" : ""}`, "aria-disabled": isEnginesTurn(), ...moveHandlers(move) },
    name,
    h("small", { class: "kind" }, isChosen ? "Tap to play" : board.describe(move.move)),
    showsValue && move.is_best && h("span", { class: "star", role: "img", "aria-label": "best" }, "★"),
    showsValue && badge(move),
    note !== "" && h("small", { class: "consequence" }, coloured(note)),
  );
}

/** @param {View} view */
function legend({ ending, to_move, searched, moves }) {
  if (ending) return "The game is over.";
  if (state.settings.hide) return "The values are hidden.";
  const distance = moves.some((move) => move.plies_to_end) ? " A win in 3 takes three plies, this move included." : "";
  const values = `The final value for ${sideName(to_move)}, with best play. ★ marks the best moves.${distance}`;
  return searched ? `${values} This variant is too large to solve, so a search gives a range where it has not proved the value.` : values;
}

/** @param {View} view */
function searchButton({ searched, ending, moves }) {
  if (!searched || ending || state.settings.hide) return undefined;
  const seconds = Math.min(LONGER * (state.seconds ?? 1), MOST_SECONDS);
  const isProved = moves.every(({ lower, upper }) => lower !== undefined && lower === upper);
  const isIdle = !state.isSearching && !isProved && !isEnginesTurn();
  const label = state.isSearching ? "Searching…" : isProved ? "Every value is proved" : `Search for up to ${duration(2 * seconds)}`;
  return h("button", { id: "search", "aria-disabled": !isIdle, onclick: () => isIdle && loadAside(seconds) }, label);
}

/**
 * Orders moves by their values, and then a quick win and a slow loss first.
 * @param {Move} a
 * @param {Move} b
 */
const byWorth = (a, b) => (b.lower ?? 0) - (a.lower ?? 0) || ((a.plies_to_end ?? 0) - (b.plies_to_end ?? 0)) * Math.sign(a.lower ?? 0);

/** @param {Scene} scene */
export function movesCard(scene) {
  const { view } = scene;
  // The order of the moves would give hidden values away. A search's values come later, and must
  // not move a button from under the pointer.
  const numbered = view.moves.every(({ move }) => /^\d+$/.test(move)) ? view.moves.toSorted((a, b) => Number(a.move) - Number(b.move)) : view.moves;
  const listed = state.settings.hide || view.searched ? numbered : numbered.toSorted(byWorth);
  return h(
    "section",
    { id: "choices", class: "card", inert: Boolean(state.coming) },
    h("h2", {}, "Moves"),
    h("p", { class: "aside" }, legend(view)),
    searchButton(view),
    h("ol", { id: "moves" }, [...listed, ...view.barred].map((move) => h("li", {}, moveButton(scene, move)))),
  );
}
