// No input is lost or misread.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, click, count, holding, open, picture, played, position, press, settled, tap, text, texts } from "./support.js";

const SMALL = "game=stones&piles=3,4,5";
const LIFTING = "game=purses&position=4/3,0,1/4/r";

test("clicks during a request wait for their turn", async () => {
  const page = await open("game=purses&purses=12&coins=8");
  await holding(page, "match", async () => {
    for (const purse of [1, 2, 3, 3, 12, 12, 10, 1]) await page.click(`#place-${purse}`);
    assert.match(await text(page, "#prompt"), /7 clicks waiting/);
  });
  assert.equal(await position(page), "0/2,1,2,0,0,0,0,0,0,1,0,2/0/-");
});

test("keys that are typed ahead make the user's next moves, and not the engine's", async () => {
  const page = await open("game=stones&engine=green");
  await press(page, "2", "3", "3", "Enter", "3", "2", "3", "Enter");
  const moves = await played(page);
  assert.deepEqual([moves.length, moves[0], moves[2]], [4, "1. Red 0+1+2", "3. Red 0+1+2"]);
});

test("a move from a list that is out of date is not played", async () => {
  const page = await open(SMALL);
  await holding(page, "match", async () => {
    for (const move of ["0+2+2", "1+1+1"]) await page.click(`#moves [value="${move}"]`);
  });
  assert.match(await text(page, "#error"), /has changed, so 1\+1\+1 was not played/);
  assert.equal((await played(page)).length, 1);
});

test("after a failed request the engine can be asked again", async () => {
  const page = await open(`${SMALL}&engine=green`);
  await page.route("**/api/reply?*", (route) => route.abort(), { times: 1 });
  await click(page, '#moves [value="0+2+2"]');
  assert.match(await text(page, "#error"), /does not answer/);
  await click(page, "#call-engine");
  assert.deepEqual([(await played(page)).length, await count(page, "#error")], [2, 0]);
});

test("digits and Enter make a move, wherever the focus was", async () => {
  for (const focused of ["#back", "#place-1", "#engine"]) {
    const page = await open(`${SMALL}&moves=1+1+1`);
    await page.focus(focused);
    await press(page, "2", "3", "3", "Enter");
    assert.deepEqual(await played(page), ["1. Red 1+1+1", "2. Green 0+1+2"], focused);
  }
});

test("Enter on another control works that control, although stones are picked", async () => {
  for (const [focused, moves] of [["#back", ["1. Red 1+1+1"]], ["#rules button", []]]) {
    const page = await open(`${SMALL}&moves=1+1+1`);
    await press(page, "2", "3", "3");
    await page.focus(focused);
    await press(page, "Enter");
    assert.deepEqual([await played(page), await position(page)], [moves, "0:0,0:0,0:0/12:12/r"]);
  }
});

test("a held digit places one coin, and 12 is purse 12", async () => {
  const page = await open("game=purses&purses=12&coins=6");
  for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down("3");
  await page.keyboard.up("3");
  await press(page, "1", "2", "1");
  assert.match(await text(page, "#prompt"), /Enter for 1/);
  await press(page, "Enter", "1", "9");
  assert.deepEqual(await played(page), ["1. Red p3", "2. Green p12", "3. Red p1"]);
  assert.match(await text(page, "#error"), /no 19/);
});

test("going through the list of the engine's sides makes no move", async () => {
  const page = await open(SMALL);
  await page.focus("#engine");
  await press(page, "ArrowDown");
  assert.deepEqual([await page.inputValue("#engine"), await played(page)], ["red", []]);
  await press(page, "ArrowDown", "ArrowUp");
  assert.deepEqual(await played(page), []);
  await press(page, "Tab");
  assert.equal((await played(page)).length, 1);
});

test("hide=0 shows the values", async () => {
  for (const [setting, isHidden] of [["hide=0", false], ["hide", true]]) assert.equal(await (await open(`${SMALL}&${setting}`)).isChecked("#hide"), isHidden);
});

