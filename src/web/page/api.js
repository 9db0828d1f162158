// Requests to the server, and the types of its answers. Only the server knows the rules.

/**
 * @typedef {"red" | "green"} Side
 * @typedef {Record<Side, number>} Score
 * @typedef {{ lower: number, upper: number }} Bounds
 * @typedef {{ game: string, rules: Record<string, string> }} Variant
 * @typedef {{ name: string, help: string, kind: string | { choice: string[] } }} RuleOption
 * @typedef {{ name: string, options: RuleOption[], defaults: Record<string, string>, is_built_in: boolean }} Kind
 * @typedef {{ games: Kind[], tables: Variant[], levels: Record<string, string> }} Catalogue
 * @typedef {{ move: string, reason: string }} Barred
 * @typedef {{ result: string, reason: string }} Ending
 * @typedef {{ plies: Ply[], more: number, ending: Ending | null, cycle?: number }} Line
 * @typedef {{ ply: number, side: Side, move: string, before: number, after: number, best: string, repetition: string | null }} Slip
 * @typedef {Pick<Ply, "before" | "after" | "verdict">} Judgement
 * @typedef {{ done: number | null, seconds_left: number | null }} Progress
 */

/**
 * A move that was made. The values are for the side that made it, and may be missing.
 * @typedef {object} Ply
 * @property {number} ply
 * @property {Side} side
 * @property {string} move
 * @property {boolean} forced
 * @property {Score | null} scored What the move has added to each side's score.
 * @property {Bounds} [before]
 * @property {Bounds} [after]
 * @property {"best" | "inaccuracy" | "blunder" | "unproved"} [verdict]
 */

/**
 * What is proved of a value. All of it is missing until a search has answered.
 * @typedef {object} Worth
 * @property {number} [lower]
 * @property {number} [upper]
 * @property {"win" | "draw" | "loss" | null} [outcome]
 * @property {number | null} [plies_to_end]
 */

/**
 * A position, for drawing.
 * @typedef {object} Drawn
 * @property {number[]} parts The position as numbers.
 * @property {string} board The game's own board, as text or SVG.
 * @property {string} [image] The address of an image that shows `board`, if that is SVG. An image
 *   can neither run a script nor load anything.
 * @property {Score} score In a game that keeps one.
 */

/**
 * @typedef {object} MoveFacts
 * @property {string} move
 * @property {string} to
 * @property {boolean} is_best
 * @property {number | null} unrepeated The game's own value of the move, if repetition changes it.
 * @property {{ cause: string, text: string } | null} closing How the move ends the game, or lets
 *   the other side end it.
 * @property {{ places: number[], taken: number[] }} trail The places that the move's pieces go to
 *   or step on, and the places whose pieces the move takes.
 */

/** @typedef {MoveFacts & Worth & Drawn} Move A legal move, with the position after it. */

/**
 * @typedef {object} ViewFacts
 * @property {Record<string, any>} rules
 * @property {string[]} guide
 * @property {string} scored The game's verb for scoring.
 * @property {Ply[]} plies
 * @property {string | null} refused Why further moves were not played.
 * @property {number} at
 * @property {string} position
 * @property {Side} to_move
 * @property {boolean} searched Whether the variant is too large to solve.
 * @property {string | null} prospect The value in words, if it is proved.
 * @property {string | null} remark
 * @property {{ reason: string, stakes: string } | null} start_rule
 * @property {Move[]} moves
 * @property {Barred[]} barred
 * @property {Side | null} side_out The side that has nothing left but to pass.
 * @property {Ending | null} ending
 */

/** @typedef {ViewFacts & Worth & Drawn} View A match, with the position after `at` of its plies. */

/**
 * Moves as one field of a request or of the page's address.
 * @param {string[]} moves
 */
export const joinMoves = (moves) => moves.map((move) => move.replace(/[%, ]/g, encodeURIComponent)).join(",");

/** @param {string} text */
export const splitMoves = (text) => text.split(",").filter(Boolean).map((move) => move.replace(/%(25|2C|20)/gi, decodeURIComponent));

/** The server reads no address of over 65,534 bytes, and its refusal has no text to show. */
const LONGEST_QUERY = 65_000;

/** An error that the server has answered with. */
export class Refusal extends Error {
  /** @param {{ error: string, fault?: "rules" | "position", option?: string }} body */
  constructor({ error, fault, option }) {
    super(error);
    this.fault = fault;
    this.option = option;
  }
}

/**
 * @param {string} route
 * @param {Variant | undefined} variant
 * @param {Record<string, string | undefined>} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(route, variant, fields, signal) {
  const all = { game: variant?.game, ...variant?.rules, ...fields };
  const query = new URLSearchParams(Object.entries(all).flatMap(([name, text]) => (text ? [[name, text]] : [])));
  if (`${query}`.length > LONGEST_QUERY) throw new Refusal({ error: "the request is too long; shorten it" });
  let response, body;
  try {
    response = await fetch(`api/${route}?${query}`, { signal });
    body = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. If it has stopped, look at its output for the cause.");
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(body);
  return body;
}
