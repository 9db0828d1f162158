// Small pieces of text.

import { h } from "./dom.js";

/** @import { Bounds, Side } from "./api.js" */

/** @param {Side} side */
export const sideName = (side) => (side === "red" ? "Red" : "Green");

/**
 * A text with the sides' names in their colours. The direction in a move such as c1l is marked too,
 * so that the purse game can show it as a capital, which does not look like a 1.
 * @param {string} text
 */
export const coloured = (text) =>
  text.split(/(\b(?:Red|Green)\b|(?<=\b[cs]\d+)[lr]\b)/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part.length === 1 ? h("span", { class: "way" }, part) : h("b", { class: part.toLowerCase() }, part);
  });

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

/**
 * @param {number} before
 * @param {number} after
 */
export const change = (before, after) => (before === after ? String(before) : `${before}→${after}`);

/**
 * A count on the board that a preview may change. Where it has no room, it breaks after the arrow.
 * @param {number} before
 * @param {number} after
 */
export const counter = (before, after) => h("strong", { class: "counter" }, before !== after && h("span", {}, `${before}→`), h("span", {}, String(after)));

/**
 * A value, or the range in which it lies.
 * @param {Bounds} bounds
 */
export const range = ({ lower, upper }) => (lower === upper ? signed(lower) : `${signed(lower)} to ${signed(upper)}`);

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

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
