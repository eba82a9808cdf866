// The book, as `make book` left it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";

import { build, withPage } from "./browser.js";

const site = join(build, "book");
const types = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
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
const root = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

const pages = readdirSync(site, { recursive: true, encoding: "utf8" }).filter(
  (name) => name.endsWith(".html") && !name.endsWith("timeline.html") && name !== "404.html",
);

test("every link leads to a file, and to a heading that is there", () => {
  assert.ok(pages.length > 15);
  for (const name of pages) {
    for (const [, link] of readFileSync(join(site, name), "utf8").matchAll(
      /<[^>]* (?:href|src)="([^"]*)"/g,
    )) {
      const { origin, pathname, hash } = new URL(link, root + name);
      if (root.startsWith(origin)) {
        const target = join(site, pathname.endsWith("/") ? `${pathname}index.html` : pathname);
        assert.ok(existsSync(target), `${name} links to ${link}`);
        assert.ok(
          !hash || readFileSync(target, "utf8").includes(`id="${hash.slice(1)}"`),
          `${name} links to ${link}`,
        );
      }
    }
  }
});

test("each lesson has highlighted code, folded answers and a timeline, with no network", async () => {
  for (const name of pages.filter((path) => /^chapters\/[^/]*\/index.html$/.test(path))) {
    await withPage(root + name, async (page) => {
      assert.ok((await page.locator(".highlight .k").count()) > 0, name);
      const lesson = new URL(`../../${name.replace("index.html", "README.md")}`, import.meta.url);
      const blocks = readFileSync(lesson, "utf8").matchAll(/^```.*\n([^]*?)^```/gm);
      assert.deepEqual(
        await page.locator(".highlight code").allTextContents(),
        Array.from(blocks, ([, code]) => code),
      );
      assert.ok((await page.locator("details > summary").count()) >= 3, name);
      await page.locator("iframe").scrollIntoViewIfNeeded();
      await page
        .frameLocator("iframe")
        .getByText(/events on \d+ threads/)
        .waitFor();
    });
  }
});

test("the search finds a lesson", () =>
  withPage(`${root}index.html`, async (page) => {
    await page.locator(".md-search__input").pressSequentially("ghost", { delay: 50 });
    await page.locator(".md-search-result__link[href*='03-spin-rebuild']").first().waitFor();
  }));
