// How each game is drawn, and what its board is drawn from.

import { kalah } from "./kalah.js";
import { plain } from "./plain.js";
import { purses } from "./purses.js";
import { kindOf, state } from "./state.js";
import { stones } from "./stones.js";

/** @import { Barred, Move, View } from "./api.js" */
/** @import { Props, Shape } from "./dom.js" */

/**
 * @typedef {object} Scene
 * @property {Board} board
 * @property {View} view
 * @property {number[]} picked
 * @property {Move | undefined} preview A move to show as if it were made.
 */

/**
 * The handlers of a button on the board: one that picks a place, or one that makes a move.
 * @typedef {{ ofPlace: (place: number) => Props, ofMove: (move: Move) => Props }} Handlers
 */

/**
 * How a game is drawn, and played by clicks. Places count from 1.
 * @typedef {object} Board
 * @property {string} [title] By default, the game's name.
 * @property {string} help
 * @property {(scene: Scene, handlers: Handlers) => Shape} draw
 * @property {(scene: Scene) => number[]} places The numbers that can be typed.
 * @property {(scene: Scene, place: number) => { picked: number[] } | { play: string }} pick
 * @property {(scene: Scene) => string | undefined} built The one move that the clicks so far
 *   spell, legal or not.
 * @property {(scene: Scene) => (Move | Barred)[]} offered The moves that the clicks so far could
 *   mean.
 * @property {(scene: Scene) => string} prompt
 * @property {(move: string) => string} describe
 */

const DRAWN = new Map([["stones", stones], ["purses", purses], ["kalah", kalah]]);

/** @param {string} game */
const boardOf = (game) => (kindOf(game)?.is_built_in && DRAWN.get(game)) || plain;

/** @param {string} game */
export const titleOf = (game) => boardOf(game).title ?? game;

/** @returns {Scene | undefined} */
export function currentScene() {
  const { game, view, picked, chosen, pointed } = state;
  if (!game || !view) return undefined;
  const board = boardOf(game.variant.game);
  const scene = { board, view, picked, preview: chosen };
  // While the user builds a move by clicks, only the moves that those clicks could mean are
  // previewed.
  const isShown = pointed && (picked.length === 0 || board.offered(scene).includes(pointed));
  return isShown ? { ...scene, preview: pointed } : scene;
}
