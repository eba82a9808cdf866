// What each kind of event means, and how figures are written.
"use strict";
/* exported COLOURS, LEAST_THRESHOLD, kindOf, formatTime, formatCount */

/** @typedef {"sleep" | "io" | "task" | "handler" | "life" | "alert"} Colour */
/** @typedef {{colour: Colour, chapter: number, meaning: string}} Kind */

/** A lower one turns the rebuild off. */
const LEAST_THRESHOLD = 3;

/** @type {Map<Colour, string>} */
const COLOURS = new Map([
  ["sleep", "waiting in select"],
  ["io", "I/O"],
  ["task", "tasks"],
  ["handler", "handlers"],
  ["life", "a channel's life"],
  ["alert", "trouble"],
]);

const CHAPTERS = [
  "The epoll loop",
  "The task queue",
  "The spin and the rebuild",
  "The acceptor",
  "The pipeline",
  "Reading",
  "Writing",
  "The client",
  "Codecs",
  "Executors",
  "Time-outs",
  "A server for Redis clients",
  "HTTP",
  "TLS",
  "Coroutines",
  "io_uring",
];

/** @type {[string, Colour, number, string][]} */
const KIND_TABLE = [
  ["note", "life", 0, "The demo begins a new part of its experiment."],
  [
    "select",
    "sleep",
    1,
    "The loop waits for I/O, a task or a timer: in epoll_wait, or with a ring in io_uring_enter.",
  ],
  ["io", "io", 1, "The loop dispatches the keys, or the completions, that the last select found."],
  ["ready", "io", 1, "One key is ready, and its attachment is called."],
  ["interest", "io", 1, "A key's interest changes, which costs an epoll_ctl call."],
  [
    "aboutToSleep",
    "sleep",
    2,
    "The loop announces its sleep, and will then look at its queue once more.",
  ],
  ["execute", "task", 2, "A task joins an executor's queue."],
  ["wakeup", "task", 2, "The loop is asleep, so this thread rings its doorbell."],
  ["tasks", "task", 2, "The loop runs queued tasks, until there are none or its budget is spent."],
  ["task", "task", 2, "One task from the queue runs."],
  ["tailTask", "task", 2, "A task that was kept for the end of the pass runs."],
  ["shutdownGracefully", "life", 2, "An executor is asked to shut down."],
  ["terminated", "life", 2, "This executor has run its last task."],
  [
    "emptyWakeup",
    "alert",
    3,
    "Select returned with no key, no task and no deadline, so the count goes up.",
  ],
  [
    "rebuild",
    "alert",
    3,
    "The loop moves every key to a new epoll set, and leaves any ghost behind.",
  ],
  ["accepted", "life", 4, "The listener's loop accepts a connection, and wraps it in a channel."],
  ["accept", "io", 4, "A batch of accepts has ended, and its children go to the pipeline."],
  [
    "register0",
    "life",
    4,
    "The channel gets its key on this loop, which it then belongs to for life.",
  ],
  ["useSocket", "life", 4, "The channel takes a new socket, or with fd -1 gives its socket up."],
  ["doBind", "life", 4, "The listener binds its address and starts to listen."],
  ["doBeginRead", "life", 4, "The channel asks for input, by adding to its key's interest."],
  ["pauseReading", "alert", 4, "Something holds the channel back, so it stops reading."],
  ["resumeReading", "life", 4, "One pause ends. The channel reads again when none is left."],
  ["doClose", "life", 4, "The channel cancels its key and closes its socket."],
  ["handlerAdded", "handler", 5, "A handler joins the pipeline."],
  ["handlerRemoved", "handler", 5, "A handler has left the pipeline. This is its last callback."],
  ["channelRegistered", "handler", 5, "Inbound: a handler hears that the channel has its loop."],
  [
    "channelActive",
    "handler",
    5,
    "Inbound: a handler hears that the channel is connected or bound.",
  ],
  ["channelRead", "handler", 5, "Inbound: a message reaches a handler, on its way to the tail."],
  [
    "channelReadComplete",
    "handler",
    5,
    "Inbound: a handler hears that this pass's reads are over.",
  ],
  [
    "userEventTriggered",
    "handler",
    5,
    "Inbound: a user event, such as an idle time-out, reaches a handler.",
  ],
  ["exceptionCaught", "alert", 5, "Inbound: an exception reaches a handler."],
  ["channelInactive", "handler", 5, "Inbound: a handler hears that the channel has closed."],
  [
    "channelUnregistered",
    "handler",
    5,
    "Inbound: a handler hears that the channel has left its loop.",
  ],
  ["bind", "handler", 5, "Outbound: a request to bind reaches a handler."],
  ["read", "handler", 5, "Outbound: a request for more input reaches a handler."],
  ["write", "handler", 5, "Outbound: a message reaches a handler, on its way to the head's queue."],
  ["flush", "handler", 5, "Outbound: a request to send what is queued reaches a handler."],
  ["close", "handler", 5, "Outbound: a request to close reaches a handler."],
  [
    "recv",
    "io",
    6,
    "One read from the socket, into a buffer of the size that the channel guessed.",
  ],
  [
    "send",
    "io",
    7,
    "One gathering write. If the socket takes nothing, the channel waits for room.",
  ],
  [
    "channelWritabilityChanged",
    "handler",
    7,
    "Inbound: the waiting writes have crossed a water mark.",
  ],
  ["connect", "handler", 8, "Outbound: a request to connect reaches a handler."],
  [
    "doConnect",
    "life",
    8,
    "A connect starts, and the loop carries on while the kernel waits for the answer.",
  ],
  ["lookUp", "life", 8, "A name is handed to another thread to be looked up."],
  ["sendfile", "io", 13, "The kernel moves part of a file to the socket, with no copy of ours."],
  ["handshake", "life", 14, "The TLS handshake goes as far as the bytes that have come allow."],
  ["close_notify", "life", 14, "TLS tells the peer that it has had everything."],
  ["coroutine", "task", 15, "A coroutine has a turn: it runs until it waits, or is destroyed."],
  ["received", "io", 16, "A receive completes. A result below zero is an error's number."],
  ["sent", "io", 16, "A send completes, and its bytes are no longer on loan."],
  ["enter", "alert", 16, "One of the ring's queues is full, which costs one more system call."],
];

/** @type {Map<string, Kind>} */
const KINDS = new Map(
  KIND_TABLE.map(([name, colour, chapter, meaning]) => [name, { colour, chapter, meaning }]),
);

/** @type {Kind} */
const OWN_KIND = { colour: "life", chapter: 0, meaning: "An event of the program's own." };

/** @param {string} name */
function kindOf(name) {
  return KINDS.get(name) ?? OWN_KIND;
}

/* exported chapterOf */
/** @param {Kind} kind */
function chapterOf(kind) {
  const number = String(kind.chapter).padStart(2, "0");
  return kind.chapter > 0 ? `Chapter ${number}: ${CHAPTERS[kind.chapter - 1]}` : "";
}

/** @param {number} nanos */
function formatTime(nanos) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(nanos, 1)) / 3));
  return `${Number((nanos / 1000 ** power).toPrecision(3))} ${["ns", "µs", "ms", "s"][power]}`;
}

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString("en-US");
}
