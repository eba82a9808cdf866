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

test("the search finds a lesson", () =>
  withPage(`${root}index.html`, async (page) => {
    await page.locator(".md-search__input").pressSequentially("ghost", { delay: 50 });
    await page.locator(".md-search-result__link[href*='03-spin-rebuild']").first().waitFor();
  }));
