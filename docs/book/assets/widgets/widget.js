// What the widgets are made of.
"use strict";
/* exported make, slider, figure, count, startWidget */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(string | Node)[]} content
 */
function make(tag, attributes, ...content) {
  const made = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...content);
  return made;
}

/** @param {number} number */
function count(number) {
  return number.toLocaleString("en-US");
}

/**
 * @param {string} label
 * @param {{min: number, max: number, step: number, value: number}} range
 * @param {string} unit
 */
function slider(label, range, unit = "") {
  const input = Object.assign(
    document.createElement("input"),
    { type: "range", ariaLabel: label },
    range,
  );
  const shown = make("output", {});
  input.oninput = () => (shown.textContent = `${count(input.valueAsNumber)} ${unit}`);
  input.dispatchEvent(new Event("input"));
  return { row: make("label", { class: "slider" }, label, input, shown), input };
}

/**
 * A result, with a name by which a test can find it.
 * @param {string} name
 * @param {string} text
 */
function figure(name, text) {
  return make("strong", { "data-result": name }, text);
}

/**
 * Fills a widget's box, and draws its result afresh whenever a control changes.
 * @param {string} id
 * @param {string} invitation
 * @param {Node[]} controls
 * @param {() => Node[]} result
 */
function startWidget(id, invitation, controls, result) {
  const box = /** @type {HTMLElement} */ (document.getElementById(id));
  const output = make("div", { "aria-live": "polite" });
  box.append(make("p", {}, make("strong", {}, "Try it. "), invitation), ...controls, output);
  box.oninput = () => output.replaceChildren(...result());
  box.dispatchEvent(new Event("input"));
}
