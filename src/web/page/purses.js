// The purse game's board.

import { heap, make, pieces, sideName } from "./dom.js";

/** @import { Board, Scene } from "./api.js" */

const MOST_DRAWN = 36;
const MOST_STEPS = 3;
const OUTLINE = "M36 24 27 5q12 5 23 0 11 5 23 0l-9 19C86 36 97 62 95 84q-2 23-45 23T5 84C3 62 14 36 36 24zm0 0h28";

/**
 * The coins of every purse, from Red's to Green's.
 * @param {string} position
 */
const read = (position) => position.split("/").slice(0, 3).join(",").split(",").map(Number);

/** @param {string} move */
const purseOf = (move) => parseInt(move.slice(1), 10);

/** @param {Scene} scene */
const isPlacing = ({ record }) => record.moves.some(({ move }) => move === "p1");

/** @param {number} coins */
function bag(coins) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 100 110");
  path.setAttribute("d", OUTLINE);
  svg.append(path);
  const drawn = Math.min(coins, MOST_DRAWN);
  return make("span", { className: "bag" }, svg, heap("coins", Math.max(4, Math.ceil(Math.sqrt(drawn))), pieces(drawn, "coin")));
}

/**
 * The numbers of a path's steps that fall on a purse.
 * @param {number[]} path
 * @param {number} purse
 */
function stepsOn(path, purse) {
  const steps = path.flatMap((place, step) => (place === purse ? [step + 1] : []));
  return steps.length > MOST_STEPS ? `${steps[0]}…${steps.at(-1)}` : steps.join(" ");
}

/** @type {Board} */
export const purses = {
  piece: "coin",

  draw(scene, pick) {
    const { record, paths, picked, preview } = scene;
    const row = read(record.position);
    const after = read(preview?.to ?? record.position);
    const path = preview && !isPlacing(scene) ? paths[preview.move] : [];
    return row.map((coins, purse) => {
      const side = purse === 0 ? "red" : purse === row.length - 1 ? "green" : "";
      const contents = [
        make("span", { className: "steps" }, stepsOn(path, purse)),
        bag(after[purse]),
        make("strong", {}, after[purse] === coins ? String(coins) : `${coins}→${after[purse]}`),
        make("small", {}, side ? sideName(side) : String(purse)),
      ];
      if (side) return make("div", { className: `purse ${side}` }, ...contents);
      const ariaPressed = String(picked[0] === purse);
      const ariaLabel = `Purse ${purse}: ${coins} coins`;
      return make("button", { id: `place-${purse}`, className: "purse", ariaLabel, ariaPressed, onclick: () => pick(purse) }, ...contents);
    });
  },

  pick(scene, purse) {
    if (isPlacing(scene)) return { play: `p${purse}` };
    // Without a move from this purse, the server will say why.
    if (!scene.record.moves.some(({ move }) => purseOf(move) === purse)) return { play: `c${purse}l` };
    return { picked: scene.picked[0] === purse ? [] : [purse] };
  },

  offered: ({ record, picked }) =>
    record.moves
      .filter(({ move }) => (picked.length > 0 ? purseOf(move) === picked[0] : move === "pass"))
      .sort((a, b) => a.move.localeCompare(b.move)),

  prompt(scene) {
    if (scene.picked.length > 0) return "";
    const left = read(scene.record.position).reduce((sum, coins) => sum - coins, scene.record.rules.coins);
    return isPlacing(scene) ? `Click a purse to place a coin (${left} to go).` : "Click a purse to lift its coins.";
  },

  describe(move) {
    if (move === "pass") return "";
    if (move.startsWith("p")) return "Place";
    return `${move.startsWith("c") ? "Carry" : "Sow"} ${move.endsWith("l") ? "left" : "right"}`;
  },
};
