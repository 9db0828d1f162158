// Messages are seen and right, and the rules are shown when they matter.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SCREENS, assertInWindow, blank, click, count, open, picture, position, press, text, texts, url } from "./support.js";

for (const [name, screen] of SCREENS) {
  test(`every message lies inside the window of a ${name}`, async () => {
    const page = await open("game=stones&piles=5,6", screen);
    const says = async (pattern) => {
      assert.match(await text(page, "#error"), pattern);
      assert.doesNotMatch(await text(page, "#error"), /--|index/);
      await assertInWindow(page, "#message");
    };
    const board = await page.locator("#board").boundingBox();
    for (let stone = 0; stone < 4; stone++) await click(page, "#place-1");
    await says(/at least two piles/);
    assert.deepEqual(await page.locator("#board").boundingBox(), board);
    await click(page, "#place-2");
    assert.equal(await count(page, "#error"), 0);

    for (const [pasted, pattern] of [["nonsense ".repeat(99), /not a position/], ["1:1/4:3/g", /“piles” has 2/], ["9".repeat(80_000), /too long/]]) {
      await page.fill("#position", pasted);
      await click(page, "#paste button");
      await says(pattern);
      await picture(page, `paste-${name}-${pasted[0]}`);
    }
    await page.fill("[name=piles]", "5,x");
    await click(page, "#rules button");
    await says(/“piles”/);
    await page.fill("#position", "1:1,0:2/4:3/g");
    await click(page, "#paste button");
    assert.equal(await count(page, "#error"), 0);
    assert.match(await text(page, "#headline"), /^Green to move/);
    await assertInWindow(page, "#board");
  });

  test(`what the rules say of a position lies inside the window of a ${name}`, async () => {
    const page = await open("game=purses&purses=5&coins=16&position=0/4,1,6,2,3/0/-&engine=red&starter=red", screen);
    assert.match(await text(page, "#start-rule"), /: In this variant Red always begins stage two\. Red's value/);
    assert.equal(await count(page, "#history-1"), 1);
    await assertInWindow(page, "#start-rule");

    // The engine may itself have passed, so this starts from before its move.
    await page.selectOption("#engine", "");
    await click(page, "#first");
    await click(page, '#actions [value="pass"]');
    assert.equal(await text(page, "#remark"), "Red has just passed. If Green passes too, the game ends.");
    await assertInWindow(page, "#remark");
    await picture(page, `remark-${name}`);
  });
}

test("a full pile is refused for its norm", async () => {
  const page = await open("game=stones&piles=3,4,5&position=1:1,0:0,0:0/9:9/r");
  await press(page, "1", "1");
  assert.match(await text(page, "#error"), /pile 1 has room for 1/);
});

test("the form shows the rules of the game beside it, and keeps refused ones", async () => {
  const page = await open("game=purses&purses=4");
  await page.fill("[name=purses]", "2");
  await page.fill("[name=coins]", "7");
  await click(page, "#rules button");
  assert.match(await text(page, "#error"), /odd/);
  assert.deepEqual([await page.inputValue("[name=purses]"), await page.inputValue("[aria-invalid]:focus"), await count(page, "#unapplied")], ["2", "7", 1]);
  await page.fill("[name=coins]", "10");
  await click(page, "#rules button");
  assert.deepEqual([await position(page), await count(page, "#unapplied")], ["0/0,0/0/-", 0]);
});

test("a link's text stays text", async () => {
  for (const key of ["position", "game", "piles", "moves"]) {
    const page = await open(new URLSearchParams({ game: "stones", [key]: "<img>" }));
    assert.match(await text(page, "#error"), /<img>/);
    assert.equal(await count(page, "img"), 0);
  }
});

test("a carry that a rule forbids is shown disabled, with the rule", async () => {
  for (const [query, purse, move, reason] of [
    ["position=4/3,0,1/4/r&moves=c1l", 2, "c2l", /may not undo/],
    ["position=4/0,4,0/4/r", 2, "c2r", /may not end where it began/],
  ]) {
    const page = await open(`game=purses&${query}`);
    await click(page, `#place-${purse}`);
    for (const list of ["#actions", "#moves"]) assert.match(await text(page, `${list} :disabled[value="${move}"]`), reason);
    await picture(page, `barred-${move}`);
  }
});

test("a tie for the first move is called one", async () => {
  const page = await open("game=purses&tie=green&position=0/4,4,4/0/-&hide=1");
  assert.equal(await text(page, "#start-rule"), "With all coins placed: Red's best carry is 0 and Green's is 0. That is a tie, so Green begins stage two.");
});

test("how to play follows the variant, and all that is shown is explained", async () => {
  const page = await open("game=stones&piles=4,6&must=2&extra=3&capture=immediate&endless=draw");
  const help = await text(page, "#help");
  for (const part of [/norm, the number of stones that fills it: here 4 and 6/, /lays 2 to 5 stones/, /the moment it is full/, /Endless play is a draw/, /4\+1 lays 4 in pile 1/]) {
    assert.match(help, part);
  }
  assert.equal(await count(page, "#options small"), await count(page, "#options label"));
  assert.match(await text(page, "#place-2"), /pile 2/);

  const purses = await open("game=purses&passing=never&starter=stronger");
  assert.match(await text(purses, "#help"), /the larger one begins.*You may not pass/);
  assert.match(await text(purses, "#choices"), /★ marks the best moves/);
  const values = await texts(purses, "#moves .badge");
  assert.equal(await count(purses, "#moves .star"), values.filter((value) => value === values[0]).length);
});

test("an immediate capture is drawn as taken, with the stones that follow", async () => {
  const page = await open("game=stones&piles=4,6&capture=immediate&position=1:2,0:0/5:5/r");
  await press(page, "1", "1");
  assert.equal(await text(page, "#place-1 .fill"), "4/4 +1");
  await press(page, "1", "2");
  assert.deepEqual([await text(page, "#place-1 .fill"), await count(page, "#place-1 .stone")], ["taken +2", 4]);
  await picture(page, "immediate");
});

test("the preview of a capture has the true counts", async () => {
  const page = await open("game=stones&piles=3,4,5&position=1:1,0:0,0:0/11:11/r");
  await press(page, "1", "2", "2");
  assert.match(await text(page, ".reserve.red"), /11→10 in reserve0→1 captured/);
});

test("where no game can be shown, another variant can still be chosen", async () => {
  const page = await blank();
  await page.route("**/api/match?*", (route) => route.fulfill({ status: 422, json: { error: "too large", fault: "rules" } }), { times: 1 });
  await page.goto(url);
  await page.fill("[name=piles]", "3,4");
  await click(page, "#rules button");
  assert.equal(await position(page), "0:0,0:0/7:7/r");
});
