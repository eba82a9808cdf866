// The words beside the timeline. Whatever comes from the trace is set as text, never as markup.
"use strict";
/* exported byId, element, showStep, showSummary */

const NOT_RECORDED = "not recorded";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} content
 */
function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** @typedef {[string, ...(string | Node)[]]} Term */

/**
 * @param {string} id
 * @param {Term[]} terms
 */
function showTerms(id, terms) {
  byId(id).replaceChildren(
    ...terms.flatMap(([term, ...value]) => [element("dt", term), element("dd", ...value)]),
  );
}

/**
 * @param {number} value
 * @param {number} max
 */
function meter(value, max) {
  return Object.assign(document.createElement("meter"), { max, value });
}

/**
 * The nearest of `step` and the spans round it for which `test` holds.
 * @param {Step | null} step
 * @param {(step: Step) => boolean} test
 * @returns {Step | null}
 */
function enclosing(step, test) {
  return step === null || test(step) ? step : enclosing(step.parent, test);
}

/**
 * @param {Step} step
 * @returns {Term}
 */
function budgetAt(step) {
  const batch = enclosing(step, ({ name }) => name === "tasks");
  const budget = batch?.fields.budgetNs;
  if (!batch || budget === undefined) {
    const isUnknown = hasDropped(step.lane, ["tasks"], step.start);
    return ["Task budget", isUnknown ? NOT_RECORDED : "not running tasks"];
  }
  const used = step.end - batch.start;
  if (budget <= 0) {
    const limit = budget < 0 ? "with no limit" : "of zero, which allows 64 tasks";
    return ["Task budget", `${formatTime(used)} used, ${limit}`];
  }
  return ["Task budget", `${formatTime(used)} used of ${formatTime(budget)}`, meter(used, budget)];
}

/**
 * @param {Step} step
 * @returns {Term}
 */
function spinAt({ emptyWakeups: count, lane }) {
  const threshold = lane.counts[0]?.fields.threshold ?? 0;
  if (count === null || threshold < LEAST_THRESHOLD) {
    return ["Empty wake-ups", count === null ? NOT_RECORDED : formatCount(count)];
  }
  const words = `${formatCount(count)} of ${formatCount(threshold)}`;
  return ["Empty wake-ups", words, meter(count, threshold)];
}

/**
 * @param {Step} step
 * @returns {Term}
 */
function passAt(step) {
  const pass = passOf(step);
  if (!pass) {
    return ["This pass", pass === null ? NOT_RECORDED : "none on this thread"];
  }
  const total = pass.io + pass.tasks;
  if (total === 0) {
    return ["This pass", "no I/O and no tasks"];
  }
  const percent = Math.round((100 * pass.io) / total);
  const bar = Object.assign(element("span"), { className: "shares" });
  bar.style.setProperty("--io-share", `${(100 * pass.io) / total}%`);
  const io = `I/O ${formatTime(pass.io)} (${percent}%)`;
  return ["This pass", `${io}, tasks ${formatTime(pass.tasks)} (${100 - percent}%)`, bar];
}

/**
 * @param {Step} step
 * @returns {Term}
 */
function queueAt({ queued }) {
  if (queued === null) {
    return ["Tasks queued", NOT_RECORDED];
  }
  return ["Tasks queued", queued < 0 ? "none on this thread" : formatCount(queued)];
}

/**
 * A field whose name ends in "Ns" is a length of time, or -1 for none.
 * @param {[string, string | number]} field
 * @returns {Term}
 */
function termFor([key, value]) {
  if (key.endsWith("Ns") && typeof value === "number") {
    return [key.slice(0, -2), value < 0 ? "no limit" : formatTime(value)];
  }
  return [key, String(value)];
}

/** @param {Step} step */
function showPipeline(step) {
  const call = enclosing(
    step,
    ({ fields, channel }) => fields.handler !== undefined && channel === step.channel,
  );
  const nodes = (step.pipeline ?? []).map((name) => {
    const node = element("li", name);
    if (name === call?.fields.handler) {
      node.setAttribute("aria-current", "step");
    }
    return node;
  });
  byId("pipeline").replaceChildren(...nodes);
}

/**
 * @param {Step} step
 * @param {Model} model
 */
function showStep(step, model) {
  const length = step.isSpan ? `, for ${formatTime(step.end - step.start)}` : "";
  byId("event-name").textContent = step.name;
  byId("event-place").textContent =
    `Event ${formatCount(step.index + 1)}, on ${step.lane.name}, at ${(step.start / 1e6).toFixed(3)} ms${length}`;
  byId("event-meaning").textContent = step.kind.meaning;
  byId("event-chapter").textContent = chapterOf(step.kind);
  showTerms("event-fields", Object.entries(step.fields).map(termFor));
  showTerms("state", [queueAt(step), budgetAt(step), spinAt(step), passAt(step)]);
  showPipeline(step);
  showJourney(model.connections.get(step.channel));
}

/** @param {Connection | undefined} connection */
function showJourney(connection) {
  const stages = new Map([
    ["accepted", "accepted"],
    ["doConnect", "connecting"],
    ["register0", "registered"],
    ["doClose", "closed"],
  ]);
  const story = connection?.steps
    .filter(({ name }) => stages.has(name))
    .map(({ name, lane }) => `${stages.get(name)} on ${lane.name}`);
  byId("journey").textContent = story ? `Channel ${connection?.id}: ${story.join(", ")}.` : "";
}

/**
 * @param {Trace} trace
 * @param {Model} model
 */
function showSummary(trace, model) {
  const { program, limit } = trace.otherData;
  document.title = byId("title").textContent = program;
  byId("summary").textContent =
    `${formatCount(model.steps.length)} events on ${model.lanes.length} threads, in ${formatTime(model.length)}`;
  for (const [colour, meaning] of COLOURS) {
    byId("legend").appendChild(element("span", meaning)).style.borderColor = `var(--${colour})`;
  }
  const drops = model.lanes.flatMap((lane) => lane.drops.map((drop) => ({ lane, ...drop })));
  const total = drops.reduce((sum, { count }) => sum + count, 0);
  byId("drops").hidden = total === 0;
  byId("drops-total").textContent =
    `${formatCount(total)} events were dropped. The limit is ${formatCount(limit)}, and a tenth of that for one kind on one thread.`;
  for (const { lane, name, count, from } of drops) {
    byId("drops-list").append(
      element("li", `${lane.name}: ${formatCount(count)} ${name}, from ${formatTime(from)} on`),
    );
  }
}
