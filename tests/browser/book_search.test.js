// The book's search, served and from disk.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { withPage } from "./browser.js";
import { root, site } from "./site.js";

/**
 * Searches from the header, and gives the results' addresses.
 * @param {import("playwright-core").Page} page
 * @param {string} query
 */
async function search(page, query) {
  await page.getByLabel("Search the book").fill(query);
  await page.keyboard.press("Enter");
  await page.waitForURL((url) => url.searchParams.get("q") === query);
  return page
    .locator("#results a")
    .evaluateAll((links) => links.map((a) => a.getAttribute("href") ?? ""));
}

test("a term's first result is in the chapter that teaches it, however it is spelt", () =>
  withPage(`${root}index.html`, async (page) => {
    for (const [query, chapter] of [
      ["ioRatio", "02"],
      ["io ratio", "02"],
      ["lost wakeup", "02"],
      ["ghost", "03"],
      ["rebuildSelector", "03"],
      ["water mark", "07"],
      ["watermark", "07"],
      ["backpressure", "07"],
      ["cumulation", "09"],
    ]) {
      const found = await search(page, query);
      assert.match(found[0], new RegExp(`^chapters/${chapter}`), query);
      assert.deepEqual(
        found.filter((url) => url.startsWith("source/")),
        [],
        query,
      );
    }
    assert.ok((await search(page, "kTcpNoDelay")).some((url) => url.startsWith("signatures/")));
    assert.notDeepEqual(await search(page, "eventfd sleep"), []);
  }));

test("the search works in a book that is opened from disk", () =>
  withPage(pathToFileURL(join(site, "chapters/01-epoll-loop/index.html")).href, async (page) => {
    await search(page, "doorbell");
    await page.locator("#results a").first().click();
    await page.waitForURL(/^file:.*chapters\/02/);
    assert.match(await page.locator("article").innerText(), /doorbell/);
  }));

test("a query stays text, and one with no result says so", () =>
  withPage(`${root}index.html`, async (page) => {
    assert.deepEqual(await search(page, "<img src=x onerror=f()> (["), []);
    assert.equal(await page.textContent("#found"), "Sections found: 0");
    assert.equal(await page.locator("article img").count(), 0);
  }));
