// What is said above the board: who moves and who wins, and what the last moves did.

import { h } from "./dom.js";
import { judged, turnsOf } from "./judgements.js";
import { state } from "./state.js";
import { coloured, listed, range, sideName, signed } from "./words.js";

/** @import { Ply, Side, View } from "./api.js" */

/** The most turns that are told: the user's, the engine's, and a forced pass. */
const MOST_TURNS = 3;

/** @param {View} view */
function outlook({ prospect, plies_to_end, lower, upper, outcome, to_move }) {
  if (state.settings.hide) return "";
  if (prospect) return ` With best play ${prospect}${plies_to_end ? `, in ${plies_to_end} ${plies_to_end === 1 ? "ply" : "plies"}` : ""}.`;
  if (lower === undefined || upper === undefined) return state.isSearching ? " Searching…" : "";
  const known = { win: `${sideName(to_move)} wins, but `, loss: `${sideName(to_move)} loses, but `, draw: "" };
  const text = `${outcome ? known[outcome] : ""}the value is not proved: it lies from ${range({ lower, upper })}.`;
  return ` ${text[0].toUpperCase()}${text.slice(1)}`;
}

/**
 * What a turn did to the value, as the end of a sentence.
 * @param {Ply[]} turn
 */
function effect(turn) {
  const { before, side } = turn[0];
  const { after } = turn[turn.length - 1];
  if (state.settings.hide || !before || !after) return "";
  if (turn.every(({ verdict }) => verdict === "best")) return ", which kept the value";
  if (after.upper >= before.lower) return "";
  const from = before.lower === before.upper ? signed(before.lower) : `at least ${signed(before.lower)}`;
  const to = after.lower === after.upper ? signed(after.upper) : `at most ${signed(after.upper)}`;
  return `, which took ${sideName(side)}'s value from ${from} to ${to}`;
}

/**
 * @param {Ply[]} turn The plies that one side made in a row.
 * @param {string} verb The game's verb for scoring.
 */
function told(turn, verb) {
  const { side, forced, move } = turn[0];
  if (forced) return `${sideName(side)} had to pass.`;
  /** @param {Side} owner */
  const scored = (owner) => {
    const points = turn.reduce((sum, ply) => sum + (ply.scored?.[owner] ?? 0), 0);
    return points > 0 ? [`${verb} ${points}${owner === side ? "" : ` for ${sideName(owner)}`}`] : [];
  };
  const made = move === "pass" ? "passed" : `played ${turn.map((ply) => ply.move).join(", then ")}`;
  return `${sideName(side)} ${listed([made, ...scored(side), ...scored(side === "red" ? "green" : "red")])}${effect(turn)}.`;
}

/**
 * The turns since the user's last move, or else the last few.
 * @param {View} view
 */
function lastTurns({ plies, at }) {
  const all = turnsOf(judged(plies.slice(0, at)));
  const own = all.findLastIndex(([{ side, forced }]) => !forced && side !== state.settings.engine);
  const turns = all.slice(Math.max(own, 0));
  return turns.length > MOST_TURNS ? turns.slice(-2) : turns;
}

/** @param {View} view */
export function status(view) {
  const { ending, to_move, scored } = view;
  const last = lastTurns(view).map((turn) => told(turn, scored));
  return h(
    "div",
    { id: "status", role: "status" },
    h("p", { id: "headline" }, coloured(ending ? `Play is over: ${ending.result}.` : `${sideName(to_move)} to move.${outlook(view)}`)),
    h("p", { id: "detail" }, coloured([...last, ending?.reason ?? ""].join(" ").trim())),
  );
}
