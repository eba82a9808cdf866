// Chapter 13's server, as `make serve CH=13` starts it, in a browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";

import { build, faintText, withPage } from "./browser.js";

const server = spawn(join(build, "bin/ch13-http"), ["serve", "--port", "0"]);
after(() => server.kill());
const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(120_000) });
const root = `http://${String(line).trim().split(" ").at(-1)}/`;

test("the book loads, with its styles, figures and timeline, and again from the cache", () =>
  withPage(root, async (page) => {
    await page.locator("article").getByRole("link", { name: "13 HTTP" }).click();
    await page.locator("iframe").scrollIntoViewIfNeeded();
    await page
      .frameLocator("iframe")
      .getByText(/events on \d+ threads/)
      .waitFor();
    await page.waitForFunction(() => [...document.images].every((each) => each.naturalWidth > 0));
    const again = await page.evaluate(async () => {
      const since = (await fetch(location.href)).headers.get("last-modified") ?? "";
      return (await fetch(location.href, { headers: { "If-Modified-Since": since } })).status;
    });
    assert.equal(again, 304);
  }));

test("two tabs chat, and what is said stays text", () =>
  withPage(`${root}chat`, (first) =>
    withPage(`${root}chat`, async (second) => {
      const said = ["<img src=x> olá 🌀", "  and   back"];
      for (const page of [first, second]) await page.getByText("Connected.").waitFor();
      for (const [index, [speaker, listener]] of [
        [first, second],
        [second, first],
      ].entries()) {
        await speaker.getByRole("textbox").fill(said[index]);
        await speaker.keyboard.press("Enter");
        assert.equal(await listener.locator(".theirs").textContent(), said[index]);
      }
      assert.deepEqual(await first.locator("#log p").allTextContents(), said);
      assert.deepEqual(await faintText(first), []);
    }),
  ));
