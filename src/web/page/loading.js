// Fetches games from the server, and keeps the browser's history.

import { addressOf } from "./address.js";
import { Refusal, ask } from "./api.js";
import { isEngineDue, state, update } from "./state.js";
import { sentence } from "./words.js";

/** @import { View } from "./api.js" */
/** @import { Game } from "./state.js" */

const PROGRESS_EVERY_MS = 500;

let lineAbort = new AbortController();

/**
 * Writes the game and the settings to the address. The first call for a game that is being fetched
 * adds an entry to the browser's history, and all other calls replace the current entry.
 */
export function record() {
  const { coming, settings } = state;
  const game = coming?.game ?? state.game;
  if (!game) return;
  history[coming?.isRecorded === false ? "pushState" : "replaceState"](null, "", addressOf(game, settings));
  if (coming) update({ coming: { game, isRecorded: true } });
}

/**
 * Asks about a match, and shows progress if that takes long.
 * @param {string} route
 * @param {Game} game
 * @param {Record<string, string | undefined>} fields
 * @param {AbortSignal} signal
 */
export async function askAbout(route, { variant, position, moves }, fields, signal) {
  let isOpen = true;
  const polling = setInterval(async () => {
    const progress = await ask("progress", variant, {}).catch(() => undefined);
    if (!isOpen) return;
    update({ progress });
    // Put the coming game in the address now, so that a reload comes back to this solve.
    if (state.coming?.isRecorded === false) record();
  }, PROGRESS_EVERY_MS);
  try {
    return await ask(route, variant, { position, moves: moves.join(","), ...fields }, signal);
  } finally {
    isOpen = false;
    clearInterval(polling);
    update({ progress: undefined });
  }
}

/**
 * Fetches and shows `wanted`, which is another moment of the current game, or `state.coming`.
 * @param {Game} wanted
 * @param {AbortSignal} signal
 */
export async function load(wanted, signal) {
  const at = wanted.at < wanted.moves.length ? String(wanted.at) : undefined;
  /** @type {View} */
  const view = await askAbout("match", wanted, { at }, signal);
  const game = { ...wanted, moves: view.plies.map(({ move }) => move), at: view.at };
  const isSameMatch = !state.coming && game.moves.join() === state.game?.moves.join();
  const isNew = Boolean(state.coming);
  if (isNew) record();
  update({
    game,
    view,
    coming: undefined,
    picked: [],
    chosen: undefined,
    pointed: undefined,
    isHalted: false,
    review: isSameMatch ? state.review : undefined,
    draft: isNew ? undefined : state.draft,
    pasted: undefined,
  });
  // Warn only for a new game. In the current game, a refused move just means that a line which the
  // page offered has run past the end of the match.
  if (view.refused && isNew) warn(`Move ${game.moves.length + 1} and those after it were left out: ${view.refused}`);
  record();
  loadLine();
}

/**
 * Shows another game. If the server refuses the new game, the old game stays on the board.
 * @param {Game} game
 * @param {boolean} isRecorded Whether the browser's history has an entry for the game.
 * @param {AbortSignal} signal
 */
export async function loadOther(game, isRecorded, signal) {
  update({ coming: { game, isRecorded } });
  try {
    await load(game, signal);
  } finally {
    update({ coming: undefined });
  }
}

/**
 * Shows as much of a link as is valid.
 * @param {Game} game
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function loadLink(game, signal) {
  try {
    await loadOther(game, true, signal);
  } catch (error) {
    const rest = error instanceof Refusal ? without(game, error) : undefined;
    if (!rest || !(error instanceof Error)) throw error;
    warn(`A part of this link was left out: ${error.message}`);
    await loadLink(rest, signal);
  }
}

/**
 * `game` without the position or the rules that the server refused, or `undefined` if there is
 * nothing to leave out.
 * @param {Game} game
 * @param {Refusal} refusal
 * @returns {Game | undefined}
 */
function without(game, { fault, option }) {
  if (fault === "position" && game.position) return { ...game, position: "", moves: [], at: 0 };
  const given = Object.entries(game.variant.rules);
  if (fault !== "rules" || given.length === 0) return undefined;
  const others = given.filter(([name]) => name !== option);
  const rules = others.length < given.length ? Object.fromEntries(others) : {};
  return { ...game, variant: { ...game.variant, rules } };
}

/**
 * Shows a warning, unless a message is shown already: later problems follow from the first.
 * @param {string} text
 */
export function warn(text) {
  update({ message: state.message ?? { text: sentence(text) } });
}

/**
 * Fetches the best line. That can take long, so nothing waits for the request, and the next move
 * cancels it.
 */
export async function loadLine() {
  lineAbort.abort();
  lineAbort = new AbortController();
  const { signal } = lineAbort;
  const { game, view, settings } = state;
  update({ line: undefined });
  if (!game || !view || view.ending || settings.hide || isEngineDue()) return;
  const line = await ask("outlook", game.variant, { position: view.position }, signal).catch((error) => error);
  if (!signal.aborted) update({ line });
}
