// The one state that the page is drawn from.

/** @import { Catalogue, Line, Move, Progress, Slip, Variant, View } from "./api.js" */

/**
 * @typedef {object} Game
 * @property {Variant} variant
 * @property {string} position Where the moves begin; empty for the start.
 * @property {string[]} moves
 * @property {number} at How many of the moves are played on the board.
 */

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
 * @property {Move} [chosen] The move that was tapped, until it is played.
 * @property {Move} [pointed] The move under the pointer or the focus.
 * @property {boolean} isBusy
 * @property {number} waiting How many clicks wait for their turn.
 * @property {Progress} [progress] Set while a request takes long.
 * @property {boolean} isHalted Whether the engine waits to be asked, after a failure or Cancel.
 * @property {Line | Error} [line]
 * @property {Slip[]} [review]
 * @property {Message} [message]
 * @property {Record<string, string>} [draft] The rules in the form, once they are edited.
 * @property {string} [pasted] The text of the position field, once it is edited.
 */

/** @type {Readonly<State>} */
export let state = {
  settings: { hide: false, engine: "", level: "perfect" },
  picked: [],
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
export const isEngineDue = () => isEnginesTurn() && !state.isHalted && state.game?.at === state.game?.moves.length;

/** @param {string} game */
export const kindOf = (game) => state.catalogue?.games.find(({ name }) => name === game);
