// The buffers that one connection reads into, for messages whose sizes the reader sets.
"use strict";

{
  const [LEAST, FIRST, MOST] = [64, 2048, 65536];
  const [EARLY, LATE] = [3, 9];

  /** @param {number} size */
  const rungAbove = (size) => (size < 512 ? size + 16 : size * 2);
  /** @param {number} size */
  const rungBelow = (size) => (size <= 512 ? size - 16 : size / 2);

  /** For each message, which comes whole and has a pass to itself, its reads. @param {number[]} messages */
  const readAll = (messages) => {
    let [guess, wasSmallOnce] = [FIRST, false];
    /** @param {number} bytes */
    const record = (bytes) => {
      if (bytes >= guess) {
        guess = Math.min(rungAbove(rungAbove(rungAbove(rungAbove(guess)))), MOST);
        wasSmallOnce = false;
      } else if (bytes <= rungBelow(guess)) {
        guess = wasSmallOnce ? Math.max(rungBelow(guess), LEAST) : guess;
        wasSmallOnce = !wasSmallOnce;
      }
    };
    return messages.map((message) => {
      const reads = [];
      for (let [left, filled] = [message, true]; filled;) {
        const read = { room: guess, bytes: Math.min(left, guess) };
        reads.push(read);
        [left, filled] = [left - read.bytes, read.bytes === read.room];
        if (filled) {
          record(read.bytes);
        }
      }
      record(message);
      return reads;
    });
  };

  /** @param {{room: number, bytes: number}} read */
  const showBuffer = ({ room, bytes }) => {
    const style = `width: ${Math.sqrt(room / MOST) * 48}%; --filled: ${(100 * bytes) / room}%`;
    return make("span", { class: "buffer", style, title: `${count(bytes)} of ${count(room)}` });
  };

  const early = slider(
    `The first ${EARLY} messages`,
    { min: 20, max: 50000, step: 20, value: 20000 },
    "bytes",
  );
  const late = slider(`The next ${LATE}`, { min: 20, max: 50000, step: 20, value: 100 }, "bytes");

  startWidget(
    "adaptive-size",
    "Each row is a message, and each box a buffer, blue as far as the read filled it. How long does the size take to go up, and how long to come down?",
    [early.row, late.row],
    () => {
      const messages = [
        ...Array(EARLY).fill(early.input.valueAsNumber),
        ...Array(LATE).fill(late.input.valueAsNumber),
      ];
      return readAll(messages).map((reads) =>
        make(
          "div",
          { class: "reads" },
          figure("buffers", reads.map(({ room }) => count(room)).join(" + ")),
          make("div", {}, ...reads.map(showBuffer)),
        ),
      );
    },
  );
}
