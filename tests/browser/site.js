// The book, as `make book` left it, on a server of the tests' own.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { build } from "./browser.js";

export const site = join(build, "book");

const types = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
]);

const server = createServer((request, response) => {
  const file = join(site, new URL(request.url ?? "", "http://127.0.0.1").pathname);
  response.writeHead(existsSync(file) ? 200 : 404, {
    "content-type": types.get(extname(file)) ?? "application/octet-stream",
  });
  response.end(existsSync(file) ? readFileSync(file) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
after(() => server.close());

export const root = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

export const pages = readdirSync(site, { recursive: true, encoding: "utf8" }).filter(
  (name) => name.endsWith(".html") && !name.endsWith("timeline.html") && name !== "404.html",
);

export const lessons = pages.filter((name) => name.startsWith("chapters/"));

/** The text of a file of the course. @param {string} path */
export function courseFile(path) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

export const PHONE = { width: 390, height: 800 };

/** @param {import("playwright-core").Page} page */
export async function fitsTheScreen(page) {
  const rights = await page
    .locator("header input, header select, article > *, .widget *, #results *")
    .evaluateAll((all) => all.map((node) => node.getBoundingClientRect().right));
  assert.ok(Math.max(...rights) <= PHONE.width + 0.5);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
}
