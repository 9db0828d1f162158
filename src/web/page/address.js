// The page's state, which lives in its address.

/**
 * @typedef {object} State
 * @property {import("./api.js").Variant} variant
 * @property {string} position Where the moves begin; empty for the start.
 * @property {string[]} moves
 * @property {number} at How many of the moves are played on the board.
 * @property {boolean} hide
 * @property {string} engine The side that the engine plays, if any.
 */

const OWN_KEYS = ["game", "position", "moves", "at", "hide", "engine"];

/**
 * @param {import("./api.js").Variant} fallback For an address that names no game.
 * @returns {State}
 */
export function readAddress(fallback) {
  const query = new URLSearchParams(location.search);
  const game = query.get("game");
  const rules = Object.fromEntries([...query].filter(([key]) => !OWN_KEYS.includes(key)));
  const moves = (query.get("moves") ?? "").replaceAll(" ", "+").split(",").filter(Boolean);
  const at = Number(query.get("at") ?? moves.length);
  return {
    variant: game ? { game, rules } : { game: fallback.game, rules: { ...fallback.rules, ...rules } },
    position: query.get("position") ?? "",
    moves,
    at: Number.isInteger(at) && at >= 0 ? Math.min(at, moves.length) : moves.length,
    hide: query.has("hide"),
    engine: query.get("engine") ?? "",
  };
}

/**
 * @param {State} state
 * @param {boolean} isNew Whether the browser's own Back should return to the address before.
 */
export function writeAddress({ variant, position, moves, at, hide, engine }, isNew) {
  const fields = {
    game: variant.game,
    ...variant.rules,
    position,
    moves: moves.join(","),
    at: at < moves.length ? String(at) : "",
    hide: hide ? "1" : "",
    engine,
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, text]) => text));
  const address = `?${query}`.replace(/%2C|%2F|%3A/g, decodeURIComponent);
  history[isNew ? "pushState" : "replaceState"](null, "", address);
}
