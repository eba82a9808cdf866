// Turns a trace file into lanes of events, and the arrows between them. Times are nanoseconds.
"use strict";
/* exported buildModel, firstIndex */

/**
 * @typedef {{channel?: number, fd?: number, queue?: number, queued?: number, budgetNs?: number,
 *   count?: number, threshold?: number, handler?: string, after?: string, message?: string,
 *   name?: string, text?: string, from?: string, on?: string, ops?: string, because?: string,
 *   to?: string, host?: string}} Fields
 * @typedef {{ph: string, name: string, tid: number, ts: number, dur?: number, id?: number, args?: Fields}} Entry
 * @typedef {{tid: number, name: string, count: number, from: number, to: number}} Drop
 * @typedef {{traceEvents: Entry[], otherData: {format: number, program: string, limit: number,
 *   length: number, dropped: Drop[]}}} Trace
 */

/**
 * @typedef {object} Step One event.
 * @property {string} name
 * @property {Kind} kind
 * @property {Fields} fields
 * @property {Lane} lane
 * @property {number} start
 * @property {number} end
 * @property {boolean} isSpan
 * @property {number} depth
 * @property {Step | null} parent
 * @property {number} index Its place among all the steps.
 * @property {number} channel Zero if it has none.
 * @property {number | null} queued The length of its thread's queue, or -1 if that has none.
 * @property {number | null} emptyWakeups Like `queued`, it is null if it was not recorded.
 * @property {string[] | null} pipeline
 */

/**
 * @typedef {object} Lane
 * @property {string} name Its thread's, with a number if an earlier thread had the same.
 * @property {Step[]} steps
 * @property {Step[][]} rows By depth.
 * @property {Step[]} counts Its empty wake-ups.
 * @property {Drop[]} drops
 * @property {number} queue The id of the queue that it serves, or zero.
 * @property {Set<number>} feeds The queues that it has added to.
 * @property {number} start
 * @property {number} end
 */

/**
 * @typedef {{id: number, peer: string, steps: Step[]}} Connection
 * @typedef {{from: Step, to: Step}} Arrow
 * @typedef {{steps: Step[], lanes: Lane[], arrows: Arrow[], notes: Step[],
 *   connections: Map<number, Connection>, length: number}} Model
 */

/** @param {number} micros */
function toNanos(micros) {
  return Math.round(micros * 1000);
}

/**
 * The first place in `items` from which `isFarEnough` holds.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isFarEnough
 */
function firstIndex(items, isFarEnough) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = isFarEnough(items[middle]) ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/**
 * @param {Entry} entry
 * @param {Lane} lane
 * @param {Step | null} previous The lane's last step, from which the enclosing span is found.
 * @returns {Step}
 */
function newStep(entry, lane, previous) {
  const start = toNanos(entry.ts);
  let parent = previous;
  while (parent && parent.end <= start) {
    parent = parent.parent;
  }
  return {
    name: entry.name,
    kind: kindOf(entry.name),
    fields: entry.args ?? {},
    lane,
    start,
    end: start + toNanos(entry.dur ?? 0),
    isSpan: entry.ph === "X",
    depth: parent ? parent.depth + 1 : 0,
    parent,
    index: 0,
    channel: 0,
    queued: -1,
    emptyWakeups: 0,
    pipeline: null,
  };
}

/** @param {Step} step */
function addToLane(step) {
  const { lane } = step;
  lane.steps.push(step);
  (lane.rows[step.depth] ??= []).push(step);
  lane.start = Math.min(lane.start, step.start);
  lane.end = Math.max(lane.end, step.end);
  if (step.name === "task") {
    lane.queue = step.fields.queue ?? 0;
  } else if (step.name === "execute") {
    lane.feeds.add(step.fields.queue ?? 0);
  } else if (step.name === "emptyWakeup") {
    lane.counts.push(step);
  }
}

/** @param {Trace} trace */
function readLanes(trace) {
  /** @type {Map<number, Lane>} */
  const lanes = new Map();
  /** @type {Step[]} */
  const steps = [];
  /** @type {string[]} */
  const names = [];
  for (const entry of trace.traceEvents) {
    const lane = lanes.get(entry.tid);
    if (entry.ph === "M" && entry.name === "thread_name") {
      const drops = trace.otherData.dropped
        .filter((drop) => drop.tid === entry.tid)
        .map((drop) => ({ ...drop, from: toNanos(drop.from), to: toNanos(drop.to) }));
      const name = entry.args?.name ?? "";
      names.push(name);
      const namesakes = names.filter((other) => other === name).length;
      lanes.set(entry.tid, {
        name: namesakes > 1 ? `${name} (${namesakes})` : name,
        steps: [],
        rows: [],
        counts: [],
        drops,
        queue: 0,
        feeds: new Set(),
        start: Math.min(...drops.map((drop) => drop.from)),
        end: Math.max(0, ...drops.map((drop) => drop.to)),
      });
    } else if (lane && (entry.ph === "X" || entry.ph === "i")) {
      const previous = steps.at(-1);
      steps.push(newStep(entry, lane, previous?.lane === lane ? previous : null));
      addToLane(steps[steps.length - 1]);
    }
  }
  return { lanes, steps: steps.sort((a, b) => a.start - b.start) };
}

/**
 * @param {Trace} trace
 * @param {Map<number, Lane>} lanes
 * @param {Step[]} steps
 */
function readArrows(trace, lanes, steps) {
  /** @type {Map<number | undefined, Step>} */
  const tails = new Map();
  /** @type {Arrow[]} */
  const arrows = [];
  for (const entry of trace.traceEvents.filter(({ ph }) => ph === "s" || ph === "f")) {
    const first = firstIndex(steps, (step) => step.start >= toNanos(entry.ts));
    const step = steps.slice(first, first + 8).find(({ lane }) => lane === lanes.get(entry.tid));
    const from = tails.get(entry.id);
    if (step && from) {
      arrows.push({ from, to: step });
    } else if (step) {
      tails.set(entry.id, step);
    }
  }
  return arrows.sort((a, b) => a.from.start - b.from.start);
}

/**
 * @param {Trace} trace
 * @returns {Model}
 */
function buildModel(trace) {
  const { lanes, steps } = readLanes(trace);
  steps.forEach((step, index) => (step.index = index));
  followLoops(steps, [...lanes.values()]);
  return {
    steps,
    lanes: [...lanes.values()],
    arrows: readArrows(trace, lanes, steps),
    notes: steps.filter((step) => step.name === "note"),
    connections: followChannels(steps),
    length: Math.max(toNanos(trace.otherData.length), 1000),
  };
}