test("the position box takes moves as the page writes them, and keeps them", async () => {
  const page = await open(SMALL);
  for (const pasted of ["start 1. Red 0+2+2 ▼1 2. Green 1+2+0 ●2", "0+2+2,1+2+0", "0+2+2 1+2+0"]) {
    await page.fill("#position", pasted);
    await click(page, "#paste button");
    assert.deepEqual([await played(page), await count(page, "#error")], [["1. Red 0+2+2", "2. Green 1+2+0"], 0]);
  }
  await page.fill("#position", "1. Red 0+2+2 2. Green 0+0+3");
  await click(page, "#paste button");
  assert.match(await text(page, "#error"), /^Ply 2, .*two piles/);
});

test("the position box takes what is copied from the page, and plays each move for its own side", async () => {
  const page = await open("game=stones&piles=2,3,4&position=1:0,1:0,1:0/6:9/g&moves=1+2+0");
  const enter = async (pasted) => {
    await page.fill("#position", pasted);
    await click(page, "#paste button");
  };
  await page.locator("#history").selectText();
  await enter((await page.evaluate(() => String(getSelection()))).replaceAll("\n", " "));
  assert.deepEqual([await played(page), await count(page, "#error")], [["1. Green 1+2+0"], 0]);
  const next = await page.getAttribute("#moves button", "value");
  await enter(`2. Red ${next}`);
  assert.deepEqual(await played(page), ["1. Green 1+2+0", `2. Red ${next}`]);
  for (const [wrong, why] of [["▼1 ●2", /not a position/], [`2. Green ${next}`, /is Red's and not Green's/], ["9. Red 1+1+1", /begins at move 9/]]) {
    await enter(wrong);
    assert.match(await text(page, "#error"), why);
    assert.equal((await played(page)).length, 2);
  }
});

test("Enter keeps the stones of a move that is not complete", async () => {
  const page = await open(SMALL);
  await page.focus("#place-1");
  await press(page, "Space", "Enter");
  assert.match(await text(page, "#error"), /must lay 3 to 4/);
  assert.equal(await count(page, ".stone.new"), 1);
});

test("a double click makes one move, and a triple click three", async () => {
  for (const [query, selector, clickCount, moves] of [
    [SMALL, "#moves button", 2, 1],
    [LIFTING, '#actions [value="pass"]', 2, 1],
    ["game=purses", "#place-1", 2, 1],
    ["game=purses", "#place-1", 3, 3],
  ]) {
    const page = await open(query);
    await page.locator(selector).first().click({ clickCount, delay: 60 });
    await settled(page);
    assert.equal((await played(page)).length, moves, selector);
  }
  const page = await open(SMALL);
  await page.dblclick("#place-3");
  assert.equal(await count(page, ".stone.new"), 2);
});

