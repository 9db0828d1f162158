// What clicks, taps and keys mean.

import { back, changeSettings, choose, commit, dismiss, first, forward, pick, play, point, releaseEngine, say, unpick } from "./actions.js";
import { currentScene } from "./boards.js";
import { focus } from "./dom.js";
import { state, update } from "./state.js";

/** @import { Move } from "./api.js" */

/** After a click or a key, the pointer counts as resting until it has moved further than this. */
const TREMOR_PX = 6;
const SERIES_MS = 500;

/** The kind of the last input: a pointer type, or "key". */
let device = "";
/** Whether the last input was the Tab key, which moves the focus. */
let isTabbing = false;
/**
 * Where the pointer has rested since the last click or key.
 * @type {{ x: number, y: number } | undefined}
 */
let rest;
let pointer = { x: 0, y: 0 };
/**
 * The current series of quick clicks on one place: how many there were, whether the first click
 * made a move, and the `detail` and time of the latest click.
 */
let series = { clicks: 0, plays: false, detail: 0, time: 0 };

/** Whether a key is down that moves through the choices of a list. */
let isBrowsing = false;
/** Whether such a key has changed a setting, and the user has not left its list since. */
let hasBrowsed = false;

export const usesKeyboard = () => device === "key";

/**
 * Handles clicks on a pile or a purse. If a click makes a move, the second click of a double click
 * is held back. A third click shows that every click was meant, so it counts for the second too.
 * @param {number} place
 * @returns {(event: MouseEvent) => void}
 */
const clickOnPlace = (place) => (event) => {
  update({ typed: "" });
  const scene = currentScene();
  const { detail, timeStamp: time } = event;
  // On a touch screen, `detail` counts quick taps up to 3, and then begins again at 1.
  const goesOn = detail > 1 || (series.detail === 3 && time - series.time < SERIES_MS);
  const plays = goesOn ? series.plays : Boolean(scene && "play" in scene.board.pick(scene, place));
  series = { clicks: goesOn ? series.clicks + 1 : 1, plays, detail, time };
  if (plays && series.clicks === 2) return state.message || say("A double click makes one move. Click again for the next.");
  if (plays && series.clicks === 3) pick(place);
  pick(place);
};

/**
 * @param {() => void} action
 * @returns {(event: MouseEvent) => void}
 */
export const onceForDoubleClick = (action) => (event) => {
  if (event.detail <= 1) action();
};

/**
 * The handlers of a move's button. A finger cannot hover, so the first tap previews the move and
 * the second tap plays it. Only a move that the user has built on the board is previewed already.
 * @param {Move} move
 */
export function moveHandlers(move) {
  return {
    onclick(/** @type {MouseEvent} */ event) {
      const scene = currentScene();
      const isShown = scene?.board.built(scene) === move.move;
      if (state.chosen === move) play(move.move);
      else if (event.detail > 1) return;
      else if (device === "touch" && !isShown) choose(move, event.currentTarget);
      else play(move.move);
    },
    onpointermove: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && !rest && point(move),
    onpointerleave: () => point(),
    onfocus: () => isTabbing && point(move),
    onblur: () => usesKeyboard() && point(),
  };
}

/** @type {import("./boards.js").Handlers} */
export const boardHandlers = { ofPlace: (place) => ({ onclick: clickOnPlace(place) }), ofMove: moveHandlers };

/**
 * The handlers of a setting's list. An arrow key changes a list at once, so the engine waits until
 * the user has left the list or pressed Enter.
 * @param {"engine" | "level"} setting
 */
export function settingHandlers(setting) {
  const settle = () => {
    if (hasBrowsed) releaseEngine();
    hasBrowsed = false;
  };
  return {
    onchange(/** @type {Event & { target: HTMLSelectElement }} */ { target }) {
      hasBrowsed = isBrowsing;
      changeSettings({ [setting]: target.value }, isBrowsing);
    },
    onkeydown(/** @type {KeyboardEvent} */ { key }) {
      isBrowsing = !["Enter", "Tab"].includes(key);
      if (key === "Enter") settle();
    },
    onkeyup: () => void (isBrowsing = false),
    onblur() {
      isBrowsing = false;
      settle();
    },
  };
}

/**
 * Whether Enter is meant for the move on the board. On any control away from the board, Enter works
 * that control.
 * @param {KeyboardEvent} event
 */
function isForBoard({ target }) {
  const isIn = (/** @type {string} */ selector) => target instanceof Element && Boolean(target.closest(selector));
  if (isIn("#actions .move")) return state.waiting > 0 || state.isBusy;
  return (target === document.body || isIn("#board")) && (state.waiting > 0 || state.picked.length > 0 || Boolean(state.chosen));
}

/**
 * Takes a digit of a place's number. The place is picked once no other number begins like that, or
 * at Enter.
 * @param {string} digit Empty for Enter.
 */
function type(digit) {
  const scene = currentScene();
  const places = scene?.board.places(scene).map(String) ?? [];
  const typed = state.typed + digit;
  const mayGoOn = digit !== "" && places.some((place) => place !== typed && place.startsWith(typed));
  if (places.length === 0) return;
  focus("#board");
  update({ typed: mayGoOn ? typed : "" });
  if (mayGoOn) dismiss();
  else if (places.includes(typed)) pick(Number(typed));
  else say(`There is no ${typed} to choose here.`);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target } = event;
  device = "key";
  isTabbing = key === "Tab";
  rest = pointer;
  const isTyping = target instanceof Element && target.matches("input:not([type=checkbox])");
  const isChoosing = target instanceof HTMLSelectElement && /^(Arrow|Home)/.test(key);
  if (isTyping || isChoosing || event.ctrlKey || event.altKey || event.metaKey) return;
  const isDigit = /^\d$/.test(key);
  if ((key === "Enter" || isDigit) && event.repeat) event.preventDefault();
  else if (key === "Enter" && state.typed && target instanceof Element && target.id === "board") type("");
  else if (key === "Enter" && isForBoard(event)) commit();
  else if (key === "ArrowLeft") back();
  else if (key === "ArrowRight") forward();
  else if (key === "Home") first();
  else if (key === "Escape") (state.message ? dismiss : unpick)();
  else if (isDigit && !state.coming) type(key);
  else return;
  event.preventDefault();
}

/** @param {PointerEvent} event */
function track({ screenX: x, screenY: y }) {
  pointer = { x, y };
  if (rest && Math.hypot(x - rest.x, y - rest.y) > TREMOR_PX) rest = undefined;
}

export function listen() {
  addEventListener("keydown", press);
  addEventListener("pointermove", track, { capture: true });
  addEventListener("pointerdown", (event) => {
    device = event.pointerType;
    isTabbing = false;
    rest = { x: event.screenX, y: event.screenY };
  });
}
