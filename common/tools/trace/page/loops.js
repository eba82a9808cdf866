// The state of a loop at each event: its queue, its count of empty wake-ups, and its pass.
// A trace may have dropped events. Whatever would be worked out from those is null, never a guess.
"use strict";
/* exported followLoops, passOf, hasDropped */

/** @typedef {{io: number, tasks: number}} Pass The time that each half of it took. */

/**
 * Whether `lane` had begun to drop events of any of these kinds by `time`. It never stops.
 * @param {Lane} lane
 * @param {string[]} kinds
 * @param {number} time
 */
function hasDropped(lane, kinds, time) {
  return lane.drops.some(({ name, from }) => kinds.includes(name) && from <= time);
}

/** @param {Step[]} steps @param {Lane[]} lanes */
function followQueues(steps, lanes) {
  /** @type {Map<number, number>} */
  const lengths = new Map();
  const dropping = lanes.filter(({ drops }) => drops.length > 0);
  for (const step of steps) {
    const { queue = step.lane.queue, queued } = step.fields;
    if (queued !== undefined) {
      lengths.set(queue, queued);
    }
    const isStale =
      hasDropped(step.lane, ["task"], step.start) ||
      dropping.some((lane) => lane.feeds.has(queue) && hasDropped(lane, ["execute"], step.start));
    step.queued = queued ?? (isStale ? null : (lengths.get(queue) ?? -1));
  }
}

/** @param {Step[]} steps One lane's. */
function followSpin(steps) {
  let [count, roseThisPass] = [0, false];
  for (const step of steps) {
    const { lane, name, fields, start } = step;
    if (name === "emptyWakeup") {
      [count, roseThisPass] = [fields.count ?? 0, true];
    } else if (name === "select") {
      [count, roseThisPass] = [roseThisPass ? count : 0, false];
    } else if (name === "io" || name === "tasks") {
      count = 0;
    }
    const isStale = name !== "emptyWakeup" && hasDropped(lane, ["emptyWakeup", "select"], start);
    step.emptyWakeups = isStale ? null : count;
    if (name === "rebuild") {
      if (isStale && fields.because?.includes("waking")) {
        step.emptyWakeups = lane.counts[0]?.fields.threshold ?? null; // or it would not be here
      }
      [count, roseThisPass] = [0, false];
    }
  }
}

/** @param {Step[]} steps @param {Lane[]} lanes */
function followLoops(steps, lanes) {
  followQueues(steps, lanes);
  lanes.forEach((lane) => followSpin(lane.steps));
}

/**
 * The pass that `step` is in, which lasts from one select to the next.
 * @param {Step} step
 * @returns {Pass | null | undefined} Undefined if its thread has made no select.
 */
function passOf(step) {
  const top = step.lane.rows[0];
  let first = firstIndex(top, ({ start }) => start > step.start) - 1;
  while (first >= 0 && top[first].name !== "select") {
    --first;
  }
  if (first < 0) {
    return undefined;
  }
  const pass = { io: 0, tasks: 0 };
  let last = first + 1;
  for (; last < top.length && top[last].name !== "select"; ++last) {
    const { name, start, end } = top[last];
    if (name === "io" || name === "tasks") {
      pass[name] += end - start;
    }
  }
  const end = top[last]?.start ?? Infinity;
  return hasDropped(step.lane, ["select", "io", "tasks"], end - 1) ? null : pass;
}
