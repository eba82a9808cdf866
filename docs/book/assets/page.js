// What every page does: a frame fits its timeline, and a source page marks the lines that were quoted.
"use strict";

addEventListener("message", ({ source, data }) => {
  const frame = document.querySelector("iframe");
  if (frame && source === frame.contentWindow && data.timelineHeight > 0) {
    frame.style.height = `${data.timelineHeight}px`;
  }
});

/** @param {string} runs Such as "8-14,20-20". */
function markLines(runs) {
  const lines = [...document.querySelectorAll(".whole-file code > span")];
  const quoted = runs.split(",").flatMap((run) => {
    const [first, last] = run.split("-").map(Number);
    return lines.slice(first - 1, last);
  });
  quoted.forEach((line) => line.classList.add("quoted"));
  quoted[0]?.scrollIntoView({ inline: "start" });
}

markLines(new URLSearchParams(location.search).get("lines") ?? "0-0");
