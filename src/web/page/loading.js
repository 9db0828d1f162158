// Fetches games from the server, and keeps the browser's history.

import { addressOf } from "./address.js";
import { Refusal, ask, joinMoves } from "./api.js";
import { judged, remember, turnsOf } from "./judgements.js";
import { UNPICKED, isEngineDue, state, update } from "./state.js";
import { beginning, isAtEnd, movesOf, parting, withoutEmptyLines } from "./variations.js";
import { sentence } from "./words.js";

/** @import { Move, View } from "./api.js" */
/** @import { Game } from "./variations.js" */

const PROGRESS_EVERY_MS = 500;
/** Work other than a solve is shown as such after this many looks at its progress. */
const QUIET_LOOKS = 5;
const FIRST_SEARCH_SECONDS = 1;

let asideAbort = new AbortController();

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
 * The fields that name the line on the board, and how far it is played.
 * @param {Game} game
 */
const fieldsOf = (game) => ({ position: game.position, moves: joinMoves(movesOf(game)), at: isAtEnd(game) ? undefined : String(game.at) });

/**
 * Asks about the line on the board, and shows progress if that takes long.
 * @param {string} route
 * @param {Game} game
 * @param {Record<string, string | undefined>} fields
 * @param {AbortSignal} signal
 */
export async function askAbout(route, game, fields, signal) {
  let isOpen = true;
  let looks = 0;
  const polling = setInterval(async () => {
    const progress = await ask("progress", game.variant, {}).catch(() => undefined);
    if (!isOpen) return;
    if (progress?.done !== null || ++looks >= QUIET_LOOKS) update({ progress });
    // Put the coming game in the address now, so that a reload comes back to this solve.
    if (state.coming?.isRecorded === false) record();
  }, PROGRESS_EVERY_MS);
  try {
    return await ask(route, game.variant, { ...fieldsOf(game), ...fields }, signal);
  } finally {
    isOpen = false;
    clearInterval(polling);
    update({ progress: undefined });
  }
}

/** @param {View} view */
const movesIn = ({ plies }) => plies.map(({ move }) => move);

/**
 * @param {View} view
 * @param {string} where
 */
const warnOfRefusal = ({ plies, refused }, where) => warn(`Move ${plies.length + 1}${where} and those after it were left out: ${refused}`);

/**
 * Fetches and shows `wanted`, which is another moment of the current game, or `state.coming`.
 * @param {Game} wanted
 * @param {AbortSignal} signal
 */
export async function load(wanted, signal) {
  /** @type {View} */
  const view = await askAbout("match", wanted, {}, signal);
  const isNew = Boolean(state.coming);
  const moves = movesIn(view);
  const plies = new Map(isNew ? [] : state.plies).set(joinMoves(moves), view.plies);
  const lines = wanted.lines.with(wanted.line, moves);
  // A link may spell its other lines in any way, and may leave out their forced passes.
  for (const line of [...lines.keys()].filter((line) => !plies.has(joinMoves(lines[line])))) {
    /** @type {View} */
    const other = await askAbout("match", { ...wanted, line, at: lines[line].length }, {}, signal);
    lines[line] = movesIn(other);
    plies.set(joinMoves(lines[line]), other.plies);
    if (other.refused) warnOfRefusal(other, line > 0 ? ` of variation ${line}` : "");
  }
  const game = withoutEmptyLines({ ...wanted, lines, at: view.at });
  const keys = game.lines.map(joinMoves);
  if (movesOf(game) !== moves) return load(game, signal);
  if (isNew) record();
  update({
    ...UNPICKED,
    game,
    view,
    coming: undefined,
    isHalted: false,
    plies: new Map([...plies].filter(([key]) => keys.includes(key))),
    proved: isNew ? new Map() : state.proved,
    review: !isNew && state.review && keys.includes(joinMoves(state.review.moves)) ? state.review : undefined,
    draft: isNew ? undefined : state.draft,
    wrongOption: isNew ? undefined : state.wrongOption,
    pasted: undefined,
    typed: isNew ? "" : state.typed,
  });
  // A line that the page itself has offered may run past the end of the match, which is no news.
  if (view.refused && (isNew || !view.ending)) warnOfRefusal(view, "");
  record();
  loadAside();
}

