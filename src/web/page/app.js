// The explorer. Actions change the state, and the whole page is drawn from it.

import { open } from "./actions.js";
import { BOARDS, currentScene } from "./boards.js";
import { focus, h, render, revealInList } from "./dom.js";
import { listen, usesKeyboard } from "./input.js";
import { linesCard } from "./lines.js";
import { movesCard } from "./moves.js";
import { helpCard, setupCard } from "./setup.js";
import { onChange, state } from "./state.js";
import { tableCard } from "./table.js";
import { tray } from "./tray.js";

function header() {
  const link = (/** @type {string} */ game) =>
    h("a", { href: `?game=${game}`, "aria-current": game === state.game?.variant.game && "page" }, BOARDS.get(game)?.title);
  return h("header", {}, h("h1", {}, "stonepurse"), h("nav", { "aria-label": "Games" }, [...BOARDS.keys()].map(link)));
}

function cards() {
  const scene = currentScene();
  if (!scene || !state.game) return state.asked && !state.isBusy ? [setupCard(state.asked)] : [];
  return [tableCard(scene), movesCard(scene), linesCard(scene.view), helpCard(scene), setupCard(state.game.variant, scene.view)];
}

let drawnView = state.view;

function draw() {
  const page = document.getElementById("page");
  const focused = document.activeElement;
  if (page) render(page, [tray(), header(), h("main", {}, cards())]);
  if (usesKeyboard() && !focused?.isConnected) focus("#board");
  if (state.view !== drawnView) revealInList("#history [aria-current]");
  drawnView = state.view;
}

let isDrawing = false;
let isStale = false;

// Removing a focused element sends an event, whose handler may change the state during a drawing.
// Such a change is drawn afterwards, so that `draw` is never re-entered.
onChange(() => {
  isStale = true;
  while (isStale && !isDrawing) {
    isStale = false;
    isDrawing = true;
    try {
      draw();
    } finally {
      isDrawing = false;
    }
  }
});
addEventListener("popstate", open);
listen();
open();
