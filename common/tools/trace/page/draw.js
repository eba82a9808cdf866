// Draws the lanes, and finds the event at a point.
"use strict";
/* exported Timeline */

/** @typedef {{range: TimeRange, selected: Step | undefined, followed: Connection | undefined}} Scene */

const AXIS_HEIGHT = 22;
const TITLE_HEIGHT = 20;
const ROW_HEIGHT = 18;
const RAMP_HEIGHT = 56;
const MOST_ROWS = 16;
const MOST_ARROWS = 120;

class Timeline {
  /** @param {Model} model */
  constructor(model) {
    // The canvas is only as tall as the scroller, and stays put while the lanes move under it.
    const canvas = (this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline")));
    this.scroller = byId("lanes");
    this.model = model;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.style = getComputedStyle(canvas);
    this.width = 0;
    /** @type {Scene} */
    this.scene = { range: { from: 0, to: model.length }, selected: undefined, followed: undefined };
    /** Where the rows of each lane that is shown begin. @type {Map<Lane, number>} */
    this.tops = new Map();
    /** Where text has been written. @type {{x: number, y: number, width: number}[]} */
    this.labels = [];
    // Its height is settled now. If it changed with the zoom, it could slip from under the pointer.
    this.scroller.style.height = `${Math.max(this.layOut(), 160)}px`;
  }

  /** @param {number} time */
  xOf(time) {
    const { from, to } = this.scene.range;
    return ((time - from) / (to - from)) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    const { from, to } = this.scene.range;
    return from + (x / this.width) * (to - from);
  }

  /** @param {Step} step */
  yOf(step) {
    return (this.tops.get(step.lane) ?? NaN) + Math.min(step.depth, MOST_ROWS - 1) * ROW_HEIGHT;
  }

  /** The part of a row that is in view. @param {Step[]} row */
  inView(row) {
    const { from, to } = this.scene.range;
    return row.slice(
      firstIndex(row, ({ end }) => end >= from),
      firstIndex(row, ({ start }) => start > to),
    );
  }

  /**
   * @param {number} x
   * @param {number} canvasY
   */
  stepAt(x, canvasY) {
    const y = canvasY + this.scroller.scrollTop;
    for (const [lane, top] of canvasY < AXIS_HEIGHT ? [] : this.tops) {
      const row = lane.rows[Math.floor((y - top) / ROW_HEIGHT)];
      if (row && y < top + this.rowsHeight(lane)) {
        const distance = (/** @type {Step} */ step) =>
          Math.max(this.xOf(step.start) - x, x - this.xOf(step.end), step.isSpan ? 0 : -1);
        const first = firstIndex(row, ({ end }) => end >= this.timeAt(x));
        const near = row
          .slice(Math.max(0, first - 1), first + 1)
          .filter((step) => distance(step) < 5);
        return near.sort((a, b) => distance(a) - distance(b))[0];
      }
    }
    return undefined;
  }

  /** Scrolls to `step`, with its lane's title if there is room. @param {Step} step */
  reveal(step) {
    this.layOut();
    const { scrollTop, clientHeight } = this.scroller;
    const title = (this.tops.get(step.lane) ?? 0) - TITLE_HEIGHT - AXIS_HEIGHT;
    const least = this.yOf(step) + 2 * ROW_HEIGHT - clientHeight;
    if (title < scrollTop || least > scrollTop) {
      this.scroller.scrollTop = Math.max(least, title - clientHeight / 4);
    }
  }

  draw() {
    this.layOut();
    const { scrollTop, clientHeight: height } = this.scroller;
    this.canvas.style.height = `${height}px`;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = "middle";
    this.labels = [];
    this.drawAxis(height);

    this.pen.clip(new Path2D(`M0 ${AXIS_HEIGHT} H${this.width} V${height} H0 z`));
    this.pen.translate(0, -scrollTop);
    this.labels = [];
    for (const [lane, top] of this.tops) {
      if (top - TITLE_HEIGHT < scrollTop + height && top + this.heightOf(lane) > scrollTop) {
        this.drawLane(lane, top);
      }
    }
    this.drawArrows();
    this.drawSelection();
  }

  /** Rows with nothing in view take no room. @param {Lane} lane */
  rowsHeight(lane) {
    const { from, to } = this.scene.range;
    const showsAny = (/** @type {Step[]} */ row) =>
      row[firstIndex(row, ({ end }) => end >= from)]?.start <= to;
    return Math.max(lane.rows.slice(0, MOST_ROWS).findLastIndex(showsAny) + 1, 1) * ROW_HEIGHT;
  }

  /** Without its title. @param {Lane} lane */
  heightOf(lane) {
    const ramp = lane.counts.length > 0 ? RAMP_HEIGHT : 0;
    return this.rowsHeight(lane) + ramp + (lane.drops.length > 0 ? ROW_HEIGHT : 0) + 4;
  }

  /** Gives a place to each thread that was alive in the range, and returns the height of all. */
  layOut() {
    const { from, to } = this.scene.range;
    this.tops.clear();
    let y = AXIS_HEIGHT;
    for (const lane of this.model.lanes.filter(({ start, end }) => start <= to && end >= from)) {
      this.tops.set(lane, y + TITLE_HEIGHT);
      y += TITLE_HEIGHT + this.heightOf(lane);
    }
    byId("extent").style.height = `${y}px`;
    this.width = this.canvas.clientWidth;
    return y;
  }

  /** Takes up one of the style sheet's colours. @param {string} name */
  use(name) {
    this.pen.fillStyle = this.pen.strokeStyle = this.style.getPropertyValue(`--${name}`);
  }

  /**
   * Writes as much of `text` as fits in `room`, or nothing if that would cover other text.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, x, y, room = this.width - x, weight = "normal") {
    this.pen.font = `${weight} 12px system-ui, sans-serif`;
    const whole = this.pen.measureText(text).width;
    const fits = Math.floor((text.length * room) / whole);
    const width = Math.min(whole, room);
    const collides = this.labels.some(
      (other) => Math.abs(other.y - y) < 13 && other.x < x + width && x < other.x + other.width,
    );
    if (fits >= Math.min(text.length, 4) && !collides) {
      this.labels.push({ x, y, width });
      this.pen.fillText(fits >= text.length ? text : `${text.slice(0, fits - 2)}…`, x, y, room);
    }
  }

  /** @param {number} height */
  drawAxis(height) {
    const { from, to } = this.scene.range;
    const least = ((to - from) * 110) / this.width;
    const power = 10 ** Math.floor(Math.log10(least));
    const gap = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(gap)));
    for (let time = Math.max(0, Math.ceil(from / gap) * gap); time <= to; time += gap) {
      this.use("rule");
      this.pen.fillRect(Math.round(this.xOf(time)), 4, 1, height);
      this.use("faint");
      this.write(`${(time / 1e6).toFixed(decimals)} ms`, this.xOf(time) + 4, 11, 110);
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   */
  drawLane(lane, top) {
    this.use("shade");
    this.pen.fillRect(0, top - TITLE_HEIGHT, this.width, TITLE_HEIGHT - 2);
    this.use("ink");
    this.write(lane.name, 4, top - TITLE_HEIGHT / 2, this.width, "bold");
    lane.rows
      .slice(0, MOST_ROWS)
      .forEach((row, depth) => this.drawRow(this.inView(row), top + depth * ROW_HEIGHT));
    let y = top + this.rowsHeight(lane);
    if (lane.counts.length > 0) {
      this.drawRamp(lane, y);
      y += RAMP_HEIGHT;
    }
    this.drawDrops(lane, y);
  }

  /** Whether `step` is drawn faintly, as no part of the connection that is followed. @param {Step} step */
  isAside(step) {
    return this.scene.followed !== undefined && step.channel !== this.scene.followed.id;
  }

  /**
   * @param {Step[]} steps
   * @param {number} y
   */
  drawRow(steps, y) {
    /** For spans too thin to draw: how much of each column of pixels a colour has. @type {Map<Colour, Float32Array>} */
    const shares = new Map();
    /** @type {Map<number, Step>} */
    const marks = new Map();
    for (const step of steps) {
      const [left, right] = [this.xOf(step.start), this.xOf(step.end)];
      if (right - left >= 3) {
        this.drawSpan(step, Math.max(left, 0), Math.min(right, this.width), y);
      } else if (!step.isSpan || step.channel === this.scene.followed?.id) {
        marks.set(Math.round(left), step);
      } else {
        const share = shares.get(step.kind.colour) ?? new Float32Array(this.width);
        for (let column = Math.floor(left); column <= right; ++column) {
          share[column] += Math.min(right, column + 1) - Math.max(left, column);
        }
        shares.set(step.kind.colour, share);
      }
    }
    this.drawShares(shares, y);
    marks.forEach((step, x) => this.drawMark(step, x, y));
  }

  /**
   * @param {Step} step
   * @param {number} left
   * @param {number} right
   * @param {number} y
   */
  drawSpan(step, left, right, y) {
    this.pen.globalAlpha = this.isAside(step) ? 0.4 : 1;
    this.use(step.kind.colour);
    this.pen.fillRect(left, y, right - left - (right - left > 12 ? 1 : 0), ROW_HEIGHT - 1);
    this.pen.globalAlpha = 1;
    if (right - left > 28) {
      const { handler, message, text: start, ops } = step.fields;
      const plainInk = step.kind.colour === "sleep" ? "sleep-label" : "label";
      this.use(this.isAside(step) ? "faint" : plainInk);
      const text = [step.name, handler, message, start, ops].filter(Boolean).join(" ");
      this.write(text, left + 3, y + ROW_HEIGHT / 2, right - left - 6);
    }
    this.pen.globalAlpha = 1;
  }

  /**
   * Stacks the colours in each column, so that a busy stretch shows how its time was shared.
   * @param {Map<Colour, Float32Array>} shares
   * @param {number} y
   */
  drawShares(shares, y) {
    const filled = new Float32Array(this.width);
    this.pen.globalAlpha = this.scene.followed ? 0.4 : 1;
    for (const colour of [...COLOURS.keys()].reverse()) {
      this.use(colour);
      shares.get(colour)?.forEach((share, x) => {
        const height = Math.min(Math.max(share, 0.2), 1 - filled[x]);
        if (share > 0) {
          filled[x] += height;
          this.pen.fillRect(
            x,
            y + (1 - filled[x]) * (ROW_HEIGHT - 1),
            1,
            height * (ROW_HEIGHT - 1),
          );
        }
      });
    }
    this.pen.globalAlpha = 1;
  }

  /**
   * @param {Step} step
   * @param {number} x
   * @param {number} y
   */
  drawMark(step, x, y) {
    if (step.name !== "emptyWakeup" && step.name !== "aboutToSleep") {
      // these would hide the selects
      this.pen.globalAlpha = this.isAside(step) ? 0.4 : 1;
      this.use(step.kind.colour);
      this.pen.fill(new Path2D(`M${x} ${y + 3} l4 5.5 l-4 5.5 l-4 -5.5 z`));
      this.pen.globalAlpha = 1;
    }
  }

  /**
   * @param {Lane} lane
   * @param {number} y
   */
  drawRamp(lane, y) {
    const threshold = lane.counts[0].fields.threshold ?? 0;
    const counts = this.inView(lane.counts);
    const scale = threshold >= LEAST_THRESHOLD ? threshold : (counts.at(-1)?.emptyWakeups ?? 1);
    const heights = new Map(
      counts.map((step) => [Math.round(this.xOf(step.start)), step.emptyWakeups ?? 0]),
    );
    this.use("alert");
    for (const [x, count] of heights) {
      const height = Math.max(1, Math.min(count / scale, 1) * (RAMP_HEIGHT - 4));
      this.pen.fillRect(x - 1, y + RAMP_HEIGHT - height, 2, height);
    }
    const rebuild = this.inView(lane.rows[0]).find(isRebuild);
    if (rebuild) {
      const count = rebuild.emptyWakeups ? ` at ${formatCount(rebuild.emptyWakeups)}` : "";
      this.write(`← rebuild${count}`, this.xOf(rebuild.start) + 6, y + 10, undefined, "bold");
    }
    this.use("faint");
    this.write("empty wake-ups", 4, y + 10, (counts.length > 0 ? this.width : 0) - 4);
  }

  /**
   * @param {Lane} lane
   * @param {number} y
   */
  drawDrops(lane, y) {
    const left = Math.max(0, this.xOf(Math.min(...lane.drops.map(({ from }) => from))));
    const right = Math.min(this.width, this.xOf(Math.max(...lane.drops.map(({ to }) => to))));
    if (right > left) {
      this.use("faint");
      this.pen.setLineDash([3, 3]);
      this.pen.strokeRect(left + 0.5, y + 0.5, right - left - 1, ROW_HEIGHT - 2);
      this.pen.setLineDash([]);
      const kinds = lane.drops.map(({ name, count }) => `${formatCount(count)} ${name}`);
      this.write(
        `too many to record: ${kinds.join(", ")}`,
        left + 3,
        y + ROW_HEIGHT / 2,
        right - left - 6,
      );
    }
  }

  drawArrows() {
    const { range, followed } = this.scene;
    // A task belongs to a connection if the first thing that happens in it does.
    const starts = new Set(followed?.steps.map(({ parent }) => parent));
    const arrows = this.model.arrows.filter(
      ({ from, to }) =>
        from.start <= range.to && to.start >= range.from && (!followed || starts.has(to)),
    );
    this.use(followed ? "ink" : "faint");
    this.pen.lineWidth = followed ? 2 : 1;
    for (const { from, to } of arrows.length <= MOST_ARROWS ? arrows : []) {
      const [x0, y0] = [this.xOf(from.start), this.yOf(from) + ROW_HEIGHT / 2];
      const [x1, y1] = [this.xOf(to.start), this.yOf(to) + ROW_HEIGHT / 2];
      const bend = Math.min(Math.max((x1 - x0) / 2, 16), 200);
      if (!Number.isNaN(y0 + y1)) {
        this.pen.stroke(
          new Path2D(`M${x0} ${y0} C${x0 + bend} ${y0} ${x1 - bend} ${y1} ${x1} ${y1}`),
        );
        this.pen.fill(new Path2D(`M${x1} ${y1} l-7 -4 v8 z`));
      }
    }
  }

  drawSelection() {
    const { selected } = this.scene;
    if (selected) {
      const left = Math.max(this.xOf(selected.start), -10);
      const width = Math.min(this.xOf(selected.end), this.width + 10) - left;
      const spread = Math.max(0, 5 - width / 2);
      this.use("ink");
      this.pen.lineWidth = 2;
      this.pen.strokeRect(
        left - spread,
        this.yOf(selected) - 1,
        width + 2 * spread,
        ROW_HEIGHT + 1,
      );
    }
  }
}
