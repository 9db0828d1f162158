// The page says what moves do, keeps variations, and knows the rules of a match.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SCREENS, assertInWindow, assertSound, click, count, open, picture, played, settled, text, texts } from "./support.js";

for (const [name, screen] of SCREENS) {
  test(`one link shows a ${name} why 1+2+1 loses and 1+2+0 wins`, async () => {
    const page = await open("game=stones", screen);
    await click(page, '#moves [value="1+2+1"]');
    assert.equal(await text(page, "#detail"), "Red played 1+2+1, which took Red's value from +0.5 to −0.5.");
    await click(page, "#back");
    await click(page, '#moves [value="1+2+0"]');
    assert.equal(await text(page, "#detail"), "Red played 1+2+0, which kept the value.");
    await page.evaluate(() => (navigator.clipboard.writeText = async (link) => (globalThis.copied = link)));
    await page.click("#copy-link");
    const link = await page.evaluate(() => globalThis.copied);
    assert.match(link, /line=1&moves=1%2B2%2B1&variation=0:1%2B2%2B0$/);

    const other = await open(link.split("?")[1], screen);
    await other.getByText("value for Red: −0.5").waitFor();
    assert.deepEqual(await texts(other, ".variation"), ["Game1. Red 1+2+1▼1value for Red: −0.5", "Variation 11. Red 1+2+0value for Red: +0.5✕"]);
    await other.locator("#variations").scrollIntoViewIfNeeded();
    await picture(other, `variations-${name}`);
    await assertSound(other);
    await click(other, ".variation .name");
    assert.deepEqual(await played(other), ["1. Red 1+2+1"]);
    await click(other, ".variation .remove");
    assert.doesNotMatch(other.url(), /variation/);
  });

  test(`a move that lets the opponent draw by repetition is worth a draw on a ${name}, and the review finds the slip`, async () => {
    const page = await open("game=purses&purses=5&coins=10&position=3/0,2,2,0,0/3/r&engine=green&moves=c3l,c2r,s4l,s1r,c3l,c2r", screen);
    const says = "lets Green end the game by repetition, with s1r: the game is a draw (Red 3, Green 3).";
    assert.equal(await text(page, '#moves [value="s4l"] .consequence'), `L${says.slice(1)} Without the rule of repetition it would be worth +2.`);
    assert.equal(await text(page, '#moves [value="s4l"] .badge'), "0 draw ●");
    assert.ok((await text(page, "#closings")).includes(`s4l ${says}`));
    await picture(page, `repetition-${name}`);
    await click(page, '#moves [value="s4l"]');
    assert.match(await text(page, "#headline"), /the game is a draw/);
    await click(page, "#show-review");
    assert.deepEqual(await texts(page, "#review li"), ["5. Red c3l took the value from +2 to 0; c2l keeps it. c3l lets Green force a repetition."]);
  });

  test(`how to play and a new game can be reached from the top of a ${name}`, async () => {
    const page = await open("game=purses&moves=p1", screen);
    for (const control of ["#show-help", "#restart"]) await assertInWindow(page, control);
    await page.click("#show-help");
    await assertInWindow(page, "#help h2");
    await click(page, "#restart");
    assert.deepEqual(await played(page), []);
    await page.goBack();
    await page.locator("#history-1").waitFor();
  });
}

test("a slip that is tried again becomes a variation, and the game and its review stay", async () => {
  const page = await open("game=purses&position=4/3,0,1/4/r&moves=pass,pass");
  await click(page, "#show-review");
  const slips = await texts(page, "#review li");
  await click(page, "#review button");
  await click(page, "#moves button");
  assert.match(page.url(), /line=1&moves=pass,pass&variation=0:/);
  assert.deepEqual(await texts(page, "#review li"), slips);
  await click(page, "#first");
  await click(page, '#moves [value="pass"]');
  assert.deepEqual([await played(page), await count(page, ".variation")], [["1. Red pass", "2. Green pass"], 2]);
});

test("captures and banked coins are marked in the status and in lines", async () => {
  const stones = await open("game=stones&piles=3,4,5&position=0:2,0:0,0:0/12:10/r&moves=1+2+0");
  assert.match(await text(stones, "#detail"), /^Red played 1\+2\+0 and captured 2, which/);
  assert.equal(await text(stones, "#history .mark.red"), "●2");
  await stones.locator("#line .mark").first().waitFor();
  const purses = await open("game=purses&position=4/3,0,1/4/r&moves=c3r&hide=1");
  assert.equal(await text(purses, "#detail"), "Red played c3r and banked 1 for Green.");
  assert.deepEqual(await texts(purses, "#history .mark"), ["●1"]);
});

test("a side that has nothing left but to pass can skip to the end, and is told why it came", async () => {
  const page = await open("game=stones&position=0:0,0:0,0:0/0:28/r");
  assert.match(await text(page, "#out"), /^Red has nothing left but to pass/);
  await page.selectOption("#engine", "green");
  await page.click("#skip");
  await settled(page);
  assert.match(await text(page, "#detail"), /Red has nothing left but to pass, and Green can gain no more/);
  assert.equal(await count(page, "#skip"), 0);
});

test("a link's variations may be spelt loosely, and a wrong one is left out with a warning", async () => {
  const page = await open("game=stones&piles=2,3,4&position=0:0,1:0,2:1/0:2/g&moves=2+0+0,0+1+1&variation=1:1+0+1&variation=1:9+9+9");
  assert.match(await text(page, "#message"), /Move 3 of variation 2 and those after it were left out/);
  await click(page, "#history-2");
  await click(page, '#moves [value="1+0+1"]');
  assert.equal(await count(page, ".variation"), 2);
  assert.match(page.url(), /line=1&.*variation=2:1%2B0%2B1/);
});

test("the status tells a whole turn, and the review says whose moves it has judged", async () => {
  const kalah = await open("game=kalah&pits=3&seeds=2&moves=2,1");
  assert.match(await text(kalah, "#detail"), /^Red played 2, then 1 and /);
  const page = await open("game=stones&piles=2,3,4&engine=green&moves=2+0+1,0+1+2");
  await click(page, "#review-line");
  assert.equal(await text(page, "#review p"), "Red threw no value away.");
});
