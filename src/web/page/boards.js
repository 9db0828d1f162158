// The games that can be drawn, and what their boards are drawn from.

import { purses } from "./purses.js";
import { state } from "./state.js";
import { stones } from "./stones.js";

/** @import { Barred, Move, View } from "./api.js" */
/** @import { Shape } from "./dom.js" */

/**
 * @typedef {object} Scene
 * @property {Board} board
 * @property {View} view
 * @property {number[]} picked
 * @property {Move | undefined} preview A move to show as if it were made.
 */

/**
 * How a game is drawn, and played by clicks. Places count from 1.
 * @typedef {object} Board
 * @property {string} title
 * @property {string} help
 * @property {(scene: Scene, onclick: (place: number) => (event: MouseEvent) => void) => Shape} draw
 * @property {(scene: Scene, place: number) => { picked: number[] } | { play: string }} pick
 * @property {(scene: Scene) => string | undefined} built The one move that the clicks so far
 *   spell, legal or not.
 * @property {(scene: Scene) => (Move | Barred)[]} offered The moves that the clicks so far could
 *   mean.
 * @property {(scene: Scene) => string} prompt
 * @property {(move: string) => string} describe
 */

export const BOARDS = new Map([["stones", stones], ["purses", purses]]);

/** @returns {Scene | undefined} */
export function currentScene() {
  const { game, view, picked, chosen, pointed } = state;
  const board = BOARDS.get(game?.variant.game ?? "");
  if (!board || !view) return undefined;
  const scene = { board, view, picked, preview: chosen };
  // While the user builds a move by clicks, only the moves that those clicks could mean are
  // previewed.
  const isShown = pointed && (picked.length === 0 || board.offered(scene).includes(pointed));
  return isShown ? { ...scene, preview: pointed } : scene;
}
