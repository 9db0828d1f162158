// All that the user can do.

import { readAddress } from "./address.js";
import { ask } from "./api.js";
import { BOARDS, currentScene } from "./boards.js";
import { focus, reveal } from "./dom.js";
import { askAbout, load, loadLine, loadLink, loadOther, record, warn } from "./loading.js";
import { Queue } from "./queue.js";
import { isEngineDue, isEnginesTurn, kindOf, state, update } from "./state.js";
import { sentence } from "./words.js";

/** @import { Move, Ply, Variant } from "./api.js" */
/** @import { Game, Message, Settings } from "./state.js" */

/** The engine pauses this long, so that users see their own move before the reply. */
const ENGINE_PAUSE_MS = 450;
const STANDARD = { game: "stones", rules: {} };

const queue = new Queue(() => (isEngineDue() ? enginesMove : undefined), fail);

/**
 * @param {unknown} error
 * @param {boolean} isEngines
 */
function fail(error, isEngines) {
  const offer = state.view ? undefined : { label: "Try again", run: open };
  update({ message: messageOf(error, offer), isHalted: state.isHalted || isEngines });
  record();
  if (isEngines) loadLine();
}

/**
 * @param {unknown} error
 * @param {Message["offer"]} offer
 */
const messageOf = (error, offer) => ({ text: sentence(error instanceof Error ? error.message : String(error)), offer });

/** @param {string} text */
export const say = (text) => update({ message: { text } });

export const dismiss = () => update({ message: undefined });

/** @param {Variant} variant */
const beginning = (variant) => ({ variant, position: "", moves: [], at: 0 });

/** Shows the game and the settings that the page's address names. */
export function open() {
  dismiss();
  queue.instead(async (signal) => {
    const catalogue = state.catalogue ?? (await ask("games", undefined, {}, signal));
    update({ catalogue });
    const featured = state.catalogue?.tables.find(({ game }) => BOARDS.has(game)) ?? STANDARD;
    const { game, settings } = readAddress(featured);
    const name = game.variant.game;
    update({ settings, asked: BOARDS.has(name) ? game.variant : featured });
    if (!BOARDS.has(name)) warn(`The explorer has stones and purses, but not "${name}"`);
    await loadLink(BOARDS.has(name) ? game : beginning(featured), signal);
  });
}

/**
 * @param {Game} game
 * @param {(error: unknown) => void} [refused] Handles a failure, in place of the usual error
 *   message.
 */
function begin(game, refused) {
  dismiss();
  queue.instead(async (signal) => {
    try {
      await loadOther(game, false, signal);
    } catch (error) {
      if (signal.aborted || !refused) throw error;
      record();
      return refused(error);
    }
    scrollTo({ top: 0 });
    focus("#board");
  });
}

export const newGame = () => state.game && begin(beginning(state.game.variant));

/** @param {Variant} variant */
export const beginVariant = (variant) => begin(beginning(variant));

export function beginPasted() {
  const { game, view, pasted } = state;
  if (game) begin({ ...beginning(game.variant), position: (pasted ?? view?.position ?? "").trim() });
}

/**
 * Begins a game under the rules in the form. If the server refuses them, the form goes back to the
 * rules of the game on the board, and the message offers to edit the refused rules again.
 */
export function beginDraft() {
  const { draft } = state;
  const variant = state.game?.variant ?? state.asked;
  const kind = variant && kindOf(variant.game);
  if (!kind) return;
  const fields = Object.entries(draft ?? variant.rules).map(([name, text]) => [name, text.trim()]);
  const rules = Object.fromEntries(fields.filter(([name, text]) => text && text !== kind.defaults[name]));
  const editAgain = () => {
    update({ draft, message: undefined });
    reveal("rules");
    focus("#rules input");
  };
  begin(beginning({ game: kind.name, rules }), (error) => {
    update({ draft: undefined, message: messageOf(error, { label: "Edit those rules", run: editAgain }) });
  });
}

/** Stops the work that is under way, on the server too. */
export function cancel() {
  const variant = (state.coming?.game ?? state.game)?.variant;
  const wasEngines = !state.coming && isEngineDue();
  queue.instead(async (signal) => {
    update({ isHalted: state.isHalted || wasEngines, draft: undefined });
    record();
    if (wasEngines) loadLine();
    await ask("cancel", variant, {}, signal);
    if (!state.view) await loadLink(beginning({ game: variant?.game ?? STANDARD.game, rules: {} }), signal);
  });
}

/** @param {Partial<Settings>} change */
export function changeSettings(change) {
  update({ settings: { ...state.settings, ...change }, message: undefined, isHalted: false });
  record();
  loadLine();
  if ("engine" in change) unpick();
}

/** Lets the engine go on from the position on the board, if it is to move there. */
export function callEngine() {
  dismiss();
  queue.soon(async (signal) => {
    update({ isHalted: false, picked: [], chosen: undefined });
    if (isEnginesTurn() && !isEngineDue()) await extend([], signal);
  });
}

/** @param {AbortSignal} signal */
async function enginesMove(signal) {
  if (!state.game) return;
  const isHurried = state.waiting > 0 || state.view?.plies.at(-1)?.forced;
  const pause = new Promise((resolve) => setTimeout(resolve, isHurried ? ENGINE_PAUSE_MS / 3 : ENGINE_PAUSE_MS));
  /** @type {Ply} */
  const { move } = await askAbout("reply", state.game, { level: state.settings.level }, signal);
  await pause;
  signal.throwIfAborted();
  await extend([move], signal);
}

