// The forms for the variant and the position, and how to play.

import { beginDraft, beginPasted, beginVariant } from "./actions.js";
import { titleOf } from "./boards.js";
import { h } from "./dom.js";
import { kindOf, state, update } from "./state.js";
import { coloured, sentence } from "./words.js";

/** @import { RuleOption, Variant, View } from "./api.js" */
/** @import { Scene } from "./boards.js" */
/** @typedef {Event & { target: HTMLInputElement }} Typed */

/**
 * @param {() => void} action
 * @returns {(event: Event) => void}
 */
const submit = (action) => (event) => {
  event.preventDefault();
  action();
};

/**
 * @param {RuleOption} option
 * @param {Record<string, string>} texts
 */
function field({ name, help, kind }, texts) {
  const oninput = (/** @type {Typed} */ { target }) => update({ draft: { ...texts, [name]: target.value }, message: undefined, wrongOption: undefined });
  const props = { id: `option-${name}`, name, value: texts[name], oninput, "aria-describedby": `help-${name}`, "aria-invalid": state.wrongOption === name && "true" };
  return h(
    "div",
    {},
    h("label", { for: props.id }, name),
    typeof kind === "string"
      ? h("input", { ...props, placeholder: "automatic", autocomplete: "off" })
      : h("select", props, kind.choice.map((word) => h("option", { value: word }, word))),
    h("small", { id: `help-${name}`, class: "aside" }, sentence(help)),
  );
}

/**
 * @param {Variant} variant
 * @param {View} [view]
 */
function rulesForm(variant, view) {
  const { options, defaults } = kindOf(variant.game) ?? { options: [], defaults: {} };
  // The options that were given, as the server writes them. An option that was not given and
  // follows from the others stays empty in the form.
  const inPlay = Object.entries(variant.rules).map(([name, text]) => [name, String(view?.rules[name.replaceAll("-", "_")] ?? text)]);
  if (options.length === 0) return undefined;
  const texts = state.draft ?? { ...defaults, ...Object.fromEntries(inPlay) };
  return h(
    "form",
    { id: "rules", onsubmit: submit(beginDraft) },
    h("h2", {}, "Variant"),
    h("div", { id: "options" }, options.map((option) => field(option, texts))),
    h("button", { class: "primary" }, "Solve and start"),
    state.draft && h("span", { id: "unapplied", class: "aside" }, " The board does not have these rules yet."),
  );
}

function tables() {
  const offered = state.catalogue?.tables.filter(({ game }) => kindOf(game)?.options.length) ?? [];
  /** @param {Variant} variant */
  const item = (variant) => {
    const own = Object.entries(variant.rules).filter(([name, text], at) => at === 0 || text !== kindOf(variant.game)?.defaults[name]);
    const text = `${titleOf(variant.game)}: ${own.map((rule) => rule.join(" ")).join(", ")}`;
    return h("li", {}, h("button", { onclick: () => beginVariant(variant) }, text));
  };
  return offered.length > 0 && h("div", {}, h("h2", {}, "Solved variants"), h("ol", { id: "tables", class: "chips" }, offered.map(item)));
}

/** @param {View} view */
function positionForm({ position }) {
  const oninput = (/** @type {Typed} */ { target }) => update({ pasted: target.value, message: undefined });
  const value = state.pasted ?? position;
  return [
    h("h2", {}, h("label", { for: "position" }, "Position")),
    h(
      "form",
      { id: "paste", onsubmit: submit(beginPasted) },
      h("input", { id: "position", value, oninput, spellcheck: "false", autocomplete: "off", "aria-describedby": "help-position" }),
      h("button", {}, "Go"),
    ),
    h("small", { id: "help-position", class: "aside" }, "Paste a position, or moves from the start, with or without their numbers and sides."),
  ];
}

/**
 * @param {Variant} variant
 * @param {View} [view]
 */
export function setupCard(variant, view) {
  return h("section", { id: "setup", class: "card" }, rulesForm(variant, view), view && positionForm(view), tables());
}

/** @param {Scene} scene */
export function helpCard({ board, view }) {
  return h(
    "section",
    { id: "help", class: "card", tabindex: -1 },
    h("h2", {}, "How to play"),
    view.guide.map((paragraph) => h("p", {}, coloured(paragraph))),
    h("p", { class: "aside" }, `${board.help} ← and → step through the game, and past its end → follows the best line.`),
  );
}
