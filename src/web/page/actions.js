// All that the user can do.

import { readAddress } from "./address.js";
import { Refusal, ask, joinMoves } from "./api.js";
import { currentScene } from "./boards.js";
import { focus, holdingStill, reveal } from "./dom.js";
import { remember } from "./judgements.js";
import { askAbout, load, loadAside, loadLink, loadOther, record, warn } from "./loading.js";
import { Queue } from "./queue.js";
import { UNPICKED, isEngineDue, isEnginesTurn, kindOf, state, update } from "./state.js";
import { after, beginning, isAtEnd, movesOf, withoutLine } from "./variations.js";
import { sentence } from "./words.js";

/** @import { Catalogue, Move, Ply, Variant } from "./api.js" */
/** @import { Message, Settings } from "./state.js" */
/** @import { Game } from "./variations.js" */

/** The engine pauses this long, so that users see their own move before the reply. */
const ENGINE_PAUSE_MS = 450;
const TRY_AGAIN = { label: "Try again", run: open };

const queue = new Queue(() => (isEngineDue() ? enginesMove : undefined), fail);

/**
 * @param {unknown} error
 * @param {boolean} isEngines
 */
function fail(error, isEngines) {
  update({ message: messageOf(error, state.view ? undefined : TRY_AGAIN), isHalted: state.isHalted || isEngines });
  record();
  if (isEngines) loadAside();
}

/**
 * @param {unknown} error
 * @param {Message["offer"]} [offer]
 */
const messageOf = (error, offer) => ({ text: sentence(error instanceof Error ? error.message : String(error)), offer });

/** @param {string} text */
export const say = (text) => update({ message: { text } });

export const dismiss = () => update({ message: undefined });

/** Shows the game and the settings that the page's address names. */
export function open() {
  dismiss();
  queue.instead(async (signal) => {
    /** @type {Catalogue} */
    const catalogue = state.catalogue ?? (await ask("games", undefined, {}, signal));
    update({ catalogue });
    const names = catalogue.games.map(({ name }) => name);
    const featured = catalogue.tables[0] ?? { game: names[0], rules: {} };
    const { game, settings } = readAddress(featured);
    const isKnown = names.includes(game.variant.game);
    update({ settings, asked: isKnown ? game.variant : featured });
    if (!isKnown) warn(`This explorer has ${names.join(", ")}, but not "${game.variant.game}"`);
    await loadLink(isKnown ? game : beginning(featured), signal);
  });
}

/**
 * @param {(signal: AbortSignal) => Promise<Game> | Game} find
 * @param {(error: unknown) => void} [refused] Called after a failure, beside the error message.
 */
function begin(find, refused) {
  dismiss();
  queue.instead(async (signal) => {
    try {
      await loadOther(await find(signal), false, signal);
    } catch (error) {
      if (!signal.aborted) refused?.(error);
      throw error;
    }
    scrollTo({ top: 0 });
    focus("#board");
  });
}

/** @param {Variant} variant */
export const beginVariant = (variant) => begin(() => beginning(variant));

export const newGame = () => state.game && beginVariant(state.game.variant);

/** Begins a game from the position box. Moves in the box become the game's moves. */
export function beginPasted() {
  const { game, view, pasted } = state;
  if (!game) return;
  begin(async (signal) => {
    const { position, moves } = await ask("read", game.variant, { position: game.position, moves: joinMoves(movesOf(game)), text: pasted ?? view?.position }, signal);
    return after({ ...beginning(game.variant), position }, moves);
  });
}

/** Begins a game under the rules in the form. If the server refuses them, the form keeps them. */
export function beginDraft() {
  const variant = state.game?.variant ?? state.asked;
  const kind = variant && kindOf(variant.game);
  if (!kind) return;
  const fields = Object.entries(state.draft ?? variant.rules).map(([name, text]) => [name, text.trim()]);
  const rules = Object.fromEntries(fields.filter(([name, text]) => text && text !== kind.defaults[name]));
  begin(
    () => beginning({ game: kind.name, rules }),
    (error) => {
      update({ wrongOption: error instanceof Refusal ? error.option : undefined });
      focus("#rules [aria-invalid]");
    },
  );
}

/** Stops the work that is under way, on the server too. */
export function cancel() {
  const variant = (state.coming?.game ?? state.game)?.variant;
  const wasEngines = !state.coming && isEngineDue();
  queue.instead(async (signal) => {
    update({ isHalted: state.isHalted || wasEngines });
    if (!state.view) update({ message: { text: "The solve was cancelled.", offer: TRY_AGAIN } });
    record();
    if (wasEngines) loadAside();
    await ask("cancel", variant, {}, signal);
  });
}

/**
 * @param {Partial<Settings>} change
 * @param {boolean} [isPassing] Whether the user may only be going through the choices. The engine
 *   then waits.
 */
export function changeSettings(change, isPassing = false) {
  update({ settings: { ...state.settings, ...change }, message: undefined, isHalted: isPassing });
  record();
  loadAside();
  if (!("hide" in change)) queue.soon(() => update("engine" in change ? UNPICKED : {}));
}

/** Lets the engine move, if it is due. */
export function releaseEngine() {
  queue.soon(() => update({ isHalted: false }));
}

