// Which channel each event belongs to, and that channel's pipeline at the time.
"use strict";
/* exported followChannels */

/** A key's events name only a descriptor, and a descriptor's number is used again. */
class Descriptors {
  constructor() {
    /** @type {Map<number, {channel: number, until: number}>} */
    this.owners = new Map();
    /** By channel. @type {Map<number, {until: number}>} */
    this.held = new Map();
  }

  /** @param {Step} step */
  note({ name, fields: { channel = 0, fd = -1 }, start, end }) {
    const held = this.held.get(channel);
    if (held && (name === "useSocket" || name === "doClose")) {
      held.until = Math.min(held.until, name === "doClose" ? end : start);
    }
    if (name === "useSocket" || name === "accepted") {
      const owner = { channel, until: Infinity };
      this.owners.set(fd, owner);
      this.held.set(channel, owner);
    }
  }

  /** @param {Step} step */
  channelOf({ fields: { fd = -1 }, start, lane }) {
    const owner = this.owners.get(fd);
    const mayHaveClosed = hasDropped(lane, ["doClose", "useSocket"], start);
    return owner && start <= owner.until && !mayHaveClosed ? owner.channel : 0;
  }
}

/**
 * @param {string[]} names
 * @param {Step} step
 */
function pipelineAfter(names, step) {
  const { handler = "", after = "" } = step.fields;
  if (step.name === "handlerAdded") {
    // The handler before it may be one that is still waiting for its own handlerAdded.
    const place = names.includes(after) ? names.indexOf(after) + 1 : names.length - 1;
    return [...names.slice(0, place), handler, ...names.slice(place)];
  }
  const gone = step.name === "handlerRemoved" ? names.indexOf(handler, 1) : -1;
  return gone < 0 ? names : names.filter((_, place) => place !== gone);
}

/** @param {Step[]} steps */
function followPipelines(steps) {
  /** @type {Map<number, string[]>} */
  const pipelines = new Map();
  for (const step of steps) {
    if (step.fields.handler !== undefined) {
      const before = pipelines.get(step.channel) ?? ["head", "tail"];
      pipelines.set(step.channel, pipelineAfter(before, step));
    }
    const isStale = hasDropped(step.lane, ["handlerAdded", "handlerRemoved"], step.start);
    step.pipeline = isStale ? null : (pipelines.get(step.channel) ?? null);
  }
}

/**
 * Returns the connections, each with all of its steps. An outgoing one has many before its connect.
 * @param {Step[]} steps
 */
function followChannels(steps) {
  const descriptors = new Descriptors();
  /** @type {Map<number, Connection>} */
  const channels = new Map();
  for (const step of steps) {
    descriptors.note(step);
    const id = (step.channel = step.fields.channel ?? descriptors.channelOf(step));
    const channel = channels.get(id) ?? { id, peer: "", steps: [] };
    channels.set(id, channel);
    channel.steps.push(step);
    if (step.name === "accepted") {
      channel.peer = `from ${step.fields.from}`;
    } else if (step.name === "doConnect" || step.name === "lookUp") {
      channel.peer = `to ${step.fields.to ?? step.fields.host}`;
    }
  }
  followPipelines(steps);
  return new Map([...channels].filter(([id, { peer }]) => id !== 0 && peer !== ""));
}
