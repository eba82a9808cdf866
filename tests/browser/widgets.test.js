// Each widget shows what the real library does, which widget_oracle.cpp finds out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { build, withPage } from "./browser.js";
import { root } from "./site.js";

/**
 * @param {string} widget
 * @param {unknown[]} settings
 */
function askLibrary(widget, settings) {
  const answers = execFileSync(
    join(build, "tests", "widget-oracle"),
    [widget, ...settings.map((setting) => JSON.stringify(setting))],
    { timeout: 300_000, encoding: "utf8", stdio: "pipe" },
  );
  return answers
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
const results = (page, name) => page.locator(`[data-result=${name}]`).allTextContents();

/** @param {number} number */
const count = (number) => number.toLocaleString("en-US");

test("the ioRatio widget gives the real budget, and runs as many tasks as a real pass", () =>
  withPage(`${root}chapters/02-task-queue/index.html`, async (page) => {
    const settings = [1, 30, 50, 99, 100].flatMap((ratio) =>
      [0, 1600, 5000].flatMap((io) => [1, 25, 100].map((task) => ({ ratio, io, task }))),
    );
    for (const [i, real] of askLibrary("io-ratio", settings).entries()) {
      await page.getByLabel("ioRatio", { exact: true }).fill(`${settings[i].ratio}`);
      await page.getByLabel("The I/O takes", { exact: true }).fill(`${settings[i].io}`);
      await page.getByLabel("Each task takes", { exact: true }).fill(`${settings[i].task}`);
      assert.deepEqual(
        [...(await results(page, "budget")), ...(await results(page, "tasks"))],
        [real.budget === null ? "unlimited" : `${count(real.budget)} µs`, count(real.tasks)],
        JSON.stringify(settings[i]),
      );
    }
  }));

test("the adaptive size widget gives the buffers that a real connection reads into", () =>
  withPage(`${root}chapters/06-reading/index.html`, async (page) => {
    const sizes = [20, 500, 1020, 2060, 20_000, 50_000];
    const settings = sizes.flatMap((early) =>
      sizes.map((late) => [...Array(3).fill(early), ...Array(9).fill(late)]),
    );
    /** @type {{room: number}[][][]} */
    const real = askLibrary("adaptive-size", settings);
    for (const [i, messages] of settings.entries()) {
      await page.getByLabel("The first 3 messages", { exact: true }).fill(`${messages[0]}`);
      await page.getByLabel("The next 9", { exact: true }).fill(`${messages[3]}`);
      assert.deepEqual(
        await results(page, "buffers"),
        real[i].map((reads) => reads.map(({ room }) => count(room)).join(" + ")),
        `${messages}`,
      );
    }
  }));

/** @type {(names: string[]) => string[][]} */
const ordersOf = (names) =>
  names.length === 0
    ? [[]]
    : names.flatMap((first) =>
        ordersOf(names.filter((name) => name !== first)).map((rest) => [first, ...rest]),
      );

test("in every order, the pipeline widget's message goes where a real one does", () =>
  withPage(`${root}chapters/05-pipeline/index.html`, async (page) => {
    const settings = ordersOf(["decode", "encode", "shout", "reply"]).flatMap((order) =>
      [false, true].map((fromTail) => ({ order, fromTail })),
    );
    /** @type {{event: string, handler: string, message: string}[][]} */
    const real = askLibrary("pipeline", settings);
    for (const [i, { order, fromTail }] of settings.entries()) {
      for (const [place, name] of order.entries()) {
        while ((await page.locator(".handlers code").allTextContents()).indexOf(name) > place) {
          await page.getByLabel(`Move ${name} towards the head`).click();
        }
      }
      await page.locator("#pipeline [type=checkbox]").setChecked(fromTail);

      const hops = real[i].filter(({ event, message }) => event !== "send" && message !== "child");
      assert.deepEqual(
        await results(page, "visit"),
        hops.map(
          ({ event, handler, message }) =>
            `${handler} ${event === "write" ? "writes" : "reads"} ${message.replace(/^"/, 'bytes "')}`,
        ),
        JSON.stringify(settings[i]),
      );
      const [outcome] = await results(page, "outcome");
      const wasSent = real[i].some(({ event }) => event === "send");
      assert.equal(outcome === `The peer gets ${hops.at(-1)?.message}.`, wasSent);
    }
  }));
