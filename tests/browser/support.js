// A server and a browser for the tests. They need a debug build with its examples, or a build in BUILD,
// and chromium on PATH or in CHROMIUM.
// With PAGE set to a folder, the page's files come from there, and need no build.
// With SCREENSHOTS set to a folder, pictures are saved there. Another SEED gives other games.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };
export const SCREENS = Object.entries({ desktop: DESKTOP, phone: PHONE });

/** Its solve takes minutes. */
export const LONG_SOLVE = { piles: "30,40", stones: "700" };

const servers = new Map();
const stopServers = () => servers.forEach((server) => server.kill());
process.on("exit", stopServers);

/** Starts a program whose first line has the address of its explorer, and returns that address. */
export async function serve(program, ...words) {
  const server = spawn(program, words, { stdio: ["ignore", "pipe", "inherit"] });
  const [address] = /http:\S+\//.exec(await once(server.stdout, "data"));
  servers.set(address, server);
  return address;
}

const folder = process.env.BUILD ?? fileURLToPath(new URL("../../target/debug", import.meta.url));
export const serveBuilt = (program, ...flags) => serve(`${folder}/${program}`, "serve", "--port", "0", ...flags);
export const url = await serveBuilt("stonepurse");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const problems = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(problems.splice(0), []);
});

after(async () => {
  await browser.close();
  stopServers();
});

export const settled = (page) => page.locator('#table[aria-busy="false"]').waitFor();
export const position = (page) => page.inputValue("#position");
export const text = (page, selector) => page.textContent(selector);
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const count = (page, selector) => page.locator(selector).count();
export const played = async (page) => (await texts(page, "#history button")).slice(1);

/** The engine varies its moves, and a test must meet the same ones each time. It runs in the page. */
function seedEngine(seed) {
  const plainFetch = fetch;
  globalThis.fetch = (address, options) => plainFetch(address.startsWith("api/reply?") ? `${address}&seed=${seed}` : address, options);
}

/** A page that has not loaded anything yet. */
export async function blank(screen = DESKTOP) {
  const page = await browser.newPage(screen);
  page.setDefaultTimeout(30_000);
  await page.addInitScript(seedEngine, process.env.SEED ?? "1");
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => [...servers.keys(), "data:"].some((own) => request.url().startsWith(own)) || problems.push(request.url()));
  if (process.env.PAGE) {
    const isFile = ({ pathname }) => !pathname.startsWith("/api/");
    await page.route(isFile, (route) => route.fulfill({ path: `${process.env.PAGE}/${new URL(route.request().url()).pathname.slice(1) || "index.html"}` }));
  }
  return page;
}

export async function open(query, screen = DESKTOP, server = url) {
  const page = await blank(screen);
  await page.goto(`${server}?${query}`);
  await settled(page);
  return page;
}

export async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

/** A tap becomes a click only a moment later. */
export async function tap(page, selector) {
  const pending = await page.evaluateHandle(() => ({ click: new Promise((resolve) => addEventListener("click", () => resolve(), { once: true })) }));
  await page.tap(selector);
  await pending.evaluate(({ click }) => click);
  await settled(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

/** Lets a page's timers fire at once, so that the engine does not pause before its moves. */
export const hurry = (page) =>
  page.evaluate(() => {
    const wait = setTimeout;
    globalThis.setTimeout = (work) => wait(work);
  });

/** Holds the requests of a route up until `work` is done, and then waits for the page. */
export async function holding(page, route, work) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${route}?*`, (request) => released.then(() => request.continue()).catch(() => {}));
  await work();
  release();
  await settled(page);
}

export async function assertInWindow(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const window = page.viewportSize();
  assert.ok(x >= 0 && y >= -1 && x + width <= window.width + 1 && y + height <= window.height + 1, `${selector} at ${[x, y, width, height]}`);
}

/** Fails at any serious finding of axe-core, or if the page is wider than its window. */
export async function assertSound(page, schemes = ["light"]) {
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= page.viewportSize().width);
  await page.evaluate(axe.source);
  for (const colorScheme of schemes) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)), []);
    assert.ok(passes.some(({ id }) => id === "color-contrast"));
  }
}

export const isOver = async (page) => (await count(page, "#new-game")) > 0;
export const legal = (page) => page.locator("#moves button:enabled").evaluateAll((buttons) => buttons.map(({ value }) => value));

/** A seeded choice among moves. */
export function careless(seed) {
  return (moves) => {
    seed = (seed * 48271) % 2147483647;
    return moves[seed % moves.length];
  };
}

/** Plays a careless game against the engine, by a click or two taps on the button that `buttonOf` names for each move. */
export async function playOut(page, screen, buttonOf, name) {
  const choose = careless(7);
  await hurry(page);
  for (let turns = 0; !(await isOver(page)); turns++) {
    assert.ok(turns < 100);
    const button = buttonOf(choose(await legal(page)));
    if (turns === 2) await picture(page, `${name}-middle`);
    await (screen.hasTouch ? tap : click)(page, button);
    if (screen.hasTouch && (await count(page, "#preview"))) await tap(page, button);
  }
  assert.match(await text(page, "#detail"), /^Red played /);
  for (const part of ["#status", "#new-game"]) await assertInWindow(page, part);
  await picture(page, `${name}-end`);
  await click(page, "#show-review");
  await assertSound(page);
}

export async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}
