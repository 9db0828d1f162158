// The purse game's board. A position's parts are the coins of every purse, from Red's to Green's.

import { h } from "./dom.js";
import { coloured, counter } from "./words.js";

/** @import { Board, Scene } from "./boards.js" */

const MOST_DRAWN = 36;
const MOST_STEPS = 2;
/** How many common purses a phone has room for: between the players' own, and in a row of their own. */
const MOST_BETWEEN = 5;
const MOST_IN_A_ROW = 7;
const OUTLINE = "M36 24 27 5q12 5 23 0 11 5 23 0l-9 19C86 36 97 62 95 84q-2 23-45 23T5 84C3 62 14 36 36 24zm0 0h28";
/** The order of a purse's move buttons: carry left, carry right, sow left, sow right. */
const LIFTS = ["cl", "cr", "sl", "sr"];

/** @param {string} move */
const purseOf = (move) => parseInt(move.slice(1), 10);

/** @param {Scene} scene */
const isPlacing = ({ view }) => view.moves[0]?.move === "p1";

/** @param {number} coins */
function bag(coins) {
  const drawn = Math.min(coins, MOST_DRAWN);
  const vars = { across: Math.max(4, Math.ceil(Math.sqrt(drawn))) };
  return h(
    "span",
    { class: "bag" },
    h("svg", { viewBox: "0 0 100 110", "aria-hidden": "true" }, h("path", { d: OUTLINE })),
    h("span", { class: "coins", vars }, Array.from({ length: drawn }, () => h("span", { class: "coin" }))),
  );
}

/**
 * Which steps of a path fall on a purse, counted from 1. For the path [2, 3, 2] and purse 2, the
 * text is "1 3". More steps than that are only counted.
 * @param {number[]} path
 * @param {number} purse
 */
function stepsOn(path, purse) {
  const steps = path.flatMap((place, step) => (place === purse ? [step + 1] : []));
  return steps.length > MOST_STEPS ? `×${steps.length}` : steps.join(" ");
}

/** @type {Board} */
export const purses = {
  title: "Whose Purse Is Better",
  help: "Click a purse, and then choose a move. With keys, a purse's number chooses it (1 and Enter, if there is a purse 10), Enter goes to its moves, and Escape lets it go.",

  draw(scene, { ofPlace }) {
    const { view, picked, preview } = scene;
    const after = preview?.parts ?? view.parts;
    const path = preview && !isPlacing(scene) ? preview.trail.places : [];
    const row = view.parts.map((coins, purse) => {
      const owner = { 0: "Red", [view.parts.length - 1]: "Green" }[purse];
      const contents = [
        h("span", { class: "steps" }, stepsOn(path, purse)),
        bag(after[purse]),
        counter(coins, after[purse]),
        h("span", { class: "spoken" }, "coins in purse"),
        h("small", {}, owner ? coloured(owner) : String(purse)),
      ];
      if (owner) return h("div", { class: `purse ${owner.toLowerCase()}` }, contents);
      const isPicked = String(picked[0] === purse);
      return h("button", { id: `place-${purse}`, class: "purse", "aria-pressed": isPicked, ...ofPlace(purse) }, contents);
    });
    const commons = row.slice(1, -1);
    const rows = Math.ceil(commons.length / MOST_IN_A_ROW);
    const props = { class: `purses ${commons.length > MOST_BETWEEN ? "many" : ""}`, vars: { commons: commons.length, row: Math.ceil(commons.length / rows) } };
    return h("div", props, row[0], h("div", { class: "commons" }, commons), row.at(-1));
  },

  places: ({ view }) => view.parts.slice(2).map((_, at) => at + 1),

  pick(scene, purse) {
    if (isPlacing(scene)) return { play: `p${purse}` };
    if (!scene.view.moves.some(({ move }) => purseOf(move) === purse)) return { play: `c${purse}l` };
    return { picked: scene.picked[0] === purse ? [] : [purse] };
  },

  built: () => undefined,

  offered({ view, picked }) {
    const all = [...view.moves, ...view.barred];
    const wanted = picked.length > 0 ? LIFTS.map(([kind, way]) => `${kind}${picked[0]}${way}`) : ["pass"];
    return wanted.flatMap((text) => all.filter(({ move }) => move === text));
  },

  prompt(scene) {
    if (scene.picked.length > 0) return "";
    return isPlacing(scene) ? "Click a purse to place a coin." : "Click a purse to lift its coins.";
  },

  describe(move) {
    if (move === "pass") return "";
    if (move.startsWith("p")) return "Place";
    return `${move.startsWith("c") ? "Carry" : "Sow"} ${move.endsWith("l") ? "left" : "right"}`;
  },
};
