// Games end, and say how.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SCREENS, assertInWindow, assertSound, careless, click, count, hurry, isOver, legal, open, picture, playOut, played, position, press, serveBuilt, settled, tap, text, texts } from "./support.js";

const connect4 = await serveBuilt("examples/connect4");

/** The places to click for a move. */
function placesOf(move) {
  if (move === "pass") return [];
  return move.includes("+") ? move.split("+").flatMap((stones, pile) => Array(Number(stones)).fill(pile + 1)) : [parseInt(move.slice(1))];
}

for (const [name, screen] of SCREENS) {
  for (const [game, score] of [["stones", "captured"], ["purses", "banked"]]) {
    test(`a careless game of ${game} on a ${name} reaches a declared result`, async () => {
      const page = await open(`game=${game}&engine=green&hide=1`, screen);
      const touch = screen.hasTouch ? tap : click;
      const choose = careless(7);
      await hurry(page);
      for (let turns = 0; !(await isOver(page)); turns++) {
        assert.ok(turns < 300);
        // This player is so quick that a tap can count as the second of a double one, and play nothing.
        if (await count(page, "#unpick")) await press(page, "Escape", "Escape");
        const move = choose(await legal(page));
        for (const place of placesOf(move)) await touch(page, `#place-${place}`);
        if (!/^p\d/.test(move)) await touch(page, `#actions [value="${move}"]`);
        if (await count(page, "#actions .chosen")) await touch(page, "#actions .chosen");
      }
      assert.match(await text(page, "#headline"), /^Play is over: (Green wins|the game is a draw)\.$/);
      assert.match(await text(page, "#detail"), new RegExp(`\\. Red ${score} \\d+, Green \\d+\\.`));
      for (const part of ["#status", "#new-game", "#show-review"]) await assertInWindow(page, part);
      await picture(page, `end-${game}-${name}`);

      await touch(page, "#show-review");
      await assertInWindow(page, "#review");
      await picture(page, `review-${game}-${name}`);
      const slips = await texts(page, "#review li");
      assert.ok(game === "purses" || slips.length > 0);
      for (const slip of slips) assert.match(slip, /^\d+\. Red \S+ took the value from \S+ to \S+; \S+ keeps it\./);
      await touch(page, "#new-game");
      assert.deepEqual(await played(page), []);
    });
  }

  test(`a game of Kalah on a ${name} is played on its pits`, async () => {
    const page = await open("game=kalah&pits=4&seeds=3&engine=green", screen);
    await playOut(page, screen, (move) => `#place-${move}`, `kalah-${name}`);
    assert.match(await text(page, "#detail"), /pits are empty\. Red banked \d+, Green \d+\.$/);
  });

  test(`a program with only Connect Four serves that game to a ${name}`, async () => {
    const page = await open("width=5&height=4&engine=green", screen, connect4);
    assert.deepEqual([await texts(page, "nav a"), await count(page, "#error")], [["connect4"], 0]);
    await playOut(page, screen, (move) => `#actions [value="${move}"]`, `connect4-${name}`);
    assert.match(await text(page, "#board pre"), /r[^]*g[^]*1 2 3 4 5$|g[^]*r[^]*1 2 3 4 5$/);
    await click(page, "#back");
    assert.match(await text(page, "#headline"), /Green wins, in 2 plies/);
    assert.match(await text(page, "#moves .badge"), /loss in 2/);
  });

  for (const query of ["game=stones&piles=3,4,5", "game=purses&coins=6"]) {
    test(`a whole game works by keyboard alone on a ${name}: ${query}`, async () => {
      const page = await open(`${query}&engine=green`, screen);
      const choose = careless(3);
      const tabTo = async (selector) => {
        for (let tabs = 0; !(await count(page, `${selector}:focus`)); tabs++) {
          assert.ok(tabs < 300, selector);
          await page.keyboard.press("Tab");
        }
      };
      await hurry(page);
      while (!(await isOver(page))) {
        const move = choose(await legal(page));
        await press(page, ...placesOf(move).map(String));
        if (/^(c|s|pass)/.test(move)) await tabTo(`#actions [value="${move}"]`);
        if (!/^p\d/.test(move)) await press(page, "Enter");
        assert.equal(await count(page, "#error"), 0);
      }
      await tabTo("#new-game");
      await press(page, "Enter");
      assert.deepEqual(await played(page), []);
    });
  }
}

