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
 * @property {Variant} [asked] That of the address, for the form while no game is shown.
 * @property {Game} [game] The one that is shown,
 * @property {View} [view] and what the server says of it.
 * @property {{ game: Game, isRecorded: boolean }} [coming] Another game, while it is fetched, and whether the browser's history has it.
 * @property {number[]} picked The places that were clicked, towards a move.
 * @property {Move} [chosen] The move that was tapped, until it is played.
 * @property {Move} [pointed] The move under the pointer or the focus.
 * @property {boolean} isBusy
 * @property {number} waiting The clicks that wait for their turn.
 * @property {Progress} [progress] While work takes long.
 * @property {boolean} isHalted Whether the engine waits to be asked, after a failure or Cancel.
 * @property {Line | Error} [line]
 * @property {Slip[]} [review]
 * @property {Message} [message]
 * @property {Record<string, string>} [draft] The rules in the form, once they are edited.
 * @property {string} [pasted] The same for the position.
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

/** It does not move into a game that the user looks back on. */
export const isEngineDue = () => isEnginesTurn() && !state.isHalted && state.game?.at === state.game?.moves.length;

/** @param {string} game */
export const kindOf = (game) => state.catalogue?.games.find(({ name }) => name === game);
