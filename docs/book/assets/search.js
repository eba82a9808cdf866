// The search page. Readers look for ideas and for names from the code, and spell both in many ways,
// so "water mark", "watermark" and "WaterMark" are one query. Lessons come before reference pages.
"use strict";

/** @typedef {{url: string, page: string, heading: string, prose: string, code: string}} Section */

const MOST_RESULTS = 40;
const LONGEST_QUERY = 100;

/** Matches the letters and digits of `text`, however they are spaced. @param {string} text */
function patternFor(text) {
  const letters = text.match(/[\p{L}\p{N}]/gu) ?? [];
  return new RegExp(letters.join("[\\s_:.,'’-]{0,2}"), "giu");
}

/**
 * The matches that start a word, or a part of a name such as `setIoRatio`.
 * @param {RegExp} pattern
 * @param {string} text
 */
function matchesIn(pattern, text) {
  return [...text.matchAll(pattern)].filter(
    ({ index }) =>
      !/^(\p{Ll}\p{Ll}|\p{Lu}\p{L})/u.test(text.slice(Math.max(index - 1, 0))) || index === 0,
  );
}

/**
 * @param {RegExp} pattern
 * @param {Section} section
 */
function scoreOf(pattern, { url, heading, prose, code }) {
  /** @type {(text: string, most: number) => number} */
  const count = (text, most) => Math.min(matchesIn(pattern, text).length, most);
  const weight = url.startsWith("chapters/") ? 4 : url.startsWith("signatures/") ? 1 : 2;
  return weight * (8 * count(heading, 1) + 2 * count(prose, 5) + count(code, 2));
}

/**
 * The sections that have the whole query, and after them those that have each of its words.
 * @param {Section[]} sections
 * @param {string[]} words
 */
function search(sections, words) {
  const patterns = words.map(patternFor);
  const whole = patternFor(words.join(""));
  return sections
    .map((section) => {
      const asPhrase = scoreOf(whole, section);
      const asWords = Math.min(...patterns.map((pattern) => scoreOf(pattern, section)));
      return { section, asPhrase, asWords, pattern: asPhrase > 0 ? whole : patterns[0] };
    })
    .filter(({ asPhrase, asWords }) => asPhrase + asWords > 0)
    .sort((a, b) => b.asPhrase - a.asPhrase || b.asWords - a.asWords);
}

/** @param {{section: Section, pattern: RegExp}} result */
function showResult({ section: { url, page, heading, prose, code }, pattern }) {
  const link = Object.assign(document.createElement("a"), { href: url });
  link.append([page, heading].filter(Boolean).join(" › "));

  const text = [prose, code].find((part) => matchesIn(pattern, part).length > 0) ?? prose;
  const { index = 0, 0: found = "" } = matchesIn(pattern, text)[0] ?? {};
  const [from, end] = [text.lastIndexOf(" ", index - 70) + 1, index + found.length];
  const excerpt = document.createElement("p");
  const mark = Object.assign(document.createElement("mark"), { textContent: found });
  excerpt.append(
    from > 0 ? "…" : "",
    text.slice(from, index),
    mark,
    text.slice(end, end + 120).replace(/ \S*$/, ""),
    "…",
  );

  const item = document.createElement("li");
  item.append(link, excerpt);
  return item;
}

{
  const box = /** @type {HTMLInputElement} */ (document.getElementById("query"));
  const sections = /** @type {Section[]} */ (Reflect.get(window, "bookSections"));
  const show = () => {
    const words = box.value.slice(0, LONGEST_QUERY).match(/[\p{L}\p{N}]+/gu);
    const results = words ? search(sections, words) : [];
    const shown =
      results.length > MOST_RESULTS ? `, of which these are the first ${MOST_RESULTS}` : "";
    document
      .getElementById("found")
      ?.replaceChildren(words ? `Sections found: ${results.length}${shown}` : "");
    document
      .getElementById("results")
      ?.replaceChildren(...results.slice(0, MOST_RESULTS).map(showResult));
  };
  box.oninput = () => {
    show();
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`); // for the way back
  };
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.focus();
  show();
}
