// The board of any other game, as the game itself draws it: in text or as SVG.

import { h } from "./dom.js";

/** @import { Board } from "./boards.js" */

/** Up to this many moves get a button under the board. */
const MOST_OFFERED = 12;

/** @type {Board} */
export const plain = {
  help: "Choose a move from the list. A move that is a number can be typed too.",

  draw({ view, preview }) {
    const position = preview?.to ?? view.position;
    const { board, image } = preview ?? view;
    if (image) return h("img", { class: "own", src: image, alt: position });
    const lines = (board || position).trimEnd().split("\n");
    const vars = { columns: Math.max(...lines.map((line) => line.length)), rows: lines.length };
    return h("pre", { class: "own", vars }, lines.join("\n"));
  },

  places: ({ view }) => view.moves.filter(({ move }) => /^(0|[1-9]\d*)$/.test(move)).map(({ move }) => Number(move)),

  pick: (_, place) => ({ play: String(place) }),

  built: () => undefined,

  offered: ({ view }) => (view.moves.length <= MOST_OFFERED ? view.moves : []),

  prompt: ({ view }) => (view.moves.length <= MOST_OFFERED ? "" : "Choose a move from the list."),

  describe: () => "",
};
