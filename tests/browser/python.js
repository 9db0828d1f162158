// A game that is written in Python. These tests need the package, in the `python` on PATH.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { SCREENS, click, count, open, playOut, played, serve, settled } from "./support.js";

const server = await serve("python", fileURLToPath(new URL("../../python/tests/noughts.py", import.meta.url)));

for (const [name, screen] of SCREENS) {
  test(`a game in Python is played on a ${name}, and its texts and its picture stay harmless`, async () => {
    const page = await open("engine=green", screen, server);
    await playOut(page, screen, (move) => `#actions [value="${move}"]`, `python-${name}`);
    assert.ok(await page.locator("#board img").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
    assert.deepEqual([await page.evaluate(() => globalThis.ran), await count(page, "#board svg, b:not([class])")], [undefined, 0]);

    const moves = await played(page);
    assert.match(moves[0], /^1\. Red <[ABC], \d>$/);
    await page.reload();
    await settled(page);
    assert.deepEqual(await played(page), moves);
    await page.fill("#position", moves.slice(0, 2).join(" "));
    await click(page, "#paste button");
    assert.deepEqual(await played(page), moves.slice(0, 2));
  });
}
