// What the panel and the captions say is true of the trace, or says that it was not recorded.

import assert from "node:assert/strict";
import { test } from "node:test";

import { faintText, withPage } from "./browser.js";
import { eventsOf, find, pageOf, pageWith, picture, shown } from "./timelines.js";

/**
 * A page for a made-up trace of one thread. Times are microseconds.
 * @param {string} name
 * @param {[string, number, number, object?][]} events Name, start, length and fields.
 * @param {{name: string, from: number}[]} drops
 */
function madeUp(name, events, drops = []) {
  const traceEvents = [
    { ph: "M", name: "thread_name", tid: 1, args: { name: "loop" } },
    ...events.map(([kind, ts, dur, args]) => ({
      ph: dur ? "X" : "i",
      name: kind,
      tid: 1,
      ts,
      dur,
      args,
    })),
  ];
  const dropped = drops.map((drop) => ({ ...drop, tid: 1, count: 1, to: drop.from }));
  const otherData = { format: 1, program: name, limit: 100, length: 10_000, dropped };
  return pageWith(name, JSON.stringify({ traceEvents, otherData }));
}

for (const [flag, value, count] of [
  ["--threshold", "50000", "50,000"],
  ["--trace-limit", "2000", "512"],
]) {
  test(`with ${flag} ${value}, the rebuild is at ${count} though the ramp was cut short`, () =>
    withPage(pageOf("ch03", flag, value), async (page) => {
      if ((await eventsOf(page)).some(({ name }) => name === "rebuild")) {
        assert.equal((await shown(page)).count, `${count} of ${count}`);
        assert.match(
          (await page.textContent("#caption")) ?? "",
          RegExp(`as far as it was recorded. At ${count} `),
        );
      } else {
        // A busy machine may not get that far before the demo ends.
        assert.match((await page.textContent("#caption")) ?? "", /never reaches the threshold/);
      }
    }));
}

test("with the rebuild turned off, no caption speaks of one", () =>
  withPage(pageOf("ch03", "--threshold", "0"), async (page) => {
    assert.match((await page.textContent("#caption")) ?? "", /The rebuild is turned off/);
    assert.doesNotMatch((await page.textContent("#sights")) ?? "", /The rebuild|new epoll set/);
  }));

test("whatever would be worked out from dropped events is not recorded", () => {
  const kinds = ["task", "tasks", "emptyWakeup", "handlerRemoved"];
  const page = madeUp(
    "drops",
    [
      ["select", 0, 10],
      ["emptyWakeup", 11, 0, { count: 1, threshold: 512 }],
      ["task", 20, 10, { queue: 1, queued: 7 }],
      ["handlerAdded", 21, 1, { channel: 1, handler: "gone", after: "head" }],
      ["doBeginRead", 100, 0, { channel: 1 }],
    ],
    kinds.map((name) => ({ name, from: 50 })),
  );
  return withPage(page, async (opened) => {
    const { queued, budget, count, pass, pipeline } = await find(opened, "doBeginRead");
    assert.deepEqual([queued, budget, count, pass], Array(4).fill("not recorded"));
    assert.deepEqual(pipeline, []);
  });
});

test("a pass shows its shares of I/O and tasks, and lengths of time have units", () =>
  withPage(
    madeUp("pass", [
      ["select", 0, 100, { timeoutNs: -1 }],
      ["io", 100, 1000],
      ["tasks", 1100, 3000, { queued: 2, budgetNs: 15e6 }],
      ["task", 1101, 999, { queue: 1, number: 41 }],
      ["select", 4200, 10, { timeoutNs: 0 }],
    ]),
    async (page) => {
      const tasks = await find(page, "tasks");
      assert.deepEqual(
        [tasks.budget, tasks.pass],
        ["3 ms used of 15 ms", "I/O 1 ms (25%), tasks 3 ms (75%)"],
      );
      assert.match(await page.innerText("#event-fields"), /budget\s+15 ms/);
      assert.equal((await find(page, "41")).budget, "1 ms used of 15 ms");
      assert.equal((await find(page, "select")).pass, "no I/O and no tasks");
    },
  ));

test("the panel tells of the picked event's channel, also when a descriptor is used again", () =>
  withPage(
    madeUp("reuse", [
      ["accepted", 0, 0, { channel: 1, fd: 5, from: "a" }],
      ["accepted", 10, 0, { channel: 2, fd: 6, from: "b" }],
      ["ready", 4000, 1000, { fd: 6 }],
      ["doClose", 6000, 5, { channel: 1 }],
      ["ready", 7000, 5, { fd: 5, ops: "doorbell" }],
    ]),
    async (page) => {
      assert.equal((await find(page, "doorbell")).journey, "");
      await page.selectOption("#connections", "1");
      assert.match((await shown(page)).journey, /^Channel 1:/);
      await page.click("#fit");
      await picture(page);
      const { width = 0 } = (await page.locator("canvas").boundingBox()) ?? {};
      await page.click("canvas", { position: { x: width * 0.45, y: 50 } });
      assert.match((await shown(page)).journey, /^Channel 2:/);
    },
  ));

test("following an outgoing connection visits all of it, and its key's events", () =>
  withPage(pageOf("ch08"), async (page) => {
    const events = await eventsOf(page);
    const { channel } = events.find(({ name }) => name === "doConnect")?.args ?? {};
    await page.selectOption("#connections", String(channel));
    const seen = [(await shown(page)).index];
    while (seen.at(-1) !== seen.at(-2)) {
      await page.keyboard.press("ArrowRight");
      seen.push((await shown(page)).index);
    }
    const visited = [...new Set(seen)].map((index) => events[index]);
    assert.deepEqual(
      visited.filter(({ args }) => "channel" in args),
      events.filter(({ args }) => args.channel === channel),
    );
    assert.equal(visited[0].name, "register0");
    assert.ok(
      visited.some(({ name, args }) => name === "interest" && /connect/i.test(`${args.ops}`)),
    );
  }));

test("the page has enough contrast, light and dark", () =>
  withPage(pageOf("ch05"), async (page) => {
    assert.deepEqual(await faintText(page), []);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator("html.dark").waitFor();
    assert.deepEqual(await faintText(page), []);
  }));
