// The parts of a run that are worth seeing. The page opens on the first that it finds.
"use strict";
/* exported findSights, isRebuild, outermost, rangeOf */

/**
 * @typedef {{from: number, to: number}} TimeRange
 * @typedef {{title: string, caption: string, range: TimeRange, step: Step | undefined, follow: number}} Sight
 * @typedef {(steps: Step[], model: Model) => Sight | undefined} Finder
 */

/**
 * From `from` to `to`, with a margin.
 * @param {number} from
 * @param {number} to
 * @returns {TimeRange}
 */
function rangeOf(from, to) {
  const margin = Math.max((to - from) * 0.06, 500);
  return { from: from - margin, to: to + margin };
}

/** The span at the top of `step`'s stack. @param {Step} step @returns {Step} */
function outermost(step) {
  return step.parent ? outermost(step.parent) : step;
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {Step} step
 * @param {Step} last
 * @returns {Sight}
 */
function sightAround(title, caption, step, last = step) {
  return {
    title,
    caption,
    step,
    follow: 0,
    range: rangeOf(outermost(step).start, outermost(last).end),
  };
}

/** @type {Finder} */
function findRebuild(steps) {
  const step = steps.find(({ name, emptyWakeups }) => name === "rebuild" && emptyWakeups !== 0);
  const climb = step?.lane.counts.findLast(
    ({ start, emptyWakeups }) => start <= step.start && emptyWakeups === 1,
  );
  if (!step || !climb) {
    return undefined;
  }
  const when = step.emptyWakeups === null ? "In the end" : `At ${formatCount(step.emptyWakeups)}`;
  const isCut = hasDropped(step.lane, ["emptyWakeup"], step.start);
  return {
    title: "The rebuild",
    caption: `The red ramp is the count of empty wake-ups${isCut ? ", as far as it was recorded" : ""}. ${when} the loop rebuilds its selector.`,
    range: rangeOf(climb.start, step.start + (step.start - climb.start) * 0.6),
    step,
    follow: 0,
  };
}

/** @type {Finder} */
function findSpin(steps) {
  const step = steps.find(
    ({ name, fields, lane }) =>
      name === "emptyWakeup" && fields.count === 20 && !lane.steps.some(isRebuild),
  );
  const isOff = (step?.fields.threshold ?? 0) < LEAST_THRESHOLD;
  return (
    step && {
      title: "The spin",
      caption: `Each select returns at once, with nothing to do. ${isOff ? "The rebuild is turned off" : "The count never reaches the threshold"}, so nothing ends it.`,
      range: rangeOf(
        step.lane.counts[0].start,
        step.start + (step.start - step.lane.counts[0].start),
      ),
      step,
      follow: 0,
    }
  );
}

/** @param {Step} step */
function isRebuild({ name }) {
  return name === "rebuild";
}

/** @type {Finder} */
function findStarvation(_, model) {
  const step = model.steps.find(
    ({ fields, start, end }) => fields.budgetNs === -1 && end - start > 100e6,
  );
  return (
    step && {
      title: "Starved I/O",
      caption: `Blue is I/O and amber is tasks. With no budget, ${step.lane.name} runs tasks for ${formatTime(step.end - step.start)} on end, and does no I/O meanwhile. A loop with a budget takes turns.`,
      range: rangeOf(step.start, model.length),
      step,
      follow: 0,
    }
  );
}

/** @type {Finder} */
function findOffload(steps, model) {
  const loopOf = (/** @type {Step} */ step) =>
    model.connections.get(step.channel)?.steps.find(({ name }) => name === "register0")?.lane ??
    step.lane;
  const step = steps.find(
    (each) =>
      each.name === "channelRead" && each.end - each.start > 20e6 && each.lane !== loopOf(each),
  );
  return (
    step &&
    sightAround(
      "A blocking handler",
      `A handler blocks ${step.lane.name} for ${formatTime(step.end - step.start)}, while its channel's loop is free.`,
      step,
    )
  );
}

/** @type {Finder} */
function findConnect(steps, model) {
  const step = steps.find(({ name }) => name === "doConnect");
  const last = model.connections.get(step?.channel ?? 0)?.steps.at(-1);
  return (
    step &&
    sightAround(
      "A connect",
      "A connect starts on the left. Until it ends, the loop goes on serving its other channels.",
      step,
      last,
    )
  );
}

/** @type {Finder} */
function findPause(steps) {
  const step = steps.find(
    ({ name, parent }) => name === "pauseReading" && parent?.name === "channelWritabilityChanged",
  );
  return (
    step &&
    sightAround(
      "Back-pressure",
      "The waiting writes pass the high water mark, and a handler pauses reading.",
      step,
    )
  );
}

/** @type {Finder} */
function findTimeout(steps) {
  const step = steps.find(
    ({ name, fields }) => name === "userEventTriggered" && fields.message === "IdleStateEvent",
  );
  const task = step?.parent;
  return step && task
    ? {
        ...sightAround(
          "An idle time-out",
          "A timer finds its channel idle and fires an event, and a handler closes the channel.",
          step,
        ),
        range: rangeOf(task.start, task.end),
      }
    : undefined;
}

/** @type {Finder} */
function findJourney(steps, model) {
  for (const step of steps.filter(({ name }) => name === "accepted")) {
    const own = model.connections.get(step.channel)?.steps ?? [];
    const read = own.find(({ name }) => name === "ready");
    if (read && read.lane !== step.lane) {
      const caption = `${step.lane.name} accepts a connection, and hands it to ${read.lane.name} as a task: that is the arrow. The connection never changes threads again.`;
      return { ...sightAround("One connection", caption, step, read), follow: step.channel };
    }
  }
  return undefined;
}

/** @type {Finder} */
function findMessage(steps) {
  const step = steps.find(
    ({ name, fields }) => name === "channelRead" && fields.message !== "child",
  );
  return (
    step &&
    sightAround(
      "One pass of reads",
      "Each handler's call lies under the call that passed the message to it. Step to follow it along the pipeline.",
      step,
    )
  );
}

/** @type {Finder} */
function findPasses(steps) {
  const passes = steps.filter(({ name }) => name === "io").slice(0, 6);
  return passes.length > 0
    ? sightAround(
        "The first passes",
        "The loop sleeps in select, dispatches the keys that are ready, and sleeps again.",
        passes[0],
        passes.at(-1),
      )
    : undefined;
}

/**
 * @param {Model} model
 * @returns {Sight[]}
 */
function findSights(model) {
  // A demo shows its problem first, but what it is about is the cure.
  const cure = model.notes.find(({ fields }) => fields.text?.startsWith("The cure"));
  const steps = model.steps.slice(cure?.index ?? 0);
  const finders = [
    findRebuild,
    findSpin,
    findStarvation,
    findOffload,
    findConnect,
    findPause,
    findTimeout,
    findMessage,
    findJourney,
    findPasses,
  ];
  const parts = model.notes.map((step, i) => {
    const title = step.fields.text ?? "";
    return {
      title,
      caption: title,
      step,
      follow: 0,
      range: rangeOf(step.start, model.notes[i + 1]?.start ?? model.length),
    };
  });
  const whole = {
    title: "The whole run",
    caption: "The whole run.",
    step: model.steps[0],
    follow: 0,
    range: { from: 0, to: model.length },
  };
  return [...finders.flatMap((find) => find(steps, model) ?? []), ...parts, whole];
}
