// Timelines of real runs, and what a test can read from one.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { build } from "./browser.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{ph: string, name: string, tid: number, ts: number, dur?: number, args?: Record<string, string | number>}} Entry
 */

export const folder = mkdtempSync(join(tmpdir(), "eddy-"));
after(() => rmSync(folder, { recursive: true }));

export const demos = readdirSync(join(build, "bin")).filter((name) => /^ch(?!00)/.test(name)); // chapter 00 has no loop

/** @type {Map<string, string>} */
const pages = new Map();

/**
 * Plays a demo once with these flags, and gives its page.
 * @param {string} prefix
 * @param {string[]} flags
 */
export function pageOf(prefix, ...flags) {
  const demo = demos.find((name) => name.startsWith(prefix)) ?? prefix;
  const run = [demo, ...flags].join("");
  const file = join(folder, `${run}.html`);
  if (!pages.has(run)) {
    execFileSync(join(build, "bin", demo), ["--trace", file, ...flags], {
      timeout: 300_000,
      stdio: "ignore",
    });
    pages.set(run, pathToFileURL(file).href);
  }
  return pages.get(run) ?? "";
}

/**
 * Today's page, with another trace in it.
 * @param {string} name
 * @param {string} trace
 */
export function pageWith(name, trace) {
  const file = join(folder, `${name}.html`);
  const today = readFileSync(new URL(pageOf("ch05")), "utf8");
  writeFileSync(
    file,
    today.replace(/(id="trace"[^>]*>).*?(<\/script>)/s, (_, open, close) => open + trace + close),
  );
  return pathToFileURL(file).href;
}

/**
 * Goes to the next event that has `text`, by the page's search.
 * @param {Page} page
 * @param {string} text
 */
export async function find(page, text) {
  await page.fill("#search", text);
  await page.press("#search", "Enter");
  await page.locator("#search").blur();
  return shown(page);
}

/** The page's events in order of time, each with its thread's name. @param {Page} page */
export async function eventsOf(page) {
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
export async function shown(page) {
  const panel = await page.evaluate(() => {
    const texts = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)].map((node) => node.textContent);
    const [name, place, meaning] = texts("#event-name, #event-place, #event-meaning");
    const [queued, budget, count, pass] = texts("#state dd");
    return {
      name,
      place,
      meaning,
      queued,
      budget,
      count,
      pass,
      journey: texts("#journey")[0],
      pipeline: texts("#pipeline li"),
      at: texts("#pipeline [aria-current]")[0],
    };
  });
  const [, number, thread] = /^Event ([\d,]+), on (.*?)(?: \(\d+\))?, at /.exec(panel.place) ?? [];
  return { ...panel, index: Number(number.replaceAll(",", "")) - 1, thread };
}

/** The canvas, once it has been drawn. @param {Page} page */
export function picture(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.querySelector("canvas")?.toDataURL();
  });
}
