// Everything round the board: the status, the moves, the lines and the form.

import { fill, make, part, sideName, signed } from "./dom.js";

/** @import { Board, Game, Move, PositionRecord, StartRule } from "./api.js" */

const MARKS = { win: "▲", draw: "●", loss: "▼" };

/**
 * @param {PositionRecord} record
 * @param {Board} board
 * @param {boolean} hide
 */
export function showStatus({ to_move, value, moves, rules }, { piece }, hide) {
  const size = Math.abs(value);
  const winner = sideName(value > 0 === (to_move === "red") ? "red" : "green");
  const margin = size === 0.5 ? `half a ${piece}` : `${size} ${piece}${size === 1 ? "" : "s"}`;
  const result = value === 0 ? ["it is a draw."] : [winner, rules.endless === "draw" ? " wins." : ` wins by ${margin}.`];
  if (moves.length === 0) fill(part("status"), "The game is over: ", ...result);
  else fill(part("status"), sideName(to_move), " to move.", ...(hide ? [] : [" With best play ", ...result]));
}

/**
 * @param {StartRule | undefined} rule
 * @param {boolean} hide
 */
export function showStartRule(rule, hide) {
  part("start-rule").hidden = !rule;
  if (!rule) return;
  const { red_carry, green_carry, begins, red_begins, green_begins } = rule;
  const [actual, otherwise] = begins === "red" ? [red_begins, green_begins] : [green_begins, red_begins];
  fill(
    part("start-rule"),
    `All coins are placed. Red's best carry is ${red_carry} and Green's is ${green_carry}, so `,
    sideName(begins),
    " begins.",
    !hide && ` That is worth ${signed(actual)} to Red; the other way round it would be ${signed(otherwise)}.`,
  );
}

/**
 * @param {Move} move
 * @param {{ note: string, hide: boolean, play: (move: string) => void, point: (move?: Move) => void }} how
 */
export function moveButton(move, { note, hide, play, point }) {
  const [enter, leave] = [() => point(move), () => point()];
  return make(
    "button",
    { className: "move", value: move.move, onclick: () => play(move.move), onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave },
    make("code", {}, move.move),
    make("small", {}, note),
    !hide && make("span", { className: `badge ${move.outcome}` }, `${signed(move.value)} ${move.outcome} ${MARKS[move.outcome]}`),
  );
}

/**
 * @param {string} id
 * @param {string[]} labels
 * @param {(number: number) => void} choose
 * @param {number} [current]
 */
export function showChips(id, labels, choose, current) {
  const chip = (/** @type {string} */ label, /** @type {number} */ number) =>
    make("button", { id: `${id}-${number}`, ariaCurrent: number === current ? "step" : null, onclick: () => choose(number) }, label);
  fill(part(id), ...labels.map((label, number) => make("li", {}, chip(label, number))));
}

/**
 * @param {Game} game
 * @param {Record<string, string>} rules
 */
export function showForm({ name: game, options, defaults }, rules) {
  const fields = options.map(({ name, help, kind }) => {
    const choices = typeof kind === "string" ? undefined : kind.choice;
    const field = choices
      ? make("select", { name }, ...choices.map((word) => make("option", { selected: word === (rules[name] ?? defaults[name]) }, word)))
      : make("input", { name, value: rules[name] ?? defaults[name], placeholder: "automatic" });
    return make("label", { title: help }, name, field);
  });
  fill(part("options"), ...fields);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.matches(`[data-game=${game}]`) ? "page" : null;
  for (const help of document.querySelectorAll("[data-help]")) help.toggleAttribute("hidden", !help.matches(`[data-help=${game}]`));
}
