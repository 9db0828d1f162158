// The card of lines: what was played, and the best line.

import { playLine } from "./actions.js";
import { h } from "./dom.js";
import { onceForDoubleClick } from "./input.js";
import { chip, played } from "./played.js";
import { isEngineDue, state } from "./state.js";
import { counted, sentence } from "./words.js";

/** @import { Line, Ply, View } from "./api.js" */
/** @import { Game } from "./variations.js" */

/** @param {Line} line */
function sequel({ more, ending, cycle }) {
  const cut = more > 0 ? `It goes on for ${counted(more, "more move")}. ` : "";
  return cut + (ending ? `Then play is over: ${ending.result}. ${ending.reason}` : `Then its last ${counted(cycle ?? 0, "move")} repeat for ever.`);
}

/** @param {View} view */
function bestLine({ at }) {
  const { line } = state;
  /** @param {string} text */
  const note = (text) => h("p", { id: "line-note", class: "aside" }, text);
  if (line === null) return [note("The search has not proved one in its time.")];
  if (!line) return [note(isEngineDue() ? "The engine moves…" : "Working it out…")];
  if (line instanceof Error) return [note(sentence(line.message))];
  /** @param {Ply} ply */
  const item = (ply) => {
    const onclick = onceForDoubleClick(() => playLine(line.plies.slice(0, ply.ply).map(({ move }) => move)));
    return chip({ onclick }, at + ply.ply, ply);
  };
  return [h("ol", { id: "line", class: "chips" }, line.plies.map(item)), note(sequel(line))];
}

/**
 * @param {Game} game
 * @param {View} view
 */
export function linesCard(game, view) {
  return h(
    "section",
    { id: "lines", class: "card", inert: Boolean(state.coming) },
    played(game, view),
    !state.settings.hide && !view.ending && h("div", { id: "best" }, h("h2", {}, "Best line from here"), bestLine(view)),
  );
}