test("stepping back stops at the user's own turns", async () => {
  const page = await open(`${SMALL}&engine=red&moves=0+2+2,2+0+1,1+1+1`);
  for (const [control, at] of [["#back", 1], ["#forward", 3], ["#first", 1]]) {
    await click(page, control);
    assert.equal(await page.getAttribute("#history [aria-current]", "id"), `history-${at}`);
    assert.match(await text(page, "#headline"), /^Green to move/);
  }
  await click(page, "#history-2");
  await click(page, "#place-1");
  assert.match(await text(page, "#error"), /engine's turn/);
  await click(page, "#call-engine");
  assert.match((await played(page)).at(-1), /^3\. Red/);
});

test("only a pointer that moves previews a move", async () => {
  const page = await open(LIFTING);
  await page.hover('#moves [value="c1l"]');
  assert.deepEqual(await texts(page, ".purse .steps"), ["1", "2", "3", "", ""]);
  assert.deepEqual(await texts(page, ".purse strong"), ["4", "3→0", "0→3", "1", "4"]);
  assert.equal(await text(page, "#preview"), "Preview of c1l");

  const { x, y } = await page.locator("#moves button").first().boundingBox();
  await page.mouse.click(x + 50, y + 10);
  await settled(page);
  await page.mouse.move(x + 52, y + 11);
  await page.waitForTimeout(200);
  assert.equal(await count(page, "#preview"), 0);
  await page.mouse.move(x + 80, y + 11);
  assert.equal(await count(page, "#preview"), 1);
});

test("a finger's first tap previews a move, and a second on the same spot plays it", async () => {
  for (const [query, move, ...taps] of [
    [LIFTING, "s1r", "#place-1", '#actions [value="s1r"]'],
    [LIFTING, "pass", '#actions [value="pass"]'],
    ["game=stones", "1+2+1", '#moves [value="1+2+1"]'],
  ]) {
    const page = await open(query, PHONE);
    const button = page.locator(taps.at(-1));
    for (const selector of taps.slice(0, -1)) await tap(page, selector);
    await button.scrollIntoViewIfNeeded();
    const box = await button.boundingBox();
    await tap(page, taps.at(-1));
    assert.deepEqual([await played(page), await text(page, "#preview")], [[], `Preview of ${move}`]);
    assert.ok(Math.abs((await button.boundingBox()).y - box.y) <= 1);
    await picture(page, `tapped-${move}`);
    await page.touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
    await page.locator("#history-1").waitFor();
    assert.deepEqual(await played(page), [`1. Red ${move}`]);
  }
});

test("a link loads as far as it is valid", async () => {
  for (const [query, reached, message] of [
    [`${SMALL}&utm_source=mail&engine=blue&level=x&at=y`, "0:0,0:0,0:0/12:12/r"],
    [`${SMALL}&moves=0+2+2,2+0`, "0:0,2:0,2:0/8:12/g", /Move 2 and those after it were left out/],
    [`${SMALL}&moves=0%2B2%2B2,2%2`, "0:0,2:0,2:0/8:12/g", /Move 2/],
    [`${SMALL}&position=1:0,0:`, "0:0,0:0,0:0/12:12/r", /left out.*not a position/],
    [`${SMALL}&capture=immed`, "0:0,0:0,0:0/12:12/r", /“capture” cannot be "immed"/],
    ["game=purses&purses=4&coins=1", "0/0,0,0,0/0/-", /“coins” is 1/],
    ["game=stones&piles=5,x&moves=1+2+0", "0:0,0:0,0:0/30:30/r", /so were its moves.*“piles”/],
    ["game=sto", "0:0,0:0,0:0/30:30/r", /not "sto"/],
  ]) {
    const page = await open(query);
    assert.equal(await position(page), reached, query);
    assert.match((await texts(page, "#error")).join(), message ?? /^$/);
  }
});

test("a spare Enter plays nothing, and Enter plays what the board shows", async () => {
  const page = await open(LIFTING);
  await press(page, "1", "Enter", "Enter");
  await press(page, "Enter");
  assert.deepEqual(await played(page), ["1. Red c1l"]);

  const stones = await open(SMALL);
  await press(stones, "1", "2", "2");
  await stones.hover('#moves [value="2+0+1"]');
  assert.equal(await count(stones, "#preview"), 0);
});

test("carries can be typed ahead too", async () => {
  const page = await open("game=purses&purses=5&position=0/1,1,8,1,1/0/g");
  await holding(page, "match", async () => {
    for (const key of ["2", "Enter", "Enter", "4", "Enter", "Enter"]) await page.keyboard.press(key);
  });
  assert.deepEqual(await played(page), ["1. Green c2l", "2. Red c4l"]);
});

test("choosing the engine's side while looking back keeps the game", async () => {
  const page = await open("game=purses&moves=p1,p1,p1,p2,p2,p2&at=2");
  await page.selectOption("#engine", "red");
  await settled(page);
  assert.deepEqual([(await played(page)).length, await count(page, "#call-engine")], [6, 1]);
});

test("a run of quick taps places a coin for each", async () => {
  const page = await open("game=purses", PHONE);
  await page.locator("#place-2").evaluate((purse) => [1, 2, 3, 1, 2, 3, 1, 2].forEach((detail) => purse.dispatchEvent(new MouseEvent("click", { detail }))));
  await settled(page);
  assert.equal(await position(page), "0/0,8,0/0/-");
});
