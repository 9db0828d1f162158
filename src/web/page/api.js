// The server's answers. It alone knows the rules.

/**
 * @typedef {{ move: string, to: string, value: number, outcome: "win" | "draw" | "loss" }} Move
 * @typedef {{ red_carry: number, green_carry: number, begins: string, red_begins: number, green_begins: number }} StartRule
 * @typedef {{ rules: Record<string, any>, position: string, to_move: string, value: number, best: string[], moves: Move[], start_rule?: StartRule }} PositionRecord
 * @typedef {{ name: string, help: string, kind: string | { choice: string[] } }} RuleOption
 * @typedef {{ name: string, options: RuleOption[], defaults: Record<string, string> }} Game
 * @typedef {{ game: string, rules: Record<string, string> }} Variant
 */

/**
 * What a board is drawn from.
 * @typedef {object} Scene
 * @property {PositionRecord} record
 * @property {Record<string, number[]>} paths For each move, where each of its pieces goes or steps.
 * @property {number[]} picked The places that the player has clicked, towards a move.
 * @property {Move | undefined} preview
 */

/**
 * How a game is drawn and played by clicks.
 * @typedef {object} Board
 * @property {string} piece
 * @property {(scene: Scene, pick: (place: number) => void) => HTMLElement[]} draw
 * @property {(scene: Scene, place: number) => Choice} pick
 * @property {(scene: Scene) => Move[]} offered The moves that the clicks so far could mean.
 * @property {(scene: Scene) => string} prompt
 * @property {(move: string) => string} describe
 * @typedef {{ picked: number[] } | { play: string }} Choice
 */

/**
 * @param {string} route
 * @param {Variant} [variant]
 * @param {Record<string, string | undefined>} [more]
 * @returns {Promise<any>}
 */
export async function ask(route, variant, more = {}) {
  const query = new URLSearchParams(variant && { game: variant.game, ...variant.rules });
  for (const [key, text] of Object.entries(more)) {
    if (text) query.set(key, text);
  }
  const response = await fetch(`api/${route}?${query}`).catch(() => {
    throw new Error("The server does not answer. Is stonepurse serve still running?");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
