// The moves that were played, their variations, and their review.

import { copyLink, jump, removeLine, review } from "./actions.js";
import { joinMoves } from "./api.js";
import { h } from "./dom.js";
import { onceForDoubleClick } from "./input.js";
import { judged } from "./judgements.js";
import { state } from "./state.js";
import { parting } from "./variations.js";
import { coloured, range, sentence, sideName, signed } from "./words.js";

/** @import { Ply, Side, Slip, View } from "./api.js" */
/** @import { Props } from "./dom.js" */
/** @import { Game } from "./variations.js" */

/** The most moves of a variation that are shown while it is not on the board. */
const MOST_SHOWN = 4;
/** @type {Side[]} */
const SIDES = ["red", "green"];

/**
 * @param {number} number
 * @param {Ply | Slip} ply
 */
const label = (number, { side, move }) => coloured(`${number}. ${sideName(side)} ${move}`);

/**
 * @param {string} kind
 * @param {string} sign
 * @param {string} meaning
 */
const mark = (kind, sign, meaning) => h("span", { class: `mark ${kind}`, role: "img", "aria-label": meaning, title: meaning }, sign);

/** @param {Ply} ply */
function lossMark({ before, after, verdict }) {
  if (state.settings.hide || !before || !after || after.upper >= before.lower) return undefined;
  const isExact = before.lower === before.upper && after.lower === after.upper;
  return mark(verdict ?? "", `▼${before.lower - after.upper}${isExact ? "" : "+"}`, `value before: ${range(before)}; after: ${range(after)}`);
}

/**
 * A move in a line, with marks for what it scored and for the value that it lost.
 * @param {Props} props
 * @param {number} number
 * @param {Ply} ply
 */
export function chip(props, number, ply) {
  const scored = SIDES.map((side) => {
    const points = ply.scored?.[side];
    return points ? mark(side, `●${points}`, `${points} ${state.view?.scored} for ${sideName(side)}`) : undefined;
  });
  return h("li", {}, h("button", props, label(number, ply)), scored, lossMark(ply));
}

/**
 * @param {Game} game
 * @param {View} view
 */
function history({ line }, { plies, at }) {
  /** @param {number} number */
  const props = (number) => ({ id: `history-${number}`, "aria-current": number === at && "step", onclick: () => jump(line, number) });
  return h("ol", { id: "history", class: "chips" }, h("li", {}, h("button", props(0), "start")), judged(plies).map((ply) => chip(props(ply.ply), ply.ply, ply)));
}

/**
 * What best play gives Red at the end of some plies.
 * @param {Ply[]} plies
 */
function worth(plies) {
  const { after, side } = plies.at(-1) ?? {};
  if (state.settings.hide || !after) return undefined;
  const bounds = side === "red" ? after : { lower: -after.upper, upper: -after.lower };
  return h("li", { class: "aside" }, h("span", {}, coloured(`value for Red: ${range(bounds)}`)));
}

/**
 * One line of a game that has variations, from where it parts from the others.
 * @param {Game} game
 * @param {number} line
 */
function variation(game, line) {
  const moves = game.lines[line];
  const from = parting(game, line);
  const all = judged(state.plies.get(joinMoves(moves)) ?? []);
  const plies = all.slice(from, from + MOST_SHOWN);
  const name = line === 0 ? "Game" : `Variation ${line}`;
  return h(
    "li",
    { key: line, class: "variation" },
    h("button", { class: "name", "aria-current": line === game.line && "true", onclick: () => jump(line, moves.length) }, name),
    h(
      "ol",
      { class: "chips" },
      plies.map((ply) => chip({ onclick: () => jump(line, ply.ply) }, ply.ply, ply)),
      all.length > from + MOST_SHOWN && h("li", {}, "…"),
      worth(all),
    ),
    line > 0 && h("button", { class: "remove", "aria-label": `Remove ${name.toLowerCase()}`, onclick: onceForDoubleClick(() => removeLine(line)) }, "✕"),
  );
}

/**
 * @param {Game} game
 * @param {NonNullable<typeof state.review>} review
 */
function reviewed({ lines }, { moves, side, slips, is_complete }) {
  const line = lines.map(joinMoves).indexOf(joinMoves(moves));
  /** @param {Slip} slip */
  const item = (slip) =>
    h(
      "li",
      {},
      h("button", { onclick: () => jump(line, slip.ply - 1) }, label(slip.ply, slip)),
      coloured(` took the value from ${signed(slip.before)} to ${signed(slip.after)}; ${slip.best} keeps it.`),
      slip.repetition ? coloured(` ${slip.move} ${slip.repetition}.`) : [],
    );
  const who = side ? sideName(side) : "the players";
  const found = slips.length > 0 ? `Where ${who} threw value away. Click a move to try again, in a variation.` : sentence(`${who} threw no value away`);
  const partial = slips.length > 0 ? `${found} The search could not judge every move.` : `The search has proved no slip by ${who}, but could not judge every move.`;
  return h(
    "div",
    { id: "review", tabindex: -1 },
    h("h2", {}, line > 0 ? `Review of variation ${line}` : "Review"),
    h("p", { class: "aside" }, is_complete ? found : partial),
    h("ol", { class: "slips" }, slips.map(item)),
  );
}

/**
 * @param {Game} game
 * @param {View} view
 */
export function played(game, view) {
  const marks = [view.score && `●2 marks 2 ${view.scored}`, !state.settings.hide && "▼1 marks a move that lowered its player's value by 1"];
  const legend = marks.filter(Boolean).join(", and ");
  return [
    h(
      "div",
      { class: "heading" },
      h("h2", {}, game.line > 0 ? `Played, in variation ${game.line}` : "Played"),
      view.plies.length > 0 && h("button", { id: "review-line", onclick: review }, "Review"),
      h("button", { id: "copy-link", onclick: copyLink }, "Copy link"),
    ),
    history(game, view),
    legend !== "" && h("p", { id: "marks", class: "aside" }, `${legend}.`),
    game.lines.length > 1 && h("h2", {}, "Variations"),
    game.lines.length > 1 && h("ol", { id: "variations" }, game.lines.map((_, line) => variation(game, line))),
    state.review && reviewed(game, state.review),
  ];
}
