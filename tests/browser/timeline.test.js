// The timeline of real runs, checked against the trace that is in the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { build, withPage } from "./browser.js";
import { collisions, drawn, watchPen } from "./pen.js";
import { demos, eventsOf, folder, pageOf, pageWith, picture, shown } from "./timelines.js";

for (const demo of demos) {
  test(`${demo}: each step shows the trace's next event, and every kind is explained`, () =>
    withPage(pageOf(demo), async (page) => {
      const events = await eventsOf(page);
      assert.notEqual(await page.inputValue("#sights"), "The whole run");
      await page.selectOption("#connections", "0", { force: true });
      const { index } = await shown(page);
      for (let step = 1; step <= 5; ++step) {
        await (step % 2 ? page.keyboard.press("ArrowRight") : page.click("#next"));
        const { name, thread } = await shown(page);
        assert.deepEqual([name, thread], [events[index + step].name, events[index + step].thread]);
      }
      await page.click("#previous");
      assert.equal((await shown(page)).index, index + 4);

      const kinds = JSON.stringify([...new Set(events.map(({ name }) => name))]);
      assert.deepEqual(await page.evaluate(`${kinds}.filter((name) => !KINDS.has(name))`), []);
      const chapters = await page.evaluate(`${kinds}.map(kindOf).map(chapterOf).join()`);
      assert.doesNotMatch(chapters, /undefined/);
    }));

  test(`${demo}: each sight has its event in view, and no labels collide, on a phone too`, () =>
    withPage(pageOf(demo), async (page) => {
      await watchPen(page);
      for (const width of [1280, 390]) {
        await page.setViewportSize({ width, height: 600 });
        for (let index = (await page.locator("#sights option").count()) - 1; index > 0; --index) {
          await page.selectOption("#sights", { index });
          const { texts, outlined, height } = await drawn(page);
          assert.ok(outlined >= 22 && outlined <= height - 18, `sight ${index} is at ${outlined}`);
          assert.deepEqual(collisions(texts), []);
          const names = texts.filter(({ isTitle }) => isTitle).map(({ text }) => text);
          assert.equal(new Set(names).size, names.length, `${names}`);
        }
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      }
    }));
}

test("chapter 02 opens on the pass with no budget, and says what was dropped", () =>
  withPage(pageOf("ch02"), async (page) => {
    const events = await eventsOf(page);
    const first = await shown(page);
    assert.deepEqual([first.name, first.thread], ["tasks", "ioRatio-100"]);
    assert.match(first.budget, /^[\d.]+ m?s used, with no limit$/);
    let length = events[first.index].args.queued;
    for (let step = 1; step <= 6; ++step) {
      await page.keyboard.press("Shift+ArrowRight");
      const { index, queued, thread } = await shown(page);
      length = events[index].args?.queued ?? length; // other events leave the queue as it was
      assert.deepEqual([queued, thread], [String(length), first.thread]);
    }
    assert.ok(events.length <= 200_000);
    assert.match(
      (await page.textContent("#drops")) ?? "",
      /were dropped.*ioRatio-100: [\d,]+ task/s,
    );
  }));

test("chapter 03 opens on the rebuild, to which the count climbs", () =>
  withPage(pageOf("ch03"), async (page) => {
    assert.equal((await shown(page)).name, "rebuild");
    const counts = [];
    while (counts.length < 3) {
      await page.keyboard.press("Shift+ArrowLeft");
      const { name, count } = await shown(page);
      counts.push(...(name === "emptyWakeup" ? [count] : []));
    }
    assert.deepEqual(counts, ["512 of 512", "511 of 512", "510 of 512"]);
  }));

test("a connection is followed from the boss to its worker, and a message along its pipeline", () =>
  withPage(pageOf("ch05"), async (page) => {
    const events = await eventsOf(page);
    const channel = events.find(({ args }) => args.handler === "gate")?.args.channel;
    await page.selectOption("#connections", String(channel));
    assert.equal(
      (await shown(page)).journey,
      `Channel ${channel}: accepted on boss-0 (2), registered on worker-0 (2), closed on worker-0 (2).`,
    );

    const seen = [await shown(page)];
    while (seen.at(-1)?.index !== seen.at(-2)?.index) {
      await page.keyboard.press("ArrowRight");
      seen.push(await shown(page));
    }
    const visited = new Set(seen.map(({ index }) => events[index]));
    assert.deepEqual(
      [...visited].filter(({ args }) => "channel" in args),
      events.filter(({ args }) => args.channel === channel),
    );
    assert.deepEqual(new Set(seen.slice(1).map(({ thread }) => thread)), new Set(["worker-0"]));

    const reads = seen.filter(({ name }) => name === "channelRead");
    assert.deepEqual(
      reads.map(({ at }) => at),
      ["text", "gate", "text", "repeat", "text", "repeat"],
    );
    assert.equal(reads[0].pipeline.join(" "), "head text gate repeat shout apologise tail");
    assert.equal(reads[2].pipeline.join(" "), "head text repeat shout apologise tail");
  }));

test("zooming and panning change the picture, and a click selects what is under it", () =>
  withPage(pageOf("ch01"), async (page) => {
    const view = () => page.textContent("#view");
    const [before, start] = [await picture(page), await view()];
    await page.click("#zoom-in");
    assert.notEqual(await picture(page), before);
    await page.keyboard.press("-");
    assert.equal(await view(), start);

    await page.click("#fit");
    await picture(page);
    const whole = await view();
    const box = await page.locator("canvas").boundingBox();
    assert.ok(box);
    // The silent client's wait: the first row of the last lane, late in the run.
    const lanes = await page.locator("#extent").evaluate(({ style }) => parseFloat(style.height));
    const [x, y] = [box.x + box.width * 0.9, box.y + lanes - 4 - 18 * 2.5];
    await page.mouse.click(x, y);
    assert.deepEqual([(await shown(page)).name, (await shown(page)).thread], ["select", "server"]);

    await page.mouse.wheel(0, -300);
    await page.waitForFunction(
      (text) => document.getElementById("view")?.textContent !== text,
      whole,
    );
    const zoomed = await view();
    await page.mouse.down();
    await page.mouse.move(x - 200, y);
    await page.mouse.up();
    assert.notEqual(await view(), zoomed);
  }));

test("a handler's name and a message's bytes stay text", () => {
  const file = join(folder, "markup.html");
  const markup = "</script><img src=x onerror=f()>";
  execFileSync(join(build, "tests", "traced-pipeline"), [file, markup], { timeout: 300_000 });
  return withPage(pathToFileURL(file).href, async (page) => {
    assert.equal((await shown(page)).at, markup);
    assert.ok((await page.textContent("#event-fields"))?.includes(`"${markup}"`));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a stored trace of format 1 opens whole in today's page", async () => {
  const stored = readFileSync(new URL("../stored/trace-1.json", import.meta.url), "utf8");
  await withPage(pageWith("stored", stored), async (page) => {
    const events = await eventsOf(page);
    assert.equal(events.length, stored.match(/"ph":"[Xi]"/g)?.length);
    const panel = await shown(page);
    assert.equal(panel.name, events[panel.index].name);
    assert.equal(panel.thread, events[panel.index].thread);
  });
});
