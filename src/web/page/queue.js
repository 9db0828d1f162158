// Does the user's wishes one at a time and in order, so that none is lost while the server works.

import { update } from "./state.js";

/**
 * @typedef {(signal: AbortSignal) => Promise<void> | void} Work
 * @typedef {{ work: Work, needsTurn: boolean }} Wish A wish with `needsTurn` waits until the engine
 *   has moved.
 */

export class Queue {
  /** @type {Wish[]} */
  #wishes = [];
  /** @type {{ abort: AbortController, isEngines: boolean } | undefined} */
  #running;

  /**
   * @param {() => Work | undefined} enginesMove Returns the engine's move as work, if a move is
   *   due.
   * @param {(error: unknown, isEngines: boolean) => void} fail
   */
  constructor(enginesMove, fail) {
    this.enginesMove = enginesMove;
    this.fail = fail;
  }

  /**
   * Queues a move, or a part of a move, which waits until the engine has moved.
   * @param {Work} work
   */
  inTurn(work) {
    this.#add({ work, needsTurn: true });
  }

  /**
   * Queues work that need not wait for the engine. If the engine is moving and no other wish waits,
   * the engine's move is aborted, and begins again afterwards if it is still due.
   * @param {Work} work
   */
  soon(work) {
    if (this.#running?.isEngines && this.#wishes.length === 0) this.#running.abort.abort();
    this.#add({ work, needsTurn: false });
  }

  /**
   * Aborts the running work and drops all waiting wishes, to do `work` in their place.
   * @param {Work} work
   */
  instead(work) {
    this.#wishes = [];
    this.#running?.abort.abort();
    this.#add({ work, needsTurn: false });
  }

  /** @param {Wish} wish */
  #add(wish) {
    this.#wishes.push(wish);
    if (this.#running) this.#show();
    else this.#run();
  }

  #show() {
    update({ isBusy: Boolean(this.#running), waiting: this.#wishes.filter((wish) => wish.needsTurn).length });
  }

  async #run() {
    for (;;) {
      const enginesMove = this.#wishes[0]?.needsTurn === false ? undefined : this.enginesMove();
      const work = enginesMove ?? this.#wishes.shift()?.work;
      const abort = new AbortController();
      this.#running = work && { abort, isEngines: Boolean(enginesMove) };
      this.#show();
      if (!work) return;
      try {
        await work(abort.signal);
      } catch (error) {
        if (abort.signal.aborted) continue;
        // The waiting wishes were meant for a position that has not come about.
        this.#wishes = [];
        this.fail(error, Boolean(enginesMove));
      }
    }
  }
}