/**
 * Plays `moves` from the position on the board. They replace any later moves of the game.
 * @param {string[]} moves
 * @param {AbortSignal} signal
 */
async function extend(moves, signal) {
  const { game } = state;
  if (game) await load({ ...game, moves: [...game.moves.slice(0, game.at), ...moves], at: game.at + moves.length }, signal);
}

/**
 * Plays the user's move. An illegal move is sent to the server too, whose refusal says which rule
 * the move breaks.
 * @param {string} move
 * @param {AbortSignal} signal
 */
async function playByHand(move, signal) {
  const { game, view } = state;
  if (!view?.moves.some((legal) => legal.move === move)) await ask("play", game?.variant, { position: view?.position, move }, signal);
  await extend([move], signal);
  reveal("play");
}

/**
 * Queues work for the user's next turn. If by then the game is over, or it is still the engine's
 * turn, a message is shown instead.
 * @param {import("./queue.js").Work} work
 */
function inTurn(work) {
  dismiss();
  queue.inTurn((signal) => {
    if (state.view?.ending) return say("The game is over. Go back, or begin a new one.");
    if (isEnginesTurn()) return say("It is the engine's turn.");
    return work(signal);
  });
}

/**
 * A click on a pile or a purse.
 * @param {number} place From 1.
 */
export function pick(place) {
  inTurn(async (signal) => {
    const scene = currentScene();
    const choice = scene?.board.pick(scene, place);
    if (choice && "play" in choice) await playByHand(choice.play, signal);
    else update({ picked: choice?.picked ?? [], chosen: undefined, pointed: undefined });
  });
}

export function unpick() {
  dismiss();
  queue.soon(() => update({ picked: [], chosen: undefined, pointed: undefined }));
}

/**
 * Plays the move that the user's clicks have built on the board. If the clicks could mean several
 * moves, the focus goes to the buttons of those moves instead.
 */
export function commit() {
  inTurn(async (signal) => {
    const scene = currentScene();
    const move = scene?.preview?.move ?? scene?.board.built(scene);
    if (move) return playByHand(move, signal);
    if (!scene || scene.picked.length === 0) return;
    focus("#actions .move:enabled");
    point(scene.board.offered(scene).find((offered) => "trail" in offered));
  });
}

/** @param {string} move A move of the position that the user sees now. */
export function play(move) {
  const { view } = state;
  if (isEnginesTurn()) return say("It is the engine's turn.");
  inTurn((signal) => (state.view === view ? playByHand(move, signal) : say(`The position has changed, so ${move} was not played.`)));
}

/**
 * Shows a move on the board, for a second tap to play.
 * @param {Move} chosen
 */
export function choose(chosen) {
  if (isEnginesTurn()) return say("It is the engine's turn.");
  update({ chosen, message: undefined });
  reveal("play");
}

/** @param {Move} [pointed] */
export function point(pointed) {
  if (pointed !== state.pointed) update({ pointed });
}

/** @param {string[]} moves A line from the position that the user sees now. */
export function playLine(moves) {
  const { view } = state;
  navigate((signal) => (state.view === view ? extend(moves, signal) : say("The position has changed, so that line was not played.")));
}

/** @param {import("./queue.js").Work} work */
function navigate(work) {
  dismiss();
  queue.soon(async (signal) => {
    await work(signal);
    reveal("play");
  });
}

/**
 * @param {number | undefined} at
 * @param {AbortSignal} signal
 */
async function goTo(at, signal) {
  if (state.game && at !== undefined && at !== state.game.at) await load({ ...state.game, at }, signal);
}

/**
 * The values of `at` where Back and Forward stop: before each move that the user chose, and at the
 * end of the game.
 */
export function stops() {
  const plies = state.view?.plies ?? [];
  const own = plies.filter(({ side, forced }) => !forced && side !== state.settings.engine);
  return [...own.map(({ ply }) => ply - 1), plies.length];
}

/** @param {number} at */
export const jump = (at) => navigate((signal) => goTo(at, signal));

export const first = () => navigate((signal) => goTo(stops()[0], signal));

export const back = () => navigate((signal) => goTo(stops().findLast((stop) => stop < (state.game?.at ?? 0)), signal));

/** Steps forward. Past the last move, this follows the best line, unless values are hidden. */
export function forward() {
  const step = async (/** @type {AbortSignal} */ signal) => {
    const { game, view, line, settings } = state;
    if (!game || !view) return;
    if (game.at < game.moves.length) return goTo(stops().find((stop) => stop > game.at), signal);
    if (view.ending || settings.hide || isEnginesTurn()) return;
    const here = { ...beginning(game.variant), position: view.position };
    const { plies } = line && "plies" in line ? line : await askAbout("outlook", here, {}, signal);
    await extend([plies[0].move], signal);
  };
  dismiss();
  queue.inTurn(step);
}

export function review() {
  dismiss();
  queue.soon(async (signal) => {
    const side = { red: "green", green: "red" }[state.settings.engine];
    if (state.game) update({ review: (await askAbout("review", state.game, { side }, signal)).slips });
    reveal("review");
    focus("#review");
  });
}
