// The one state that the page is drawn from.

import { isAtEnd } from "./variations.js";

/** @import { Catalogue, Judgement, Line, Move, Ply, Progress, Side, Slip, Variant, View } from "./api.js" */
/** @import { Game } from "./variations.js" */

/**
 * @typedef {{ hide: boolean, engine: string, level: string }} Settings
 * @typedef {{ text: string, offer?: { label: string, run: () => void } }} Message
 */

/**
 * @typedef {object} State
 * @property {Catalogue} [catalogue]
 * @property {Settings} settings
 * @property {Variant} [asked] The variant that the address names. The form shows its rules while
 *   there is no game on the board.
 * @property {Game} [game] The game that is shown.
 * @property {View} [view] What the server says of `game`.
 * @property {{ game: Game, isRecorded: boolean }} [coming] Another game that is being fetched, and
 *   whether the browser's history has an entry for that game.
 * @property {number[]} picked The places that were clicked so far to build a move.
 * @property {string} typed The first digits of a place's number, until the rest is typed.
 * @property {Move} [chosen] The move that was tapped, until it is played.
 * @property {Move} [pointed] The move under the pointer or the focus.
 * @property {boolean} isBusy
 * @property {number} waiting How many clicks wait for their turn.
 * @property {Progress} [progress] Set while a request takes long.
 * @property {boolean} isHalted Whether the engine waits to be asked, after a failure or Cancel,
 *   and while the user goes through its settings by keyboard.
 * @property {number} [seconds] The time of the search for the values on the board.
 * @property {boolean} isSearching Whether that search is under way.
 * @property {Line | Error | null} [line] The best line, or `null` if a search has proved none.
 * @property {Map<string, Ply[]>} plies The plies of the game's lines, by their joined moves.
 * @property {Map<string, Judgement>} proved What searches have proved of the last of some joined moves.
 * @property {{ moves: string[], side?: Side, slips: Slip[], is_complete: boolean }} [review]
 * @property {Message} [message]
 * @property {Record<string, string>} [draft] The rules in the form, once they are edited.
 * @property {string} [wrongOption] The option in the form that the server has refused.
 * @property {string} [pasted] The text of the position field, once it is edited.
 */

/** @type {Readonly<State>} */
export let state = {
  settings: { hide: false, engine: "", level: "perfect" },
  picked: [],
  typed: "",
  plies: new Map(),
  proved: new Map(),
  isSearching: false,
  isBusy: false,
  waiting: 0,
  isHalted: false,
};

let draw = () => {};

/** @param {() => void} listener */
export function onChange(listener) {
  draw = listener;
}

/** @param {Partial<State>} change */
export function update(change) {
  state = { ...state, ...change };
  draw();
}

export const isEnginesTurn = () => !state.view?.ending && state.view?.to_move === state.settings.engine;

/** Whether the engine should move now. It waits while the user looks at an earlier position. */
export const isEngineDue = () => isEnginesTurn() && !state.isHalted && Boolean(state.game && isAtEnd(state.game));

/** @param {string} game */
export const kindOf = (game) => state.catalogue?.games.find(({ name }) => name === game);

/** The state in which no move is being built. */
export const UNPICKED = { picked: [], chosen: undefined, pointed: undefined };
