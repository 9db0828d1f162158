// The explorer: keeps the state, asks the server, and wires the controls.

import { readAddress, writeAddress } from "./address.js";
import { ask } from "./api.js";
import { fill, find, make, part } from "./dom.js";
import { moveButton, showChips, showForm, showStartRule, showStatus } from "./panels.js";
import { purses } from "./purses.js";
import { stones } from "./stones.js";

/** @import { State } from "./address.js" */
/** @import { Board, Game, Move, Scene, Variant } from "./api.js" */

const BOARDS = new Map([["stones", stones], ["purses", purses]]);
const ENGINE_PAUSE_MS = 450;
const PROGRESS_EVERY_MS = 400;

/** @type {{ games: Game[], featured: Variant | null }} */
const { games, featured } = await ask("games");
const opening = featured && BOARDS.has(featured.game) ? featured : { game: "stones", rules: {} };

/** The state that is shown, or being fetched. */
let state = readAddress(opening);
/** @type {{ state: State, scene: Scene, board: Board } | undefined} */
let shown;
/** The positions after each known series of moves. @type {Map<string, string>} */
const reached = new Map();

/** @param {unknown} [error] */
function complain(error) {
  part("error").hidden = !error;
  fill(part("error"), error instanceof Error ? error.message : "");
}

/** @param {State} wanted */
async function positionOf({ variant, position, moves, at }) {
  let [key, here] = [JSON.stringify([variant, position]), position];
  for (const move of moves.slice(0, at)) {
    key += `,${move}`;
    here = reached.get(key) ?? (await ask("play", variant, { position: here, move })).to;
    reached.set(key, here);
  }
  return here;
}

/** @param {Variant} variant */
async function showProgress(variant) {
  const { done } = await ask("progress", variant).catch(() => ({ done: null }));
  part("solving").hidden = done === null || variant !== state.variant || state === shown?.state;
  find("progress", HTMLProgressElement).value = done ?? 0;
}

/**
 * Shows a changed state. If the server refuses it, the old one stays.
 * @param {Partial<State>} change
 * @param {boolean} [isNew]
 */
async function go(change, isNew = false) {
  const wanted = (state = { ...state, ...change });
  const { variant } = wanted;
  const polling = setInterval(showProgress, PROGRESS_EVERY_MS, variant);
  part("table").ariaBusy = "true";
  try {
    const board = BOARDS.get(variant.game);
    if (!board) throw new Error(`The explorer draws stones and purses, not ${variant.game}.`);
    const position = await positionOf(wanted);
    const [record, paths] = await Promise.all(["probe", "paths"].map((route) => ask(route, variant, { position })));
    if (wanted !== state) return;
    shown = { state, board, scene: { record, paths, picked: [], preview: undefined } };
    writeAddress(state, isNew);
    complain();
    keepingFocus(showAll);
    showLine().catch(complain);
    if (isEnginesTurn()) setTimeout(() => wanted === state && play(record.best[0]), ENGINE_PAUSE_MS);
  } catch (error) {
    if (wanted !== state) return;
    state = shown?.state ?? state;
    complain(error);
  } finally {
    clearInterval(polling);
    if (wanted === state || state === shown?.state) {
      part("solving").hidden = true;
      part("table").ariaBusy = "false";
    }
  }
}

const isEnginesTurn = () =>
  shown?.scene.record.to_move === state.engine && shown.scene.record.moves.length > 0 && state.at === state.moves.length;

/** @param {string[]} moves */
function play(...moves) {
  if (state === shown?.state) go({ moves: [...state.moves.slice(0, state.at), ...moves], at: state.at + moves.length });
}

/** @param {string} move */
const playByHand = (move) => isEnginesTurn() || play(move);

/** @param {number} place */
function pick(place) {
  if (!shown || isEnginesTurn()) return;
  const choice = shown.board.pick(shown.scene, place);
  if ("play" in choice) play(choice.play);
  else setPicked(choice.picked);
}

/** @param {number[]} picked */
function setPicked(picked) {
  if (shown) shown.scene = { ...shown.scene, picked, preview: undefined };
  complain();
  keepingFocus(showBoard, showActions);
}

/** @param {Move} [preview] */
function point(preview) {
  if (!shown || preview === shown.scene.preview) return;
  shown.scene.preview = preview;
  showBoard();
}

/**
 * Redraws, and gives the focus back to the control that had it, or else to its list's first.
 * @param {(() => void)[]} draws
 */
function keepingFocus(...draws) {
  const [focused, list] = [document.activeElement, document.activeElement?.closest("#moves, #actions, #line")];
  draws.forEach((draw) => draw());
  if (!focused || focused.isConnected || !usesKeyboard) return;
  const heir = document.getElementById(focused.id) ?? list?.querySelector("button") ?? document.getElementById("place-1");
  heir?.focus({ preventScroll: true });
}

