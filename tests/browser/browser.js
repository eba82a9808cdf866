// What the browser tests share: Chromium, and pages that must log no error.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** The build folder. */
export const build = resolve(
  fileURLToPath(new URL("../..", import.meta.url)),
  process.env.BUILD ?? "build",
);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

/**
 * Opens `url`, and fails if the page logs an error or asks for anything from elsewhere.
 * @param {string} url
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
export async function withPage(url, use) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.route(
    ({ protocol, hostname }) => protocol !== "file:" && hostname !== "127.0.0.1",
    (route) => {
      errors.push(`it asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  try {
    await page.goto(url);
    await use(page);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
  }
}

/** The text that has too little contrast for WCAG's level AA. @param {import("playwright-core").Page} page */
export async function faintText(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate(
    "axe.run({ runOnly: ['color-contrast'], iframes: false })",
  );
  return violations.flatMap(({ nodes }) =>
    nodes.map(({ html, any }) => `${html.slice(0, 80)}: ${any[0].message}`),
  );
}
