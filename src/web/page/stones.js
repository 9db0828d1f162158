// The stone game's board. A position's parts are Red's and Green's stones in each pile, and last
// in the reserves.

import { h } from "./dom.js";
import { change, coloured, sideName } from "./words.js";

/** @import { Move, Side } from "./api.js" */
/** @import { Board, Scene } from "./boards.js" */
/** @import { Props } from "./dom.js" */

const MOST_DRAWN = 40;
/** How many piles a phone has room for in a row. */
const MOST_IN_A_ROW = 4;

/**
 * @param {number[]} parts
 * @param {number} place From 0.
 */
const stonesAt = (parts, place) => ({ red: parts[2 * place], green: parts[2 * place + 1] });

/**
 * @param {number[]} places
 * @param {number} pile
 */
const countIn = (places, pile) => places.filter((place) => place === pile).length;

/**
 * @param {number} count
 * @param {string} kind
 */
const stoneRow = (count, kind) => Array.from({ length: Math.max(count, 0) }, () => h("span", { class: `stone ${kind}` }));

/**
 * Whether a move lays at least the picked stones. `picked` has the number of a pile for each stone.
 * @param {Move} move
 * @param {number[]} picked
 */
const covers = ({ trail }, picked) => picked.every((pile) => countIn(trail.places, pile) >= countIn(picked, pile));

/** @param {Scene} scene */
const offered = ({ view, picked }) => view.moves.filter((move) => move.trail.places.length === picked.length && covers(move, picked));

/**
 * @param {Scene} scene
 * @param {number[]} picked
 */
const spell = ({ view }, picked) => [...view.rules.piles.keys()].map((pile) => countIn(picked, pile)).join("+");

/**
 * @param {Scene} scene
 * @param {Side} side
 * @param {Move | undefined} move
 */
function reserve({ view, picked }, side, move) {
  const isMoving = view.to_move === side && !view.ending;
  const place = view.rules.piles.length;
  const count = stonesAt(view.parts, place)[side];
  const left = move ? stonesAt(move.parts, place)[side] : count - (isMoving ? picked.length : 0);
  return h(
    "div",
    { class: `reserve ${side} ${isMoving ? "moving" : ""}` },
    coloured(sideName(side)),
    h("span", { class: "slots" }, stoneRow(Math.min(left, MOST_DRAWN), side)),
    h("span", {}, `${change(count, left)} in reserve`),
    h("span", {}, `${change(view.score[side], (move ?? view).score[side])} captured`),
  );
}

/**
 * @param {Scene} scene
 * @param {number} pile From 0.
 * @param {Move | undefined} move
 * @param {Props} handlers
 */
function drawPile({ view, picked }, pile, move, handlers) {
  const norm = view.rules.piles[pile];
  const { red, green } = stonesAt(view.parts, pile);
  const laid = countIn(move?.trail.places ?? picked, pile);
  const height = Math.min(red + green + laid, norm);
  const isTaken = move?.trail.taken.includes(pile);
  const after = move && stonesAt(move.parts, pile);
  const beyond = isTaken && after ? after.red + after.green : red + green + laid - height;
  const slots = [
    ...stoneRow(red, "red"),
    ...stoneRow(green, "green"),
    ...stoneRow(height - red - green, `new ${view.to_move}`),
    ...stoneRow(norm - height, ""),
  ];
  const fill = (isTaken ? "taken" : `${height}/${norm}`) + (beyond > 0 ? ` +${beyond}` : "");
  const contents = `: ${red} red and ${green} green${laid > 0 ? `, and ${laid} to lay` : ""}`;
  return h(
    "button",
    { id: `place-${pile + 1}`, class: `pile ${isTaken ? "taken" : ""}`, ...handlers },
    h("span", { class: "slots", vars: { across: Math.ceil(norm / Math.max(5, Math.sqrt(norm))) } }, slots),
    h("small", { class: "fill" }, fill),
    h("small", {}, `pile ${pile + 1}`),
    h("span", { class: "spoken" }, contents),
  );
}

/** @type {Board} */
export const stones = {
  title: "All or Nothing",
  help: "Click a pile for each stone, and then Lay. With keys, a pile's number adds a stone, Enter lays, and Escape takes them back.",
  offered,

  draw(scene, { ofPlace }) {
    /** @type {number[]} */
    const norms = scene.view.rules.piles;
    const move = scene.preview ?? offered(scene)[0];
    const slots = norms.reduce((sum, norm) => sum + norm, 0);
    return h(
      "div",
      { class: `stones ${norms.length > MOST_IN_A_ROW ? "many" : ""}`, vars: { scale: Math.min(1, Math.max(0.3, Math.sqrt(40 / slots))) } },
      reserve(scene, "red", move),
      h("div", { class: "piles" }, norms.map((_, pile) => drawPile(scene, pile, move, ofPlace(pile + 1)))),
      reserve(scene, "green", move),
    );
  },

  places: ({ view }) => Array.from(view.rules.piles, (_, pile) => pile + 1),

  pick(scene, place) {
    const picked = [...scene.picked, place - 1];
    return scene.view.moves.some((move) => covers(move, picked)) ? { picked } : { play: spell(scene, picked) };
  },

  built: (scene) => (scene.picked.length > 0 ? spell(scene, scene.picked) : undefined),

  prompt: (scene) => (offered(scene).length > 0 ? "" : "Click a pile for each stone that you lay."),

  describe: (move) => (move === "pass" ? "" : "Lay"),
};
