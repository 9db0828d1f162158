// Small pieces of text.

import { h } from "./dom.js";

/** @import { Side } from "./api.js" */

/** @param {Side} side */
export const sideName = (side) => (side === "red" ? "Red" : "Green");

/**
 * A text with the sides' names in their colours.
 * @param {string} text
 */
export const coloured = (text) =>
  text.split(/\b(Red|Green)\b/).map((part, at) => (at % 2 === 1 ? h("b", { class: part.toLowerCase() }, part) : part));

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

/**
 * @param {number} before
 * @param {number} after
 */
export const change = (before, after) => (before === after ? String(before) : `${before}→${after}`);

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return counted(seconds, "second");
  return seconds < 90 * 60 ? counted(Math.round(seconds / 60), "minute") : counted(Math.round(seconds / 3600), "hour");
}
