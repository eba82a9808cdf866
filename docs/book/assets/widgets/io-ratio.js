// One pass of a busy loop, under an ioRatio that the reader sets. Times are microseconds.
"use strict";

{
  const WAITING = 10_000;
  const BETWEEN_CHECKS = 64;

  /**
   * @param {number} ratio
   * @param {number} io
   * @param {number} taskTime
   */
  const pass = (ratio, io, taskTime) => {
    const budget = ratio === 100 ? Infinity : (io * (100 - ratio)) / ratio;
    const batches = Math.max(1, Math.ceil(budget / (BETWEEN_CHECKS * taskTime)));
    return { budget, tasks: Math.min(WAITING, batches * BETWEEN_CHECKS) };
  };

  const ratio = slider("ioRatio", { min: 1, max: 100, step: 1, value: 50 });
  const io = slider("The I/O takes", { min: 0, max: 5000, step: 50, value: 1600 }, "µs");
  const task = slider("Each task takes", { min: 1, max: 100, step: 1, value: 5 }, "µs");

  startWidget(
    "io-ratio",
    `${count(WAITING)} tasks are waiting. Go from 99 to 100. Then go back to 50, and find settings at which I/O gets far less than half.`,
    [ratio.row, io.row, task.row],
    () => {
      const [ioTime, taskTime] = [io.input.valueAsNumber, task.input.valueAsNumber];
      const { budget, tasks } = pass(ratio.input.valueAsNumber, ioTime, taskTime);
      const used = tasks * taskTime;
      const within = Math.min(used, budget);
      /** @type {(colour: string, time: number) => Node} */
      const part = (colour, time) => make("span", { class: colour, style: `flex: ${time}` });
      return [
        make(
          "div",
          { class: "bar" },
          part("blue", ioTime),
          part("amber", within),
          part("red", used - within),
        ),
        make(
          "p",
          { class: "key" },
          make("span", { class: "blue" }, "I/O"),
          make("span", { class: "amber" }, "tasks"),
          make("span", { class: "red" }, "tasks past the budget"),
        ),
        make(
          "p",
          {},
          "The budget is ",
          figure("budget", budget === Infinity ? "unlimited" : `${count(Math.floor(budget))} µs`),
          ". The pass runs ",
          figure("tasks", count(tasks)),
          " tasks, so the sockets wait for ",
          figure("wait", `${count(used)} µs`),
          `. I/O gets ${Math.round((100 * ioTime) / (ioTime + used))}% of the time.`,
        ),
      ];
    },
  );
}
