// The page fits its screen, and is accessible.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { PHONE, SCREENS, assertInWindow, click, count, open, picture, texts } from "./support.js";

/** An address, and what to click there. */
const SCENES = {
  stones: ["game=stones&moves=1+2+0,0+1+2,0+3+1,2+1+0,0+3+1,2+0+1,0+1+2,0+2+1", "#place-1", "#place-3", "#place-3"],
  "many-piles": ["game=stones&piles=2,3,4,5,6,7,8,30&stones=3"],
  purses: ["game=purses&purses=5&coins=16&position=0/4,1,6,2,3/0/-", "#place-3"],
  "purses-8": ["game=purses&purses=8&coins=8&position=4/3,0,0,0,0,0,0,1/0/r&moves=c1r", "#place-4"],
  "purses-16": ["game=purses&purses=16&coins=4&position=1/0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0/1/g", "#place-1"],
  review: ["game=purses&position=4/3,0,1/4/r&moves=pass,pass", "#show-review"],
};

async function show([query, ...clicks], screen) {
  const page = await open(query, screen);
  if (await count(page, "#best")) await page.locator("#line").waitFor();
  for (const selector of clicks) await click(page, selector);
  return page;
}

for (const [name, screen] of SCREENS) {
  for (const [scene, steps] of Object.entries(SCENES)) {
    test(`${scene} fits a ${name}, and has no serious finding`, async () => {
      const page = await show(steps, screen);
      await picture(page, `${scene}-${name}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.viewport.width);
      await page.evaluate(() => scrollTo(0, 0));
      for (const part of ["#board .green:is(.purse, .reserve)", "#actions"]) await assertInWindow(page, part);

      await page.evaluate(axe.source);
      // The colours do not depend on the size of the screen.
      for (const colorScheme of screen === PHONE ? ["light"] : ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
        const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
        assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)), []);
        assert.ok(passes.some(({ id }) => id === "color-contrast"));
      }
    });
  }
}

test("a phone's controls take 44 px", async () => {
  for (const steps of Object.values(SCENES)) {
    const page = await show(steps, PHONE);
    const small = await page.locator("button, a, select, input:not([type]), .controls label").evaluateAll((controls) =>
      controls.filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44).map(({ outerHTML }) => outerHTML),
    );
    assert.deepEqual(small, []);
  }
});

test("moves run in the order of their numbers", async () => {
  for (const hide of ["", "&hide=1"]) {
    const page = await open(`game=purses&purses=11&coins=2${hide}`);
    assert.equal((await texts(page, "#moves code")).join(), "p1,p2,p3,p4,p5,p6,p7,p8,p9,p10,p11");
  }
});
