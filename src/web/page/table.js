// The board, with the status text and the controls round it.

import { back, callEngine, changeSettings, first, forward, newGame, review, skipToEnd, stops, unpick } from "./actions.js";
import { h } from "./dom.js";
import { boardHandlers, onceForDoubleClick, settingHandlers } from "./input.js";
import { moveButton } from "./moves.js";
import { isEngineDue, isEnginesTurn, state } from "./state.js";
import { status } from "./status.js";
import { coloured, counted, sentence, sideName } from "./words.js";

/** @import { View } from "./api.js" */
/** @import { Scene } from "./boards.js" */

/** The most moves that are named under the board for ending the game as it stands. */
const MOST_WARNINGS = 2;

/**
 * @param {string} id
 * @param {string} label
 * @param {() => void} action
 * @param {string} [kind]
 */
const button = (id, label, action, kind) => h("button", { id, class: kind, onclick: onceForDoubleClick(action) }, label);

/** @param {string} text */
const prompt = (text) => text !== "" && h("span", { id: "prompt", class: "aside" }, coloured(text));

/** @param {Scene} scene */
function actions(scene) {
  const { board, view, picked } = scene;
  const { chosen, waiting, typed } = state;
  const queued = waiting > 0 ? ` ${counted(waiting, "click")} waiting.` : "";
  if (view.ending) return [button("new-game", "New game", newGame, "primary"), button("show-review", "Review", review)];
  if (isEngineDue()) return [prompt(`The engine moves…${queued}`)];
  if (isEnginesTurn()) return [prompt("It is the engine's turn."), button("call-engine", "Let it move from here", callEngine, "primary")];
  const offered = board.offered(scene);
  const tapped = chosen && !offered.includes(chosen) ? `Tap again to play ${chosen.move}.` : "";
  const typing = typed && `${typed}… Type the next digit, or Enter for ${typed}.`;
  return [
    prompt(queued.trim() || typing || tapped || board.prompt(scene)),
    ...offered.map((move) => moveButton(scene, move)),
    picked.length > 0 && button("unpick", "Cancel", unpick),
  ];
}

/** @param {View} view */
function skipOffer({ side_out }) {
  const text = side_out && coloured(`${sideName(side_out)} has nothing left but to pass. `);
  return text && h("p", { id: "out", class: "note" }, h("span", {}, text), button("skip", "Skip to the end", skipToEnd));
}

/** @param {View} view */
function warnings({ moves }) {
  const texts = moves.flatMap(({ move, closing }) => (closing && closing.cause !== "finished" ? [`${move} ${closing.text}.`] : []));
  const more = texts.length > MOST_WARNINGS ? [`The list has ${counted(texts.length - MOST_WARNINGS, "more such move")}.`] : [];
  return texts.length > 0 && h("p", { id: "closings", class: "note" }, coloured([...texts.slice(0, MOST_WARNINGS), ...more].join(" ")));
}

/** @param {View} view */
function startRule({ start_rule }) {
  const stakes = state.settings.hide ? "" : ` ${start_rule?.stakes.replaceAll("-", "−")}`;
  return start_rule && h("p", { id: "start-rule", class: "note" }, coloured(`With all coins placed: ${start_rule.reason}${stakes}`));
}

/**
 * @param {"engine" | "level"} setting
 * @param {string} label
 * @param {[string, string][]} choices
 */
function select(setting, label, choices) {
  const options = choices.map(([value, text]) => h("option", { value }, text));
  return h("label", {}, label, h("select", { id: setting, value: state.settings[setting], ...settingHandlers(setting) }, options));
}

/** @param {View} view */
function controls({ at, plies, ending }) {
  const { hide, engine, level } = state.settings;
  const levels = state.catalogue?.levels ?? {};
  const isFirst = at <= stops()[0];
  const isLast = at === plies.length && Boolean(ending || hide);
  return h(
    "div",
    { class: "controls" },
    h(
      "span",
      { class: "steps" },
      h("button", { id: "first", "aria-label": "To the beginning", title: "To the beginning (Home)", "aria-disabled": isFirst, onclick: first }, "⇤"),
      h("button", { id: "back", title: "Left arrow", "aria-disabled": isFirst, onclick: back }, "← Back"),
      h("button", { id: "forward", title: "Right arrow", "aria-disabled": isLast, onclick: forward }, at < plies.length || isLast ? "Forward →" : "Best →"),
    ),
    h("label", {}, h("input", { id: "hide", type: "checkbox", checked: hide, onchange: () => changeSettings({ hide: !hide }) }), "Hide values"),
    select("engine", "Engine", [["", "off"], ["red", "Red"], ["green", "Green"]]),
    select("level", "Level", Object.keys(levels).map((name) => [name, name])),
    engine && level !== "perfect" && h("span", { class: "aside" }, sentence(levels[level] ?? "")),
  );
}

/** @param {Scene} scene */
export function tableCard(scene) {
  const { board, view, preview } = scene;
  return h(
    "section",
    { id: "table", class: "card", "aria-label": "Game", "aria-busy": String(state.isBusy) },
    h(
      "div",
      { id: "play", inert: Boolean(state.coming) },
      status(view),
      h(
        "div",
        { id: "board", class: preview ? "previewing" : "", role: "group", "aria-label": "Board", tabindex: -1 },
        preview && h("span", { id: "preview" }, coloured(`Preview of ${preview.move}`)),
        board.draw(scene, boardHandlers),
      ),
      h("div", { id: "actions" }, actions(scene)),
      skipOffer(view),
      view.remark && h("p", { id: "remark", class: "note" }, coloured(view.remark)),
      warnings(view),
      startRule(view),
    ),
    controls(view),
  );
}
