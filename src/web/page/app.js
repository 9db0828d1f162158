// The explorer. Actions change the state, and the whole page is drawn from it.

import { open } from "./actions.js";
import { currentScene } from "./boards.js";
import { focus, h, render, revealInList } from "./dom.js";
import { header } from "./header.js";
import { listen, usesKeyboard } from "./input.js";
import { linesCard } from "./lines.js";
import { movesCard } from "./moves.js";
import { helpCard, setupCard } from "./setup.js";
import { onChange, state } from "./state.js";
import { tableCard } from "./table.js";
import { tray } from "./tray.js";

function cards() {
  const scene = currentScene();
  if (!scene || !state.game) return state.asked && !state.isBusy ? [setupCard(state.asked)] : [];
  return [tableCard(scene), movesCard(scene), linesCard(state.game, scene.view), helpCard(scene), setupCard(state.game.variant, scene.view)];
}

let drawnView = state.view;

function draw() {
  const page = document.getElementById("page");
  const focused = document.activeElement;
  page?.setAttribute("data-board", currentScene()?.board.title ? (state.game?.variant.game ?? "") : "own");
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
