// A game with its variations. Each line has all its moves from the beginning, and the first line is
// the game itself.

/** @import { Variant } from "./api.js" */

/**
 * @typedef {object} Game
 * @property {Variant} variant
 * @property {string} position Where the moves begin; empty for the start.
 * @property {string[][]} lines
 * @property {number} line The index of the line on the board.
 * @property {number} at How many of that line's moves are played on the board.
 */

/**
 * @param {Variant} variant
 * @returns {Game}
 */
export const beginning = (variant) => ({ variant, position: "", lines: [[]], line: 0, at: 0 });

/** @param {Game} game */
export const movesOf = ({ lines, line }) => lines[line];

/** @param {Game} game */
export const isAtEnd = (game) => game.at === movesOf(game).length;

/**
 * How many first moves two lines have in common.
 * @param {string[]} one
 * @param {string[]} other
 */
export function shared(one, other) {
  const parting = one.findIndex((move, at) => move !== other[at]);
  return parting < 0 ? one.length : parting;
}

/**
 * The game once `moves` are played on the board. They follow a line that has them already, or
 * lengthen the line that ends on the board, or else become a variation. So no move is ever erased.
 * @param {Game} game
 * @param {string[]} moves
 * @returns {Game}
 */
export function after(game, moves) {
  const played = [...movesOf(game).slice(0, game.at), ...moves];
  const candidates = [game.line, ...game.lines.keys()];
  const common = (/** @type {number} */ line) => shared(game.lines[line], played);
  const followed = candidates.find((line) => common(line) === played.length);
  if (followed !== undefined) return { ...game, line: followed, at: played.length };
  const line = candidates.find((line) => common(line) === game.lines[line].length && common(line) >= game.at) ?? game.lines.length;
  return { ...game, lines: game.lines.toSpliced(line, 1, played), line, at: played.length };
}

/**
 * The game without one of its lines. If that line is on the board, the board goes back to where the
 * line left the first one that remains.
 * @param {Game} game
 * @param {number} line
 * @returns {Game}
 */
export function withoutLine(game, line) {
  const lines = game.lines.toSpliced(line, 1);
  if (line === game.line) return { ...game, lines, line: 0, at: Math.min(game.at, shared(lines[0], movesOf(game))) };
  return { ...game, lines, line: game.line - Number(line < game.line) };
}

/**
 * How many moves a line has before it parts from the lines before it. The game itself parts from its
 * variations.
 * @param {Game} game
 * @param {number} line
 */
export function parting({ lines }, line) {
  const common = lines.map((other) => shared(lines[line], other));
  return line === 0 ? Math.min(...common.slice(1)) : Math.max(...common.slice(0, line));
}

/**
 * The game without the variations that have no move of their own.
 * @param {Game} game
 * @returns {Game}
 */
export function withoutEmptyLines(game) {
  const lines = game.lines.filter((moves, line) => line === 0 || parting(game, line) < moves.length);
  const own = movesOf(game);
  return { ...game, lines, line: lines.includes(own) ? lines.indexOf(own) : lines.findIndex((moves) => shared(own, moves) === own.length) };
}
