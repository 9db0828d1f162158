// The page's address, which holds the game, its variations and the settings.

import { joinMoves, splitMoves } from "./api.js";
import { kindOf, state } from "./state.js";
import { isAtEnd, shared } from "./variations.js";

/** @import { Variant } from "./api.js" */
/** @import { Settings } from "./state.js" */
/** @import { Game } from "./variations.js" */

/**
 * In an address, a plus sign that is typed as it is arrives as a space.
 * @param {string} text
 */
const readMoves = (text) => splitMoves(text.replaceAll(" ", "+"));

/**
 * Reads a variation such as `2:a,b`, which has the first two moves of `main`, and then a and b.
 * @param {string} text
 * @param {string[]} main
 */
function readVariation(text, main) {
  const [, kept, moves] = /^(\d+):(.+)$/.exec(text) ?? [];
  return moves && Number(kept) <= main.length ? [[...main.slice(0, Number(kept)), ...readMoves(moves)]] : [];
}

/**
 * Reads the game and the settings from the address. Unknown fields and invalid settings are
 * ignored.
 * @param {Variant} fallback The variant to use if the address names no game.
 * @returns {{ game: Game, settings: Settings }}
 */
export function readAddress(fallback) {
  const query = new URLSearchParams(location.search);
  /** @param {string} name */
  const field = (name) => query.get(name) ?? "";
  /** @param {string} name */
  const number = (name) => (/^\d+$/.test(field(name)) ? Number(field(name)) : Infinity);
  const game = field("game") || fallback.game;
  const given = [...query].filter(([name, text]) => text && kindOf(game)?.options.some((option) => option.name === name));
  const rules = { ...(field("game") ? {} : fallback.rules), ...Object.fromEntries(given) };
  const main = readMoves(field("moves"));
  const lines = [main, ...query.getAll("variation").flatMap((text) => readVariation(text, main))];
  const line = number("line") < lines.length ? number("line") : 0;
  return {
    game: { variant: { game, rules }, position: field("position"), lines, line, at: Math.min(number("at"), lines[line].length) },
    settings: {
      hide: query.has("hide") && !/^(0|no|false|off)$/i.test(field("hide")),
      engine: ["red", "green"].includes(field("engine")) ? field("engine") : "",
      level: Object.hasOwn(state.catalogue?.levels ?? {}, field("level")) ? field("level") : "perfect",
    },
  };
}

/**
 * @param {Game} game
 * @param {Settings} settings
 */
export function addressOf(game, { hide, engine, level }) {
  const [main, ...variations] = game.lines;
  const fields = {
    game: game.variant.game,
    ...game.variant.rules,
    position: game.position,
    hide: hide ? "1" : "",
    engine,
    level: level === "perfect" ? "" : level,
    line: game.line > 0 ? String(game.line) : "",
    at: isAtEnd(game) ? "" : String(game.at),
    moves: joinMoves(main),
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, text]) => text));
  for (const moves of variations) {
    const kept = Math.max(0, Math.min(shared(moves, main), moves.length - 1));
    query.append("variation", `${kept}:${joinMoves(moves.slice(kept))}`);
  }
  return `?${query}`.replace(/%2C|%2F|%3A/g, decodeURIComponent);
}
