// The stone game's board.

import { heap, make, pieces, sideName } from "./dom.js";

/** @import { Board, Scene } from "./api.js" */

const SIDES = ["red", "green"];
const MOST_DRAWN = 48;

/** @param {string} position */
function read(position) {
  const [piles, reserves] = position.split("/");
  const pair = (/** @type {string} */ text) => text.split(":").map(Number);
  return { piles: piles.split(",").map(pair), reserves: pair(reserves) };
}

/**
 * @param {number[]} places
 * @param {number} pile
 */
const countIn = (places, pile) => places.filter((place) => place === pile).length;

/**
 * The legal moves that lay at least these stones.
 * @param {Scene} scene
 * @param {number[]} picked
 */
const covering = ({ record, paths }, picked) =>
  record.moves.filter(({ move }) => picked.every((pile) => countIn(paths[move], pile) >= countIn(picked, pile)));

/** @type {Board["offered"]} */
const offered = (scene) => covering(scene, scene.picked).filter(({ move }) => scene.paths[move].length === scene.picked.length);

/**
 * @param {Scene} scene
 * @param {number} side
 */
function reserve({ record, picked, preview, paths }, side) {
  const { piles, reserves } = read(record.position);
  const moving = record.to_move === SIDES[side] && record.moves.length > 0;
  const count = reserves[side] - (moving ? (preview ? paths[preview.move] : picked).length : 0);
  const opposing = piles.reduce((sum, pile) => sum + pile[1 - side], reserves[1 - side]);
  return make(
    "div",
    { className: `reserve ${SIDES[side]} ${moving ? "moving" : ""}` },
    sideName(SIDES[side]),
    heap("slots", 6, pieces(Math.min(count, MOST_DRAWN), `stone ${SIDES[side]}`)),
    make("span", {}, `${count} in reserve`),
    make("span", {}, `${record.rules.stones - opposing} captured`),
  );
}

/** @type {Board} */
export const stones = {
  piece: "stone",
  offered,

  draw(scene, pick) {
    const { record, paths, picked, preview } = scene;
    const shown = preview ?? offered(scene)[0];
    const piles = read(record.position).piles.map(([red, green], pile) => {
      const norm = record.rules.piles[pile];
      const laid = countIn(shown ? paths[shown.move] : picked, pile);
      const after = shown && read(shown.to).piles[pile];
      const taken = after && after[0] + after[1] < red + green + laid;
      const slots = [
        ...pieces(red, "stone red"),
        ...pieces(green, "stone green"),
        ...pieces(laid, `stone new ${record.to_move}`),
        ...pieces(Math.max(0, norm - red - green - laid), "stone"),
      ];
      return make(
        "button",
        {
          id: `place-${pile + 1}`,
          className: `pile ${taken ? "taken" : ""}`,
          ariaLabel: `Pile ${pile + 1}: ${red} red and ${green} green of ${norm}`,
          onclick: () => pick(pile + 1),
        },
        heap("slots", Math.ceil(norm / Math.max(5, Math.sqrt(norm))), slots),
        make("small", {}, taken ? "taken" : `${red + green + laid}/${norm}`),
      );
    });
    return [reserve(scene, 0), make("div", { className: "piles" }, ...piles), reserve(scene, 1)];
  },

  pick(scene, place) {
    const picked = [...scene.picked, place - 1];
    if (covering(scene, picked).length > 0) return { picked };
    // The server will say which rule this breaks.
    return { play: scene.record.rules.piles.map((/** @type {number} */ _, /** @type {number} */ pile) => countIn(picked, pile)).join("+") };
  },

  prompt: (scene) => (offered(scene).length > 0 ? "" : "Click a pile for each stone that you lay."),
  describe: (move) => (move === "pass" ? "" : "Lay"),
};
