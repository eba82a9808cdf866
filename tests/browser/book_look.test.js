// The book can be read: in either colour scheme, and on a phone.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { faintText, withPage } from "./browser.js";
import { fitsTheScreen, pages, PHONE, root, site } from "./site.js";

/** @param {import("playwright-core").Page} page */
const schemeOf = (page) => page.getAttribute("body", "data-md-color-scheme");

test("the scheme follows the system's, until the reader picks one", () =>
  withPage(`${root}index.html`, async (page) => {
    assert.equal(await schemeOf(page), "default");
    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator("body[data-md-color-scheme=slate]").waitFor();

    await page.selectOption("#scheme", "light");
    await page.goto(`${root}docs/glossary.html`);
    assert.equal(await schemeOf(page), "default");
    await page.selectOption("#scheme", "auto");
    await page.reload();
    assert.equal(await schemeOf(page), "slate");
  }));

test("a timeline takes the scheme that the reader has picked", () =>
  withPage(`${root}chapters/03-spin-rebuild/index.html`, async (page) => {
    await page.selectOption("#scheme", "dark");
    await page.locator("iframe").scrollIntoViewIfNeeded();
    await page.frameLocator("iframe").locator("html.dark").waitFor();
    await page.selectOption("#scheme", "light");
    await page.frameLocator("iframe").locator("html:not(.dark)").waitFor();
  }));

for (const scheme of ["light", "dark"]) {
  test(`in the ${scheme} scheme, every kind of page has enough contrast`, () =>
    withPage(`${root}index.html`, async (page) => {
      await page.selectOption("#scheme", scheme);
      for (const name of [
        "chapters/02-task-queue/index.html",
        "chapters/05-pipeline/index.html",
        "chapters/12-capstone/1-decoder.html",
        "source/chapters/07-writing/src/pending_bytes.cpp.html?lines=1-30",
        "signatures/bootstrap.html",
        "search.html?q=doorbell",
      ]) {
        await page.goto(root + name);
        await page
          .locator("details")
          .evaluateAll((all) => all.forEach((one) => one.setAttribute("open", "")));
        assert.deepEqual(await faintText(page), [], name);
      }
    }));
}

test("the docs and the search fit a phone", (t) =>
  withPage("about:blank", async (page) => {
    await page.setViewportSize(PHONE);
    const docs = pages.filter((name) => !/^(source|signatures|chapters)\//.test(name));
    for (const name of [
      ...docs,
      "search.html?q=ChannelHandlerContext",
      "signatures/channel.html",
    ]) {
      await t.test(name, async () => {
        await page.goto(root + name);
        await fitsTheScreen(page);
      });
    }
  }));

test("no figure's words leave its paper, or cover each other", () =>
  withPage("about:blank", async (page) => {
    const figures = readdirSync(join(site, "chapters"), {
      recursive: true,
      encoding: "utf8",
    }).filter((name) => name.endsWith(".svg"));
    assert.ok(figures.length >= 26);
    const faults = [];
    for (const name of figures) {
      await page.setContent(await (await fetch(`${root}chapters/${name}`)).text());
      const found = await page.evaluate(() => {
        const paper = document.querySelector("svg")?.getBoundingClientRect() ?? new DOMRect();
        const words = [...document.querySelectorAll("text")].map((node) => ({
          text: node.textContent,
          box: node.getBoundingClientRect(),
        }));
        /** @type {(a: DOMRect, b: DOMRect) => boolean} */
        const meet = (a, b) =>
          a.left < b.right && b.left < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
        return words
          .filter(
            ({ box }, i) =>
              box.left < paper.left ||
              box.right > paper.right ||
              box.bottom > paper.bottom ||
              words.slice(0, i).some((other) => meet(box, other.box)),
          )
          .map(({ text }) => text);
      });
      faults.push(...found.map((text) => `${name}: ${text}`));
    }
    assert.deepEqual(faults, []);
  }));
