// What is in view and what is picked, and the ways to change them.
"use strict";
/* exported Viewer */

const NARROWEST_RANGE = 500;

/** @typedef {(step: Step) => boolean} Wanted */

class Viewer {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.sights = /** @type {HTMLSelectElement} */ (byId("sights"));
    this.connections = /** @type {HTMLSelectElement} */ (byId("connections"));
    this.timeline = new Timeline(model);
    /** @type {Scene} */
    this.scene = this.timeline.scene;
    /** What the caption is about. @type {Sight | undefined} */
    this.sight = undefined;
    this.frame = 0;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.timeline.draw();
    });
  }

  /** The menu names no sight once the reader has moved, so that any can be picked again. */
  moved() {
    this.sights.selectedIndex = 0;
    const { range, followed } = this.scene;
    const { step, follow } = this.sight ?? {};
    const isInView = step !== undefined && step.start <= range.to && step.end >= range.from;
    byId("caption").style.visibility = isInView && follow === (followed?.id ?? 0) ? "" : "hidden";
    this.redraw();
  }

  /** @param {number} width */
  allowedWidth(width) {
    return Math.min(Math.max(width, NARROWEST_RANGE), 1.2 * this.model.length);
  }

  /** @param {TimeRange} range */
  look({ from, to }) {
    const width = this.allowedWidth(to - from);
    const left = Math.min(Math.max((from + to - width) / 2, -width), this.model.length);
    this.scene.range = { from: left, to: left + width };
    byId("view").textContent =
      `Showing ${formatTime(width)} from ${(Math.max(0, left) / 1e6).toFixed(3)} ms`;
    this.moved();
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} [around] The time that stays where it is: the selected event's, if it is in view.
   */
  zoom(factor, around) {
    const { from, to } = this.scene.range;
    const selected = this.scene.selected?.start ?? NaN;
    const fixed = around ?? (selected >= from && selected <= to ? selected : (from + to) / 2);
    // The limit comes first. Applied afterwards, it would move that time.
    const scale = this.allowedWidth((to - from) * factor) / (to - from);
    this.look({ from: fixed - (fixed - from) * scale, to: fixed + (to - fixed) * scale });
  }

  /** @param {number} share Of the width, to the right. */
  pan(share) {
    const { from, to } = this.scene.range;
    this.look({ from: from + share * (to - from), to: to + share * (to - from) });
  }

  /** @param {Step | undefined} step */
  select(step) {
    if (step) {
      this.scene.selected = step;
      showStep(step, this.model);
      this.moved();
    }
  }

  /** Picks `step`, and brings it into view both ways. @param {Step | undefined} step */
  goTo(step) {
    if (step) {
      const { from, to } = this.scene.range;
      this.select(step);
      if (step.start < from || step.start > to) {
        this.pan((step.start - from) / (to - from) - 0.3);
      }
      this.timeline.reveal(step);
    }
  }

  /** The steps that stepping visits. */
  get steps() {
    return this.scene.followed?.steps ?? this.model.steps;
  }

  /**
   * The nearest step in that direction which is wanted.
   * @param {1 | -1} direction
   * @param {Wanted} isWanted
   */
  next(direction, isWanted) {
    const here = this.scene.selected?.index ?? -1;
    return direction > 0
      ? this.steps.find((step) => step.index > here && isWanted(step))
      : this.steps.findLast((step) => step.index < here && isWanted(step));
  }

  /**
   * @param {1 | -1} direction
   * @param {boolean} sameThread
   */
  step(direction, sameThread) {
    const lane = this.scene.selected?.lane;
    this.goTo(this.next(direction, (step) => !sameThread || step.lane === lane));
  }

  /** Goes to a step that may be far off, at a scale at which it can be read. @param {Step} [step] */
  jumpTo(step) {
    if (step) {
      const top = outermost(step);
      const isSpeck = top.end - top.start > 20 * (step.end - step.start);
      const { start, end } = isSpeck && step.isSpan ? step : top;
      this.look(rangeOf(start, end));
      this.goTo(step);
    }
  }

  /** @param {number} id Zero for none. */
  follow(id) {
    this.scene.followed = this.model.connections.get(id);
    this.connections.value = String(id);
    this.moved();
  }

  /** @param {number} id */
  pickConnection(id) {
    const steps = this.model.connections.get(id)?.steps;
    if (steps) {
      this.visit({
        title: "",
        caption: "Other events are faint, and stepping keeps to this connection.",
        range: rangeOf(steps[0].start, steps[steps.length - 1].end),
        step: steps[0],
        follow: id,
      });
    } else {
      this.follow(0);
    }
  }

  /** @param {Sight} sight */
  visit(sight) {
    this.sight = sight;
    byId("caption").textContent = sight.caption;
    this.follow(sight.follow);
    this.look(sight.range);
    this.goTo(sight.step);
  }
}
