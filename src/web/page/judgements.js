// What searches have proved of the moves that were played. The server keeps none of it, so the page
// does.

import { joinMoves } from "./api.js";
import { state, update } from "./state.js";

/** @import { Judgement, Ply } from "./api.js" */

/** @param {Judgement} judgement */
const doubt = ({ before, after }) => (before && after ? before.upper - before.lower + after.upper - after.lower : Infinity);

/**
 * @param {string[]} moves A line.
 * @param {Judgement[]} judgements One for each of its first moves.
 */
export function remember(moves, judgements) {
  const proved = new Map(state.proved);
  judgements.forEach(({ before, after, verdict }, at) => {
    const key = joinMoves(moves.slice(0, at + 1));
    if (doubt({ before, after }) < doubt(proved.get(key) ?? {})) proved.set(key, { before, after, verdict });
  });
  update({ proved });
}

/**
 * The plies of a line, with what is proved of them.
 * @param {Ply[]} plies
 * @returns {Ply[]}
 */
export function judged(plies) {
  if (!state.view?.searched) return plies;
  const moves = plies.map(({ move }) => move);
  return plies.map((ply) => ({ ...ply, ...state.proved.get(joinMoves(moves.slice(0, ply.ply))) }));
}

/**
 * Groups plies into turns. A turn is a forced pass, or the moves that one side chose in a row.
 * @param {Ply[]} plies
 */
export function turnsOf(plies) {
  /** @type {Ply[][]} */
  const turns = [];
  for (const ply of plies) {
    const last = turns.at(-1);
    if (last?.[0].side === ply.side && !last[0].forced && !ply.forced) last.push(ply);
    else turns.push([ply]);
  }
  return turns;
}