/** The buttons stay as they are, so that a redraw cannot swallow a click or the focus. */
function showBoard() {
  if (!shown) return;
  const fresh = make("div", {}, ...shown.board.draw(shown.scene, pick));
  const [old, next] = [part("board"), fresh].map((board) => [...board.querySelectorAll("button, .reserve, div.purse")]);
  if (old.length !== next.length || old.some((place, at) => place.tagName !== next[at].tagName)) return fill(part("board"), ...fresh.children);
  old.forEach((place, at) => {
    for (const { name, value } of next[at].attributes) place.setAttribute(name, value);
    fill(place, ...next[at].childNodes);
  });
}

/**
 * @param {Move} move
 * @param {string} note
 */
const button = (move, note) => moveButton(move, { note, hide: state.hide, play: playByHand, point });

function showActions() {
  if (!shown) return;
  const { board, scene } = shown;
  const prompt = scene.record.moves.length === 0 ? "" : isEnginesTurn() ? "The engine moves…" : board.prompt(scene);
  fill(
    part("actions"),
    prompt !== "" && make("span", { className: "aside" }, prompt),
    ...board.offered(scene).map((move) => button(move, board.describe(move.move))),
    scene.picked.length > 0 && make("button", { onclick: () => setPicked([]) }, "Cancel"),
  );
}

function showAll() {
  if (!shown) return;
  const { board, scene } = shown;
  const { record } = scene;
  const { hide, at, moves } = state;
  showStatus(record, board, hide);
  showStartRule(record.start_rule, hide);
  showBoard();
  showActions();
  // Their order would give hidden values away.
  const listed = hide ? [...record.moves].sort((a, b) => a.move.localeCompare(b.move)) : record.moves;
  const note = (/** @type {string} */ move) => (!hide && move === record.best[0] ? "★ " : "") + board.describe(move);
  fill(part("moves"), ...listed.map((move) => make("li", {}, button(move, note(move.move)))));
  showChips("history", ["start", ...moves], (number) => go({ at: number }), at);
  part("best").hidden = part("legend").hidden = hide || record.moves.length === 0;
  find("first", HTMLButtonElement).disabled = find("back", HTMLButtonElement).disabled = at === 0;
  find("forward", HTMLButtonElement).disabled = at === moves.length;
  find("hide", HTMLInputElement).checked = hide;
  find("engine", HTMLSelectElement).value = state.engine;
  find("position", HTMLInputElement).value = record.position;
}

async function showLine() {
  const wanted = state;
  fill(part("line"));
  if (part("best").hidden) return;
  /** @type {Move[]} */
  const line = await ask("line", wanted.variant, { position: shown?.scene.record.position });
  const moves = line.map(({ move }) => move);
  if (wanted === shown?.state) showChips("line", moves, (number) => play(...moves.slice(0, number + 1)));
}

/** @param {number} by */
const step = (by) => go({ at: Math.min(Math.max(state.at + by, 0), state.moves.length) });

/** @returns {Game} */
const currentGame = () => games.find(({ name }) => name === state.variant.game && BOARDS.has(name)) ?? games[0];

function open() {
  state = readAddress(opening);
  showForm(currentGame(), state.variant.rules);
  go({});
}

let usesKeyboard = false;
addEventListener("pointerdown", () => (usesKeyboard = false));
addEventListener("keydown", (event) => {
  usesKeyboard = true;
  const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select");
  if (typing || event.ctrlKey || event.altKey || event.metaKey) return;
  const lay = event.key === "Enter" && !(event.target instanceof Element && event.target.matches("a, button:not(.pile)"));
  if (lay && shown?.scene.picked.length) part("actions").querySelector("button")?.click();
  else if (event.key === "ArrowLeft") step(-1);
  else if (event.key === "ArrowRight") step(1);
  else if (event.key === "Home") go({ at: 0 });
  else if (event.key === "Escape") setPicked([]);
  else if (/^[1-9]$/.test(event.key)) document.getElementById(`place-${event.key}`)?.click();
  else return;
  event.preventDefault();
});
addEventListener("popstate", open);
part("first").onclick = () => go({ at: 0 });
part("back").onclick = () => step(-1);
part("forward").onclick = () => step(1);
part("hide").onchange = () => go({ hide: find("hide", HTMLInputElement).checked });
part("engine").onchange = () => go({ engine: find("engine", HTMLSelectElement).value });
part("paste").onsubmit = (event) => {
  event.preventDefault();
  go({ position: find("position", HTMLInputElement).value.trim(), moves: [], at: 0 }, true);
};
part("rules").onsubmit = (event) => {
  event.preventDefault();
  const { name, defaults } = currentGame();
  const fields = [...new FormData(find("rules", HTMLFormElement))].map(([key, text]) => [key, String(text).trim()]);
  const rules = Object.fromEntries(fields.filter(([key, text]) => text && text !== defaults[key]));
  go({ variant: { game: name, rules }, position: "", moves: [], at: 0 }, true);
  scrollTo({ top: 0 });
};
open();
