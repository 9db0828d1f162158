// Long solves can be watched, left and cancelled.

import assert from "node:assert/strict";
import { test } from "node:test";

import { LONG_SOLVE, SCREENS, assertInWindow, blank, click, count, open, picture, played, settled, text, url } from "./support.js";

const VARIANT = new URLSearchParams({ game: "stones", ...LONG_SOLVE });

const done = async () => (await (await fetch(`${url}api/progress?${VARIANT}`)).json()).done;

async function beginLongSolve(page) {
  for (const [name, value] of Object.entries(LONG_SOLVE)) await page.fill(`[name=${name}]`, value);
  await page.click("#rules button");
}

/** A long solve gives way to all other work, and so gets little of a busy machine. */
const timeLeftIsShown = (page) => page.getByText(/About \d+ \w+ left/).waitFor({ timeout: 180_000 });

async function stopped() {
  for (let tries = 0; (await done()) !== null; tries++) {
    assert.ok(tries < 600);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

for (const [name, screen] of SCREENS) {
  test(`a solve shows the time left, and Cancel ends it, on a ${name}`, async () => {
    const page = await open("game=stones&piles=3,4,5&moves=0+2+2", screen);
    await beginLongSolve(page);
    await timeLeftIsShown(page);
    await assertInWindow(page, "#solving");
    await picture(page, `solving-${name}`);
    await click(page, "#cancel");
    assert.deepEqual(await played(page), ["1. Red 0+2+2"]);
    assert.match(page.url(), /piles=3,4,5/);
    assert.equal(await count(page, "#solving"), 0);
    await stopped();
  });
}

test("a reload comes back to the solve, and other tabs go on meanwhile", async () => {
  const page = await open("game=stones&piles=3,4,5");
  await beginLongSolve(page);
  await timeLeftIsShown(page);
  const before = await done();
  await page.reload();
  await page.locator("#solving progress").waitFor();
  assert.ok((await done()) >= before);
  assert.match(await text(await open("game=purses&coins=8"), "#headline"), /Red to move/);
  const address = page.url();
  await page.click("#cancel");
  await page.getByText("The solve was cancelled.").waitFor();
  assert.deepEqual([page.url(), await page.inputValue("[name=piles]")], [address, LONG_SOLVE.piles]);
  await stopped();
});

test("a setting that changes during a solve leaves the game before it in the history", async () => {
  const page = await open("game=stones&piles=3,4,5&moves=0+2+2");
  const before = page.url();
  await beginLongSolve(page);
  await page.check("#hide");
  assert.match(page.url(), /stones=700.*hide=1/);
  await page.goBack();
  await settled(page);
  assert.equal(page.url(), before);
  assert.deepEqual(await played(page), ["1. Red 0+2+2"]);
  await fetch(`${url}api/cancel?${VARIANT}`);
});

test("a page that cannot reach the server says so, and can try again", async () => {
  const page = await blank();
  await page.route("**/api/games?*", (route) => route.abort(), { times: 1 });
  await page.goto(url);
  assert.match(await text(page, "#error"), /does not answer/);
  await click(page, "#offer");
  assert.match(await text(page, "#headline"), /Red to move/);
});

test("going Back to a game that cannot be shown, or whose solve is cancelled, keeps it in the history", async () => {
  const page = await open("game=stones&piles=3,4,5&moves=0+2+2");
  const before = page.url();
  await click(page, "#restart");
  await page.route("**/api/match?*", (route) => route.abort(), { times: 1 });
  await page.goBack();
  await page.getByText("does not answer").waitFor();
  assert.equal(page.url(), before);

  await page.goForward();
  await settled(page);
  await page.route("**/api/match?*", () => {}, { times: 1 });
  await page.goBack();
  await page.click("#cancel");
  await click(page, "#offer");
  assert.deepEqual([page.url(), await played(page)], [before, ["1. Red 0+2+2"]]);
});
