// Finding a message, the Show menu, and the wheel.

import assert from "node:assert/strict";
import { test } from "node:test";

import { withPage } from "./browser.js";
import { eventsOf, find, pageOf, picture, shown } from "./timelines.js";

test("a long message shows how it begins, and a search finds it by that", () =>
  withPage(pageOf("ch12"), async (page) => {
    const events = await eventsOf(page);
    const { index } = await find(page, "*3\\r\\n$3\\r\\nset");
    const long = events.filter(({ args }) => /^\d+B$/.test(`${args.message}`));
    assert.ok(long.length > 0 && long.every(({ args }) => args.text));
    assert.match(await page.innerText("#event-fields"), /SET/);
    assert.match(await page.innerText("#matches"), /^[\d,]+ of [\d,]+$/);
    assert.notEqual((await find(page, "*3\\r\\n$3\\r\\nset")).index, index);

    const before = await shown(page);
    assert.deepEqual(await find(page, "no-such-text-0"), before);
    assert.match(await page.innerText("#matches"), /^none/);
  }));

test("the next message is the next new one, and not the same one at its next handler", () =>
  withPage(pageOf("ch05"), async (page) => {
    const events = await eventsOf(page);
    const channel = events.find(({ args }) => args.handler === "gate")?.args.channel;
    await page.selectOption("#connections", String(channel));
    const messages = [];
    for (let i = 0; i < 2; ++i) {
      await page.click("#next-message");
      messages.push(events[(await shown(page)).index].args.message);
    }
    assert.match(`${messages}`, /^"sesame[^,]*,string "sesame/);
    await page.keyboard.press("Shift+M");
    assert.equal(events[(await shown(page)).index].args.message, messages[0]);
  }));

test("a sight can be picked again, and its caption goes when its event does", () =>
  withPage(pageOf("ch03"), async (page) => {
    const [sight, { index }] = [await page.inputValue("#sights"), await shown(page)];
    await page.keyboard.press("ArrowLeft");
    assert.notEqual(await page.inputValue("#sights"), sight); // or picking it would change nothing
    assert.ok(await page.isVisible("#caption"));
    await find(page, "The problem");
    assert.ok(!(await page.isVisible("#caption")));

    await page.selectOption("#sights", sight);
    assert.equal((await shown(page)).index, index);
    assert.ok(await page.isVisible("#caption"));
  }));

test("the wheel zooms round the pointer, as far as it can go, and the lanes stay under it", () =>
  withPage(pageOf("ch04"), async (page) => {
    await page.click("#fit");
    await picture(page);
    const box = await page.locator("canvas").boundingBox();
    assert.ok(box);
    await page.evaluate(`{
      const { draw } = Timeline.prototype;
      Timeline.prototype.draw = function () { window.timeline = this; draw.call(this); };
    }`);
    await page.click("#fit");
    await picture(page);

    /** @param {WheelEventInit} turn */
    const wheel = async (turn) => {
      const clientX = Math.round(box.x + 100);
      await page.dispatchEvent("canvas", "wheel", { ...turn, clientX, clientY: box.y + 50 });
      await picture(page);
      return /** @type {number} */ (await page.evaluate("timeline.timeAt(100)"));
    };
    const anchor = await wheel({ deltaY: 0 });
    for (let turn = 0; turn < 30; ++turn) {
      const under = await wheel({ deltaY: -9, deltaMode: 1, deltaX: 1 }); // in lines, and not straight
      assert.ok(Math.abs(under - anchor) < 1, `it has drifted by ${under - anchor} ns`);
    }
    assert.match((await page.textContent("#view")) ?? "", /^Showing 500 ns/);
    assert.deepEqual(await page.locator("canvas").boundingBox(), box);
  }));