test("the right arrow follows the best line to its end", async () => {
  const page = await open("game=stones");
  assert.match(await text(page, "#headline"), /Red wins by 1 stone or by laying last/);
  await page.locator("#line").waitFor();
  assert.match(await text(page, "#line-note"), /Red captured 19, Green 18/);
  const line = await texts(page, "#line button");
  await press(page, ...line.map(() => "ArrowRight"));
  assert.deepEqual(await played(page), line);
  assert.equal(line[0], "1. Red 1+2+0");
  const bottom = async (selector) => page.locator(selector).evaluate((element) => element.getBoundingClientRect().bottom);
  assert.ok((await bottom("#history [aria-current]")) <= (await bottom("#history")) + 1);
  assert.match(await text(page, "#status"), /^Play is over: Red wins\.\w+ played \S+.*\. Nobody can lay\. Red captured 19, Green 18\.$/);
});

test("a player who can only pass is not asked, and the game ends", async () => {
  const page = await open("game=stones&piles=3,4,5&position=0:0,0:0,0:0/0:12/r&engine=green");
  assert.equal((await played(page))[0], "1. Red pass");
  assert.match(await text(page, "#headline"), /over: Green wins/);
});

test("an engine that is ahead passes, if that ends the game", async () => {
  const page = await open("game=purses&purses=5&coins=8&position=5/0,0,2,0,0/1/g&engine=red");
  await click(page, '#actions [value="pass"]');
  assert.match(await text(page, "#detail"), /^Green passed.* Red passed, which kept the value\. Both passed\. Red banked 5, Green 1\.$/);
});

test("a best line says that it repeats, and a long one is cut short", async () => {
  const page = await open("game=stones&position=0:0,0:0,0:0/0:28/r");
  await page.locator("#line").waitFor();
  assert.equal(await count(page, "#line button"), 60);
  assert.match(await text(page, "#line-note"), /goes on for \d+ more moves\. Then its last \d+ moves repeat for ever/);
  await click(page, "#line li:last-child button");
  assert.deepEqual([(await played(page)).length, await count(page, "#error")], [40, 0]);
});

test("the level reaches the engine, and the address keeps it", async () => {
  const page = await open("game=stones&piles=3,4,5");
  await page.selectOption("#level", "easy");
  const asked = page.waitForRequest("**/api/reply?*");
  await page.selectOption("#engine", "red");
  assert.match((await asked).url(), /level=easy/);
  await settled(page);
  const before = await position(page);
  await page.reload();
  await settled(page);
  assert.deepEqual([await page.inputValue("#level"), await page.inputValue("#engine"), await position(page)], ["easy", "red", before]);
});

test("a variant that is too large to solve is searched, and its bounds are shown as bounds", async () => {
  const page = await open("game=kalah&seeds=6&engine=green");
  await page.locator("#moves .badge").first().waitFor();
  assert.match(await text(page, "#headline"), /The value is not proved: it lies from \S+ to \S+\.$/);
  for (const badge of await texts(page, "#moves .badge")) assert.match(badge, /^\S+ to \S+ \?$/);
  assert.equal(await count(page, "#moves .star"), 0);
  await picture(page, "searched");
  await assertSound(page);
  await click(page, "#place-6");
  assert.match((await played(page))[1], /^2\. Green \d$/);
});

test("a searched game keeps what is proved of its moves, and compares its variations", async () => {
  // The listing outgrows so little memory at once.
  const server = await serveBuilt("examples/connect4", "--memory", "30M");
  const page = await open("moves=1,2,1,2,1,2,3,2&variation=6:1", undefined, server);
  await page.locator(".variation").nth(1).getByText("value for Red: +1").waitFor();
  assert.match(await text(page, ".variation"), /7\. Red 3▼2.*value for Red: −1/);
  await click(page, "#first");
  assert.equal(await text(page, "#history .mark.blunder"), "▼2");
});
