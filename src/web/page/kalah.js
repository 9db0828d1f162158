// Kalah's board. A position's parts are Red's pits and store, and then Green's.

import { h } from "./dom.js";
import { coloured, counter, sideName } from "./words.js";

/** @import { Side } from "./api.js" */
/** @import { Board, Handlers, Scene } from "./boards.js" */

const MOST_DRAWN = 25;

/**
 * A side's pits, and then its store.
 * @param {number[]} parts
 * @param {Side} side
 */
const holesOf = (parts, side) => (side === "red" ? parts.slice(0, parts.length / 2) : parts.slice(parts.length / 2));

/**
 * @param {number} before
 * @param {number} after
 */
function contents(before, after) {
  const drawn = Math.min(after, MOST_DRAWN);
  const vars = { across: Math.max(3, Math.ceil(Math.sqrt(drawn))) };
  return [h("span", { class: "seeds", vars }, Array.from({ length: drawn }, () => h("span", { class: "seed" }))), counter(before, after)];
}

/**
 * @param {Scene} scene
 * @param {Side} side
 * @param {Handlers} handlers
 */
function half({ view, preview }, side, { ofPlace, ofMove }) {
  const before = holesOf(view.parts, side);
  const after = holesOf((preview ?? view).parts, side);
  const isMoving = view.to_move === side && !view.ending;
  const pits = before.slice(0, -1).map((seeds, at) => {
    const inside = [...contents(seeds, after[at]), h("span", { class: "spoken" }, `seeds in ${sideName(side)}'s pit`), h("small", {}, String(at + 1))];
    if (!isMoving) return h("div", { class: "pit" }, inside);
    const move = view.moves.find((legal) => legal.move === String(at + 1));
    const props = { id: `place-${at + 1}`, key: `${side} ${at}`, class: `pit ${move && move === preview ? "lifted" : ""}` };
    return h("button", { ...props, ...(move ? ofMove(move) : ofPlace(at + 1)) }, inside);
  });
  // At the end, the score has the seeds that were left in the pits too.
  const store = contents(view.score[side], (preview ?? view).score[side]);
  return [
    h("div", { class: `pits ${side} ${isMoving ? "moving" : ""}` }, side === "red" ? pits : pits.toReversed()),
    h("div", { class: `store ${side}` }, store, h("span", { class: "spoken" }, "seeds banked by"), h("small", {}, coloured(sideName(side)))),
  ];
}

/** @type {Board} */
export const kalah = {
  title: "Kalah",
  help: "Click one of your pits to sow it, or type its number.",

  draw: (scene, handlers) => h("div", { class: "kalah", vars: { pits: scene.view.rules.pits } }, half(scene, "green", handlers), half(scene, "red", handlers)),

  places: ({ view }) => Array.from({ length: view.rules.pits }, (_, at) => at + 1),

  pick: (_, pit) => ({ play: String(pit) }),

  built: () => undefined,

  offered: () => [],

  prompt: () => "Click one of your pits to sow it.",

  describe: () => "Sow",
};
