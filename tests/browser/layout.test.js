// The page fits its screen, and is accessible.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, SCREENS, assertInWindow, assertSound, click, count, open, picture, serveBuilt, tap, texts } from "./support.js";

/** An address, and what to click there. */
const SCENES = {
  stones: ["game=stones&moves=1+2+0,0+1+2,0+3+1,2+1+0,0+3+1,2+0+1,0+1+2,0+2+1", "#place-1", "#place-3", "#place-3"],
  "many-piles": ["game=stones&piles=2,3,4,5,6,7,8,30&stones=3"],
  purses: ["game=purses&purses=5&coins=16&position=0/4,1,6,2,3/0/-", "#place-3"],
  "purses-8": ["game=purses&purses=8&coins=8&position=4/3,0,0,0,0,0,0,1/0/r&moves=c1r", "#place-4"],
  "purses-16": ["game=purses&purses=16&coins=4&position=1/0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0/1/g", "#place-1"],
  kalah: ["game=kalah&position=0,1,2,0,3,1/10/2,0,0,1,1,3/12/r&moves=5"],
  review: ["game=purses&position=4/3,0,1/4/r&moves=pass,pass", "#show-review"],
};

async function show([query, ...clicks], screen) {
  const page = await open(query, screen);
  if (await count(page, "#best")) await page.locator("#line").waitFor();
  for (const selector of clicks) await click(page, selector);
  return page;
}

/** The controls that a finger would find too small. */
const smallControls = (page) =>
  page.locator("button, a, select, input:not([type]), .controls label").evaluateAll((controls) =>
    controls.filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44).map(({ outerHTML }) => outerHTML),
  );

for (const [name, screen] of SCREENS) {
  for (const [scene, steps] of Object.entries(SCENES)) {
    test(`${scene} fits a ${name}, and has no serious finding`, async () => {
      const page = await show(steps, screen);
      await picture(page, `${scene}-${name}`);
      await page.evaluate(() => scrollTo(0, 0));
      for (const part of ["#board .green:is(.purse, .reserve, .store)", "#actions"]) await assertInWindow(page, part);
      // The colours do not depend on the size of the screen.
      await assertSound(page, screen === PHONE ? ["light"] : ["light", "dark"]);
      if (screen === PHONE) assert.deepEqual(await smallControls(page), []);
    });
  }
}

test("on a phone Green's purse stays at the right, and long counts stay in their purses", async () => {
  // With little memory the server searches, and starts no long solve.
  const server = await serveBuilt("stonepurse", "--memory", "40M");
  for (const [purses, commons] of [[5, "0,100,0,0,0"], [8, "0,100,0,0,0,0,0,0"]]) {
    const page = await open(`game=purses&purses=${purses}&coins=400&position=150/${commons}/150/r&hide=1`, PHONE, server);
    await tap(page, "#place-2");
    await tap(page, '#actions [value="s2r"]');
    await picture(page, `three-digits-${purses}`);
    assert.ok((await page.locator(".purse.green .bag").boundingBox()).x > 270);
    const spilling = await page.locator(".purse :is(.counter span, .steps)").evaluateAll((all) =>
      all.filter((part) => part.getBoundingClientRect().width > part.closest(".purse").getBoundingClientRect().width).map(({ textContent }) => textContent),
    );
    assert.deepEqual(spilling, []);
  }
});

test("c1l does not read as c11", async () => {
  const page = await open("game=purses&position=4/3,0,1/4/r");
  assert.equal(await page.locator('#moves [value="c1l"] code').innerText(), "c1L");
  assert.match(await page.locator("#help").innerText(), /c1L carries/);
});

test("moves run in the order of their numbers", async () => {
  for (const hide of ["", "&hide=1"]) {
    const page = await open(`game=purses&purses=11&coins=2${hide}`);
    assert.equal((await texts(page, "#moves code")).join(), "p1,p2,p3,p4,p5,p6,p7,p8,p9,p10,p11");
  }
});
