// The words beside the timeline. Whatever comes from the trace is set as text, never as markup.
"use strict";
/* exported byId, element, showStep, showJourney, showSummary */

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
  const pass = enclosing(step, ({ name }) => name === "tasks");
  const budget = pass?.fields.budgetNs;
  if (!pass || budget === undefined) {
    return ["Task budget", "not running tasks"];
  }
  const used = step.start - pass.start;
  if (budget <= 0) {
    return ["Task budget", budget < 0 ? "no limit" : "zero: up to 64 tasks"];
  }
  return ["Task budget", `${formatTime(used)} used of ${formatTime(budget)}`, meter(used, budget)];
}

/**
 * @param {Step} step
 * @returns {Term[]}
 */
function stateAt(step) {
  const isDropped = (/** @type {string} */ kind) =>
    step.lane.drops.some(({ name, from }) => name === kind && from < step.start);
  const threshold = step.lane.counts[0]?.fields.threshold ?? 0;
  const count = formatCount(step.emptyWakeups);
  const queued = step.queued < 0 ? "none on this thread" : formatCount(step.queued);
  return [
    [
      "Tasks queued",
      isDropped("task") && step.fields.queued === undefined ? "not recorded" : queued,
    ],
    budgetAt(step),
    threshold >= 3
      ? [
          "Empty wake-ups",
          `${count} of ${formatCount(threshold)}`,
          meter(step.emptyWakeups, threshold),
        ]
      : ["Empty wake-ups", isDropped("emptyWakeup") ? "not recorded" : count],
  ];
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

/** @param {Step} step */
function showStep(step) {
  const length = step.isSpan ? `, for ${formatTime(step.end - step.start)}` : "";
  byId("event-name").textContent = step.name;
  byId("event-place").textContent =
    `Event ${formatCount(step.index + 1)}, on ${step.lane.name}, at ${(step.start / 1e6).toFixed(3)} ms${length}`;
  byId("event-meaning").textContent = step.kind.meaning;
  byId("event-chapter").textContent = chapterOf(step.kind);
  showTerms(
    "event-fields",
    Object.entries(step.fields).map(([key, value]) => [key, String(value)]),
  );
  showTerms("state", stateAt(step));
  showPipeline(step);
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