/**
 * Shows another game. If that fails, the old game stays on the board, unless the address has moved
 * on: its entry in the browser's history must then not be overwritten with the old game.
 * @param {Game} game
 * @param {boolean} isRecorded Whether the browser's history has an entry for the game.
 * @param {AbortSignal} signal
 */
export async function loadOther(game, isRecorded, signal) {
  update({ coming: { game, isRecorded } });
  try {
    await load(game, signal);
  } catch (error) {
    update(isRecorded ? { coming: undefined, game: undefined, view: undefined } : { coming: undefined });
    throw error;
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
    warn(`A part of this link was left out${game.lines.flat().length > 0 ? ", and so were its moves" : ""}: ${error.message}`);
    await loadLink(rest, signal);
  }
}

/**
 * The beginning of `game`, without the position or the rules that the server refused, or
 * `undefined` if there is nothing to leave out. The moves were not meant for that game.
 * @param {Game} game
 * @param {Refusal} refusal
 * @returns {Game | undefined}
 */
function without({ variant, position }, { fault, option }) {
  if (fault === "position" && position) return beginning(variant);
  const given = Object.entries(variant.rules);
  if (fault !== "rules" || given.length === 0) return undefined;
  const others = given.filter(([name]) => name !== option);
  return beginning({ ...variant, rules: others.length < given.length ? Object.fromEntries(others) : {} });
}

/**
 * Shows a warning, unless a message is shown already: later problems follow from the first.
 * @param {string} text
 */
export function warn(text) {
  update({ message: state.message ?? { text: sentence(text) } });
}

/**
 * Fetches what is shown beside the board: the best line, and the values that need a search. That can
 * take long, so nothing waits for it, and the next move cancels it.
 */
export async function loadAside(seconds = FIRST_SEARCH_SECONDS) {
  asideAbort.abort();
  asideAbort = new AbortController();
  const { signal } = asideAbort;
  const { game, view, settings } = state;
  const isValued = view && !settings.hide && !isEngineDue();
  update({ line: undefined, seconds, isSearching: Boolean(isValued && view.searched) });
  if (!game || !isValued) return;
  const time = String(seconds);
  try {
    if (view.searched) showSearched(await search(game, lastTurnsBegin(view), time, signal));
    const hasLine = state.view?.prospect && !view.ending;
    update({ line: hasLine ? await ask("outlook", game.variant, { ...fieldsOf(game), at: String(game.at), time }, signal) : null });
    if (view.searched && game.lines.length > 1) await searchVariations(game, time, signal);
  } catch (error) {
    if (!signal.aborted && error instanceof Error) update({ line: error, isSearching: false });
  }
}

/**
 * How many plies come before the last two turns that were chosen.
 * @param {View} view
 */
function lastTurnsBegin({ plies, at }) {
  const chosen = turnsOf(plies.slice(0, at)).filter(([{ forced }]) => !forced);
  return (chosen.at(-2)?.[0].ply ?? 1) - 1;
}

/**
 * Searches the position on the board of `game`, and judges the plies that lead to it, after the
 * first `from`.
 * @param {Game} game
 * @param {number} from
 * @param {string} time
 * @param {AbortSignal} signal
 */
async function search(game, from, time, signal) {
  /** @type {View} */
  const view = await ask("match", game.variant, { ...fieldsOf(game), judge_after: String(from), time }, signal);
  remember(movesOf(game), view.plies);
  return view;
}

/**
 * Judges each line from where it parts from the others, unless that is done.
 * @param {Game} game
 * @param {string} time
 * @param {AbortSignal} signal
 */
async function searchVariations(game, time, signal) {
  const isLonger = Number(time) > FIRST_SEARCH_SECONDS;
  for (const [line, moves] of game.lines.entries()) {
    const from = parting(game, line);
    const plies = judged(state.plies.get(joinMoves(moves)) ?? []).slice(from);
    if (isLonger || plies.some(({ verdict }) => !verdict)) await search({ ...game, line, at: moves.length }, from, time, signal);
  }
}

/** @param {View} view The view on the board, now with what a search has proved. */
function showSearched(view) {
  const same = (/** @type {Move | undefined} */ old) => view.moves.find(({ move }) => move === old?.move);
  update({ view, isSearching: false, chosen: same(state.chosen), pointed: same(state.pointed) });
}
