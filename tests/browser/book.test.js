// The book's pages, and the ways between them.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { withPage } from "./browser.js";
import { courseFile, fitsTheScreen, lessons, pages, PHONE, root, site } from "./site.js";

/** @type {Map<string, string>} */
const texts = new Map();

/** @param {string} file */
function textOf(file) {
  return texts.get(file) ?? texts.set(file, readFileSync(file, "utf8")).get(file) ?? "";
}

/** The lines that a listing has to match. @param {string} code */
function bare(code) {
  return code
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && line !== "// ..." && !line.startsWith("// lab:"));
}

test("every link leads to a file, and to a heading that is there", () => {
  assert.ok(pages.length > 15);
  for (const name of pages) {
    for (const [, link] of textOf(join(site, name)).matchAll(/<[^>]* (?:href|src)="([^"]*)"/g)) {
      const { origin, pathname, hash } = new URL(link, root + name);
      if (root.startsWith(origin)) {
        const target = join(site, pathname.endsWith("/") ? `${pathname}index.html` : pathname);
        assert.ok(existsSync(target), `${name} links to ${link}`);
        assert.ok(
          !hash || textOf(target).includes(`id="${hash.slice(1)}"`),
          `${name} links to ${link}`,
        );
      }
    }
  }
});

/**
 * @typedef {(page: import("playwright-core").Page, source: string) => Promise<void>} Check
 * What must hold of a lesson's page, given its Markdown.
 */

/** @type {Check} */
async function hasWhatWasWritten(page, source) {
  assert.deepEqual(
    await page.locator(".highlight code").allTextContents(),
    Array.from(source.matchAll(/^```.*\n(?:\/\/ \S+\/\S+\n)?([^]*?)^```/gm), ([, code]) => code),
  );
  const folded = await page.locator("details:not([open]) > summary").count();
  assert.equal(folded, source.match(/^<details/gm)?.length ?? 0);
  const drawn = await page.evaluate(
    () => [...document.images].filter(({ naturalWidth }) => naturalWidth > 0).length,
  );
  assert.equal(drawn, source.match(/^!\[/gm)?.length ?? 0);
  assert.doesNotMatch(await page.locator("article").innerText(), /\]\([.\w]+\/|^\|.*\|$/m);
}

/** @type {Check} */
async function listingsLinkToTheirLines(page, source) {
  const listings = await page.evaluate(() =>
    [...document.querySelectorAll(".listing")].map((caption) => ({
      file: caption.textContent,
      search: caption.querySelector("a")?.search ?? "",
      code: caption.nextElementSibling?.textContent ?? "",
    })),
  );
  assert.equal(listings.length, source.match(/^```cpp/gm)?.length ?? 0);
  for (const { file, search, code } of listings) {
    const lines = courseFile(file).split("\n");
    const quoted = [...search.matchAll(/(\d+)-(\d+)/g)].flatMap(([, first, last]) =>
      lines.slice(Number(first) - 1, Number(last)),
    );
    assert.deepEqual(bare(quoted.join("\n")), bare(code), file);
  }
}

test("each page of a lesson is whole, links its listings to their lines, and fits a phone", (t) =>
  withPage("about:blank", async (page) => {
    assert.ok(lessons.length > 60);
    await page.setViewportSize(PHONE);
    for (const name of lessons) {
      await t.test(name, async () => {
        await page.goto(root + name);
        const source = courseFile(name.replace("index.html", "README.md").replace(".html", ".md"));
        for (const check of [hasWhatWasWritten, listingsLinkToTheirLines, fitsTheScreen]) {
          await check(page, source);
        }
      });
    }
  }));

test("a listing's link opens its whole file, coloured, with those lines marked and in view", () =>
  withPage(`${root}index.html`, async (page) => {
    for (const suffix of [".cpp", ".hpp"]) {
      await page.goto(`${root}chapters/07-writing/1-queue.html`);
      const caption = page
        .locator(".listing", { hasText: `channel_outbound_buffer${suffix}` })
        .last();
      const [file, code] = [await caption.innerText(), await caption.locator("+ div").innerText()];
      await caption.getByRole("link").click();
      await page.locator(".quoted").first().waitFor();
      assert.equal(await page.textContent(".whole-file code"), courseFile(file));
      assert.deepEqual(
        bare((await page.locator(".quoted").allTextContents()).join("")),
        bare(code),
      );
      assert.ok((await page.locator(".whole-file .k").count()) > 0);
      const top = (await page.locator(".quoted").first().boundingBox())?.y ?? NaN;
      assert.ok(top > 50 && top < 850, `${top}`);
    }
  }));

test("each timeline's frame takes the height of what is in it", async () => {
  const withTimelines = lessons.filter((name) => textOf(join(site, name)).includes("<iframe"));
  assert.equal(withTimelines.length, 16);
  for (const [number, name] of withTimelines.entries()) {
    await withPage(root + name, async (page) => {
      await page.setViewportSize({ width: number % 2 ? 390 : 1280, height: 900 });
      await page.locator("iframe").scrollIntoViewIfNeeded();
      await page
        .frameLocator("iframe")
        .getByText(/events on \d+ threads/)
        .waitFor();
      await page
        .frames()[1]
        .waitForFunction(() => Math.abs(document.body.offsetHeight - innerHeight) <= 1);
    });
  }
});

test("every public header has a page of signatures", () => {
  const course = new URL("../../", import.meta.url);
  const layers = readdirSync(new URL("chapters", course)).map((name) => `chapters/${name}`);
  const headers = ["common", ...layers]
    .map((layer) => new URL(`${layer}/include/eddy`, course))
    .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []))
    .filter((name) => name.endsWith(".hpp"));
  assert.ok(headers.length > 40);
  for (const name of headers) {
    assert.ok(pages.includes(`signatures/${name.replace(".hpp", ".html")}`), name);
  }
});

test("the navigation leads to signatures, with what is inherited and nothing internal", () =>
  withPage(`${root}index.html`, async (page) => {
    await page.locator(".md-nav--primary label.md-nav__link", { hasText: "Signatures" }).click();
    await page.locator(".md-nav--primary a[href='signatures/index.html']").click();
    await page.locator("article").getByRole("link", { name: "Channel", exact: true }).click();
    await page.waitForURL(/signatures\/channel.html/);
    const channel = await page.locator("article").innerText();
    assert.match(channel, /bool isWritable\(\) const noexcept;/);
    assert.match(channel, /Succeeds when the channel closes/);
    assert.match(channel, /void writeAndFlush\(Message&& message\);/);
    assert.doesNotMatch(channel, /detail::|unsafe\(|transport_|onUnhandledMessage/);

    // Its base is internal, and that one's base is not.
    await page.goto(`${root}signatures/nio_event_loop.html`);
    const loop = await page.locator("article").innerText();
    assert.match(loop, /passCount\(\)[^]*void execute\(Task task\);/);
    assert.doesNotMatch(loop, /SingleThreadEventLoop/);

    await page.goto(`${root}signatures/byte_to_message_decoder.html`);
    assert.match(await page.locator("article").innerText(), /virtual void decode\(/);
  }));
