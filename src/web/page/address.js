// The page's address, which holds the game and the settings.

import { kindOf, state } from "./state.js";

/** @import { Variant } from "./api.js" */
/** @import { Game, Settings } from "./state.js" */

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
  const game = field("game") || fallback.game;
  const given = [...query].filter(([name, text]) => text && kindOf(game)?.options.some((option) => option.name === name));
  const rules = { ...(field("game") ? {} : fallback.rules), ...Object.fromEntries(given) };
  const moves = field("moves").replaceAll(" ", "+").split(",").filter(Boolean);
  const at = /^\d+$/.test(field("at")) ? Math.min(Number(field("at")), moves.length) : moves.length;
  return {
    game: { variant: { game, rules }, position: field("position"), moves, at },
    settings: {
      hide: query.has("hide"),
      engine: ["red", "green"].includes(field("engine")) ? field("engine") : "",
      level: Object.hasOwn(state.catalogue?.levels ?? {}, field("level")) ? field("level") : "perfect",
    },
  };
}

/**
 * @param {Game} game
 * @param {Settings} settings
 */
export function addressOf({ variant, position, moves, at }, { hide, engine, level }) {
  const fields = {
    game: variant.game,
    ...variant.rules,
    position,
    hide: hide ? "1" : "",
    engine,
    level: level === "perfect" ? "" : level,
    at: at < moves.length ? String(at) : "",
    moves: moves.join(","),
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, text]) => text));
  return `?${query}`.replace(/%2C|%2F|%3A/g, decodeURIComponent);
}
