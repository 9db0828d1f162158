// Plays both games in Chromium. It needs a built binary, and chromium on PATH or in CHROMIUM.
// With SCREENSHOTS set to a folder, it saves pictures there.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const binary = process.env.STONEPURSE ?? fileURLToPath(new URL("../../target/debug/stonepurse", import.meta.url));
const server = spawn(binary, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const { url } = JSON.parse(await once(server.stdout, "data"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
const problems = [];
after(async () => {
  await browser.close();
  server.kill();
  assert.deepEqual(problems, []);
});

const settled = (page) => page.locator('#table[aria-busy="false"]').waitFor();
const position = (page) => page.inputValue("#position");
const status = (page) => page.textContent("#status");

async function open(query, width = 1200) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  await page.goto(`${url}?${query}`);
  await settled(page);
  return page;
}

async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

/** Makes each side's best move by clicks on the board, and returns how many there were. */
async function playOut(page, clicksFor) {
  const seen = new Set();
  let circling = false;
  for (let plies = 0; ; plies++) {
    assert.ok(plies < 100);
    if ((await status(page)).includes("over")) return plies;
    // Where best play goes round in a circle, both sides pass to end it.
    circling ||= seen.size === seen.add(await position(page)).size;
    const move = circling ? "pass" : await page.locator("#moves button").first().getAttribute("value");
    for (const selector of move === "pass" ? ['#actions [value="pass"]'] : clicksFor(move)) await click(page, selector);
  }
}

test("a whole game of stones", async () => {
  const page = await open("game=stones");
  assert.match(await status(page), /Red wins by half a stone/);
  const plies = await playOut(page, (move) => [
    ...move.split("+").flatMap((count, pile) => Array(Number(count)).fill(`#place-${pile + 1}`)),
    `#actions [value="${move}"]`,
  ]);
  assert.equal(plies, 38);
  assert.equal(await status(page), "The game is over: Red wins by half a stone.");
});

test("a whole game of purses, chosen in the form", async () => {
  const page = await open("game=purses");
  await page.fill("[name=purses]", "2");
  await page.fill("[name=coins]", "10");
  await click(page, "#rules button");
  await playOut(page, (move) => [`#place-${move[1]}`, ...(move[0] === "p" ? [] : [`#actions [value="${move}"]`])]);
  assert.equal(await status(page), "The game is over: Red wins by 1 coin.");
  await click(page, "#history-10");
  assert.match(await page.textContent("#start-rule"), /best carry is \d+ and Green's is \d+, so \w+ begins\. That is worth \+1/);
});

test("pointing at a move shows its path", async () => {
  const page = await open("game=purses&position=4/3,0,1/4/r");
  await page.hover('#moves [value="c1l"]');
  assert.deepEqual(await page.locator(".purse .steps").allTextContents(), ["1", "2", "3", "", ""]);
  assert.deepEqual(await page.locator(".purse strong").allTextContents(), ["4", "3→0", "0→3", "1", "4"]);
});

test("the keyboard, the engine and the address", async () => {
  const page = await open("game=stones&piles=3,4,5&engine=green&hide=1");
  assert.equal(await page.locator(".badge").count(), 0);
  for (const key of ["2", "3", "3", "Enter"]) await page.keyboard.press(key);
  await page.locator("#history-2").waitFor();
  await page.keyboard.press("ArrowLeft");
  await settled(page);
  await page.reload();
  await settled(page);
  assert.equal(await position(page), "0:0,1:0,2:0/9:12/g");
  assert.equal(await page.inputValue("#engine"), "green");
  await click(page, "#forward");
  assert.equal(await status(page), "Red to move.");
});

test("an illegal click and a bad position are explained, as text", async () => {
  const page = await open("game=stones&piles=5,6");
  for (let stone = 0; stone < 4; stone++) await click(page, "#place-1");
  assert.match(await page.textContent("#error"), /at least two piles/);
  await page.fill("#position", "1:1,0:2/4:3/g");
  await click(page, "#paste button");
  assert.match(await status(page), /^Green to move/);
  for (const key of ["position", "game", "piles"]) {
    const hostile = await open(new URLSearchParams({ game: "stones", [key]: "<img src=x>" }));
    assert.match(await hostile.textContent("#error"), /<img src=x>/);
    assert.equal(await hostile.locator("img").count(), 0);
  }
});

test("both games fit wide and narrow screens", async () => {
  const queries = {
    stones: "game=stones&moves=1+2+0,0+1+2,0+3+1,2+1+0,0+3+1,2+0+1,0+1+2,0+2+1",
    purses: "game=purses&purses=5&coins=16&position=0/4,1,6,2,3/0/-",
  };
  for (const [game, query] of Object.entries(queries)) {
    for (const width of [1200, 370]) {
      const page = await open(query, width);
      await page.locator("#line button").first().waitFor();
      await page.locator("#moves button").first().focus();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${game}-${width}.png`, fullPage: true });
    }
  }
});
