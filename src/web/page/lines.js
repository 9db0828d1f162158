// The moves that were played, their review, and the best line.

import { jump, playLine } from "./actions.js";
import { h } from "./dom.js";
import { onceForDoubleClick } from "./input.js";
import { isEngineDue, state } from "./state.js";
import { coloured, counted, sentence, sideName, signed } from "./words.js";

/** @import { Line, Ply, Slip, View } from "./api.js" */
/** @import { Props } from "./dom.js" */

/**
 * @param {number} number
 * @param {Ply | Slip} ply
 */
const label = (number, { side, move }) => coloured(`${number}. ${sideName(side)} ${move}`);

/**
 * @param {Props} props
 * @param {ReturnType<typeof coloured>} text
 */
const chip = (props, text) => h("li", {}, h("button", props, text));

/** @param {View} view */
function played({ plies, at }) {
  /** @param {number} number */
  const props = (number) => ({ id: `history-${number}`, "aria-current": number === at && "step", onclick: () => jump(number) });
  return h("ol", { id: "history", class: "chips" }, chip(props(0), ["start"]), plies.map((ply) => chip(props(ply.ply), label(ply.ply, ply))));
}

/** @param {Slip[]} slips */
function reviewed(slips) {
  /** @param {Slip} slip */
  const item = (slip) =>
    h(
      "li",
      {},
      h("button", { onclick: () => jump(slip.ply - 1) }, label(slip.ply, slip)),
      ` took the value from ${signed(slip.before)} to ${signed(slip.after)}; ${slip.best} keeps it.`,
    );
  return h(
    "div",
    { id: "review", tabindex: -1 },
    h("h2", {}, "Review"),
    h("p", { class: "aside" }, slips.length > 0 ? "Where value was thrown away. Click a move to try again." : "No value was thrown away."),
    h("ol", { class: "slips" }, slips.map(item)),
  );
}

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
  if (!line) return [note(isEngineDue() ? "The engine moves…" : "Working it out…")];
  if (line instanceof Error) return [note(sentence(line.message))];
  /** @param {Ply} ply */
  const item = (ply) => {
    const onclick = onceForDoubleClick(() => playLine(line.plies.slice(0, ply.ply).map(({ move }) => move)));
    return chip({ onclick }, label(at + ply.ply, ply));
  };
  return [h("ol", { id: "line", class: "chips" }, line.plies.map(item)), note(sequel(line))];
}

/** @param {View} view */
export function linesCard(view) {
  return h(
    "section",
    { id: "lines", class: "card", inert: Boolean(state.coming) },
    h("h2", {}, "Played"),
    played(view),
    state.review && reviewed(state.review),
    !state.settings.hide && !view.ending && h("div", { id: "best" }, h("h2", {}, "Best line from here"), bestLine(view)),
  );
}
