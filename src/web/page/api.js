// Requests to the server, and the types of its answers. Only the server knows the rules.

/**
 * @typedef {"red" | "green"} Side
 * @typedef {{ game: string, rules: Record<string, string> }} Variant
 * @typedef {{ name: string, help: string, kind: string | { choice: string[] } }} RuleOption
 * @typedef {{ name: string, options: RuleOption[], defaults: Record<string, string> }} Kind
 * @typedef {{ games: Kind[], tables: Variant[], levels: Record<string, string> }} Catalogue
 * @typedef {{ ply: number, side: Side, move: string, forced: boolean }} Ply
 * @typedef {{ move: string, reason: string }} Barred
 * @typedef {{ result: string, reason: string }} Ending
 * @typedef {{ plies: Ply[], more: number, ending: Ending | null, cycle?: number }} Line
 * @typedef {{ ply: number, side: Side, move: string, before: number, after: number, best: string }} Slip
 * @typedef {{ done: number | null, seconds_left: number | null }} Progress
 */

/**
 * @typedef {object} Move
 * @property {string} move
 * @property {number} value
 * @property {"win" | "draw" | "loss"} outcome
 * @property {boolean} is_best
 * @property {{ places: number[], taken: number[] }} trail The places that the move's pieces go to
 *   or step on, and the places whose pieces the move takes.
 * @property {number[]} parts The position after the move, as numbers.
 * @property {Record<Side, number>} score The score after the move.
 */

/**
 * A match, with the position after `at` of its plies.
 * @typedef {object} View
 * @property {Record<string, any>} rules
 * @property {string[]} guide
 * @property {Ply[]} plies
 * @property {string | null} refused Why further moves were not played.
 * @property {number} at
 * @property {string} position
 * @property {Side} to_move
 * @property {number[]} parts The position as numbers.
 * @property {Record<Side, number>} score
 * @property {string} prospect
 * @property {string | null} remark
 * @property {{ reason: string, stakes: string } | null} start_rule
 * @property {Move[]} moves
 * @property {Barred[]} barred
 * @property {Ending | null} ending
 */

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
    throw new Error("The server does not answer. Is stonepurse serve still running?");
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(body);
  return body;
}
