// Does the user's wishes one at a time and in order, so that none is lost while the server works.

import { update } from "./state.js";

/**
 * @typedef {(signal: AbortSignal) => Promise<void> | void} Work
 * @typedef {{ work: Work, needsTurn: boolean }} Wish One that needs a turn waits for the engine's move.
 */

export class Queue {
  /** @type {Wish[]} */
  #wishes = [];
  /** @type {{ abort: AbortController, isEngines: boolean } | undefined} */
  #running;

  /**
   * @param {() => Work | undefined} enginesMove The engine's move, whenever one is due.
   * @param {(error: unknown, isEngines: boolean) => void} fail
   */
  constructor(enginesMove, fail) {
    this.enginesMove = enginesMove;
    this.fail = fail;
  }

  /**
   * For a move or a part of one.
   * @param {Work} work
   */
  inTurn(work) {
    this.#add({ work, needsTurn: true });
  }

  /**
   * For what need not wait for the engine, which then begins its move again if it is still due.
   * @param {Work} work
   */
  soon(work) {
    if (this.#running?.isEngines && this.#wishes.length === 0) this.#running.abort.abort();
    this.#add({ work, needsTurn: false });
  }

  /**
   * For what makes all earlier wishes pointless.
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
        // They were meant for a position that has not come about.
        this.#wishes = [];
        this.fail(error, Boolean(enginesMove));
      }
    }
  }
}
