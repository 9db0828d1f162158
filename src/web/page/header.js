// The top of the page: the games, and the ways to begin and to learn.

import { newGame } from "./actions.js";
import { titleOf } from "./boards.js";
import { focus, h } from "./dom.js";
import { onceForDoubleClick } from "./input.js";
import { state } from "./state.js";

function showHelp() {
  document.getElementById("help")?.scrollIntoView();
  focus("#help");
}

export function header() {
  const link = (/** @type {{ name: string }} */ { name }) =>
    h("a", { href: `?${new URLSearchParams({ game: name })}`, "aria-current": name === state.game?.variant.game && "page" }, titleOf(name));
  const shortcuts = [
    h("button", { id: "show-help", onclick: showHelp }, "How to play"),
    h("button", { id: "restart", onclick: onceForDoubleClick(newGame) }, "New game"),
  ];
  return h(
    "header",
    {},
    h("h1", {}, "stonepurse"),
    h("nav", { "aria-label": "Games" }, state.catalogue?.games.map(link)),
    h("div", { id: "shortcuts" }, state.view && shortcuts),
  );
}