/** Lets the engine go on from the position on the board, if it is to move there. */
export function callEngine() {
  dismiss();
  queue.soon(async (signal) => {
    update({ ...UNPICKED, isHalted: false });
    if (!isEnginesTurn() || isEngineDue()) return;
    await (state.view?.plies[state.view.at].forced ? extend([], signal) : enginesMove(signal));
  });
}

/**
 * Asks the engine about the moves up to the position on the board.
 * @param {string} route
 * @param {string} level
 * @param {AbortSignal} signal
 */
function askEngine(route, level, signal) {
  const { game } = state;
  return game && askAbout(route, game, { moves: joinMoves(movesOf(game).slice(0, game.at)), at: undefined, level }, signal);
}

/** @param {AbortSignal} signal */
async function enginesMove(signal) {
  const isHurried = state.waiting > 0 || state.view?.plies.at(-1)?.forced;
  const pause = new Promise((resolve) => setTimeout(resolve, isHurried ? ENGINE_PAUSE_MS / 3 : ENGINE_PAUSE_MS));
  /** @type {Ply} */
  const { move } = await askEngine("reply", state.settings.level, signal);
  await pause;
  signal.throwIfAborted();
  await extend([move], signal);
}

/** Plays to the end for the side that can still move. For the user's side, the moves are best ones. */
export function skipToEnd() {
  navigate(async (signal) => {
    const { view, settings } = state;
    if (!view?.side_out) return;
    /** @type {{ plies: Ply[] }} */
    const { plies } = await askEngine("finish", settings.engine && settings.engine !== view.side_out ? settings.level : "perfect", signal);
    await extend(plies.map(({ move }) => move), signal);
  });
}

/**
 * Plays `moves` from the position on the board. If they follow a line that was played before, its
 * forced passes and the engine's replies follow too.
 * @param {string[]} moves
 * @param {AbortSignal} signal
 */
async function extend(moves, signal) {
  if (!state.game) return;
  await load(after(state.game, moves), signal);
  await goTo(stops().find((stop) => stop >= (state.game?.at ?? 0)), signal);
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
    else update({ ...UNPICKED, picked: choice?.picked ?? [] });
  });
}

export function unpick() {
  update({ message: undefined, typed: "" });
  queue.soon(() => update(UNPICKED));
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
  const { game } = state;
  if (isEnginesTurn()) return say("It is the engine's turn.");
  inTurn((signal) => (state.game === game ? playByHand(move, signal) : say(`The position has changed, so ${move} was not played.`)));
}

/**
 * Shows a move on the board, for a second tap to play. The tapped button stays where it is.
 * @param {Move} chosen
 * @param {EventTarget | null} button
 */
export function choose(chosen, button) {
  if (isEnginesTurn()) return say("It is the engine's turn.");
  holdingStill(button, () => update({ chosen, message: undefined }));
}

/** @param {Move} [pointed] */
export function point(pointed) {
  if (pointed !== state.pointed) update({ pointed });
}

/** @param {string[]} moves A line from the position that the user sees now. */
export function playLine(moves) {
  const { game } = state;
  navigate((signal) => (state.game === game ? extend(moves, signal) : say("The position has changed, so that line was not played.")));
}

/** @param {import("./queue.js").Work} work */
function navigate(work) {
  update({ message: undefined, typed: "" });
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

/**
 * @param {number} line
 * @param {number} at
 */
export const jump = (line, at) => navigate((signal) => state.game && load({ ...state.game, line, at }, signal));

/** @param {number} line */
export function removeLine(line) {
  const { game } = state;
  dismiss();
  queue.soon((signal) => (game && state.game?.lines.length === game.lines.length ? load(withoutLine(state.game, line), signal) : undefined));
}

export const first = () => navigate((signal) => goTo(stops()[0], signal));

export const back = () => navigate((signal) => goTo(stops().findLast((stop) => stop < (state.game?.at ?? 0)), signal));

/** Steps forward. Past the last move, this follows the best line, unless values are hidden. */
export function forward() {
  const step = async (/** @type {AbortSignal} */ signal) => {
    const { game, view, line, settings } = state;
    if (!game || !view) return;
    if (!isAtEnd(game)) return goTo(stops().find((stop) => stop > game.at), signal);
    if (view.ending || settings.hide || isEnginesTurn()) return;
    const best = line && "plies" in line ? line : await askAbout("outlook", game, {}, signal);
    if (best) await extend([best.plies[0].move], signal);
    else say("The search has proved no best line yet.");
  };
  update({ message: undefined, typed: "" });
  queue.inTurn(step);
}

export function review() {
  dismiss();
  queue.soon(async (signal) => {
    const { game, settings } = state;
    const side = { red: "green", green: "red" }[settings.engine];
    if (!game) return;
    const { judgements, ...found } = await askAbout("review", game, { side }, signal);
    remember(movesOf(game), judgements);
    update({ review: { ...found, side, moves: movesOf(game) } });
    reveal("review");
    focus("#review");
  });
}

export async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied. It has the game, its variations and the position on the board.");
  } catch {
    // A page that does not come from this machine, nor over HTTPS, has no clipboard.
    say(`Copy this link: ${location.href}`);
  }
}
