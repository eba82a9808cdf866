// The timeline of real runs, checked against the trace that is in the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { build, withPage } from "./browser.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{ph: string, name: string, tid: number, ts: number, args?: Record<string, string | number>}} Entry
 */

const folder = mkdtempSync(join(tmpdir(), "eddy-"));
after(() => rmSync(folder, { recursive: true }));

const demos = readdirSync(join(build, "bin")).filter((name) => name.startsWith("ch"));

/** @type {Map<string, string>} */
const pages = new Map();

/** Plays a demo once, and gives its page. @param {string} prefix */
function pageOf(prefix) {
  const demo = demos.find((name) => name.startsWith(prefix)) ?? prefix;
  const file = join(folder, `${demo}.html`);
  if (!pages.has(demo)) {
    execFileSync(join(build, "bin", demo), ["--trace", file], {
      timeout: 300_000,
      stdio: "ignore",
    });
    pages.set(demo, pathToFileURL(file).href);
  }
  return pages.get(demo) ?? "";
}

/** The page's events in order of time, each with its thread's name. @param {Page} page */
async function eventsOf(page) {
  /** @type {Entry[]} */
  const entries = JSON.parse((await page.textContent("#trace")) ?? "").traceEvents;
  const names = new Map(
    entries.filter(({ name }) => name === "thread_name").map(({ tid, args }) => [tid, args?.name]),
  );
  return entries
    .filter(({ ph }) => ph === "X" || ph === "i")
    .sort((a, b) => a.ts - b.ts)
    .map((entry) => ({ ...entry, args: entry.args ?? {}, thread: names.get(entry.tid) }));
}

/** What the panel shows. @param {Page} page */
async function shown(page) {
  const panel = await page.evaluate(() => {
    const texts = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)].map((node) => node.textContent);
    const [name, place, meaning] = texts("#event-name, #event-place, #event-meaning");
    const [queued, budget, count] = texts("#state dd");
    return {
      name,
      place,
      meaning,
      queued,
      budget,
      count,
      pipeline: texts("#pipeline li"),
      at: texts("#pipeline [aria-current]")[0],
    };
  });
  const [, number, thread] = /^Event ([\d,]+), on (.*), at /.exec(panel.place) ?? [];
  return { ...panel, index: Number(number.replaceAll(",", "")) - 1, thread };
}

/** The canvas, once it has been drawn. @param {Page} page */
function picture(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.querySelector("canvas")?.toDataURL();
  });
}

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
    }));
}

test("chapter 02 opens on the pass with no budget, and says what was dropped", () =>
  withPage(pageOf("ch02"), async (page) => {
    const events = await eventsOf(page);
    const first = await shown(page);
    assert.deepEqual(
      [first.name, first.thread, first.budget],
      ["tasks", "ioRatio-100", "no limit"],
    );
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
      await page.textContent("#journey"),
      `Channel ${channel}: accepted on boss-0, registered on worker-0, closed on worker-0.`,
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
    const [x, y] = [box.x + box.width * 0.9, box.y + box.height - 4 - 18 * 2.5];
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
  const file = join(folder, "stored.html");
  const today = readFileSync(new URL(pageOf("ch05")), "utf8");
  writeFileSync(
    file,
    today.replace(/(id="trace"[^>]*>).*?(<\/script>)/s, (_, open, close) => open + stored + close),
  );
  await withPage(pathToFileURL(file).href, async (page) => {
    const events = await eventsOf(page);
    assert.equal(events.length, stored.match(/"ph":"[Xi]"/g)?.length);
    const panel = await shown(page);
    assert.equal(panel.name, events[panel.index].name);
    assert.equal(panel.thread, events[panel.index].thread);
  });
});
