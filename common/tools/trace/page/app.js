// Keys, buttons and the pointer.
"use strict";

const NARROWEST_RANGE = 500;

class Viewer {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));
    this.connections = /** @type {HTMLSelectElement} */ (byId("connections"));
    this.timeline = new Timeline(this.canvas, model);
    /** @type {Scene} */
    this.scene = { range: { from: 0, to: model.length }, selected: undefined, followed: undefined };
    this.frame = 0;
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.timeline.draw(this.scene));
  }

  /** @param {TimeRange} range */
  look({ from, to }) {
    const width = Math.min(Math.max(to - from, NARROWEST_RANGE), 1.2 * this.model.length);
    const middle = Math.min(Math.max((from + to) / 2, 0), this.model.length);
    this.scene.range = { from: middle - width / 2, to: middle + width / 2 };
    byId("view").textContent =
      `Showing ${formatTime(width)} from ${(Math.max(0, this.scene.range.from) / 1e6).toFixed(3)} ms`;
    this.redraw();
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} [around] The time that stays where it is: the selected event's, if it is in view.
   */
  zoom(factor, around) {
    const { from, to } = this.scene.range;
    const selected = this.scene.selected?.start ?? NaN;
    const fixed = around ?? (selected >= from && selected <= to ? selected : (from + to) / 2);
    this.look({ from: fixed - (fixed - from) * factor, to: fixed + (to - fixed) * factor });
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
      showStep(step);
      this.redraw();
    }
  }

  /**
   * @param {1 | -1} direction
   * @param {boolean} sameThread
   */
  step(direction, sameThread) {
    const { selected, followed, range } = this.scene;
    const steps = followed?.steps ?? this.model.steps;
    const here = selected?.index ?? -1;
    let place =
      direction > 0
        ? firstIndex(steps, ({ index }) => index > here)
        : firstIndex(steps, ({ index }) => index >= here) - 1;
    while (sameThread && steps[place] && steps[place].lane !== selected?.lane) {
      place += direction;
    }
    const step = steps[place];
    this.select(step);
    if (step && (step.start < range.from || step.start > range.to)) {
      this.pan((step.start - range.from) / (range.to - range.from) - 0.3);
    }
  }

  /** @param {number} id Zero for none. */
  follow(id) {
    this.scene.followed = this.model.connections.get(id);
    this.connections.value = String(id);
    showJourney(this.scene.followed);
    this.redraw();
  }

  /** @param {number} id */
  pickConnection(id) {
    this.follow(id);
    const steps = this.scene.followed?.steps;
    byId("caption").textContent = steps
      ? "Other events are faint, and stepping keeps to this connection."
      : "";
    if (steps) {
      this.select(steps[0]);
      this.look(rangeOf(steps[0].start, steps[steps.length - 1].end));
    }
  }

  /** @param {Sight} sight */
  visit(sight) {
    byId("caption").textContent = sight.caption;
    this.follow(sight.follow);
    this.select(sight.step);
    this.look(sight.range);
  }
}

/** @param {Viewer} viewer */
function wireMenus(viewer) {
  const sights = findSights(viewer.model);
  const menu = /** @type {HTMLSelectElement} */ (byId("sights"));
  sights.forEach(({ title }) => menu.add(new Option(title)));
  menu.onchange = () => viewer.visit(sights[menu.selectedIndex]);

  const { connections } = viewer;
  connections.add(new Option("all events", "0"));
  for (const { id, peer } of viewer.model.connections.values()) {
    connections.add(new Option(`channel ${id}, ${peer}`, String(id)));
  }
  connections.disabled = connections.length === 1;
  connections.onchange = () => viewer.pickConnection(Number(connections.value));
  viewer.visit(sights[0]);
}

/** @param {Viewer} viewer */
function wireKeys(viewer) {
  /** @type {[string, string[], (event: {shiftKey: boolean}) => void][]} */
  const actions = [
    ["previous", ["ArrowLeft"], ({ shiftKey }) => viewer.step(-1, shiftKey)],
    ["next", ["ArrowRight"], ({ shiftKey }) => viewer.step(1, shiftKey)],
    ["zoom-in", ["+", "="], () => viewer.zoom(0.5)],
    ["zoom-out", ["-"], () => viewer.zoom(2)],
    ["fit", ["0"], () => viewer.look({ from: 0, to: viewer.model.length })],
  ];
  actions.forEach(([button, , act]) => (byId(button).onclick = act));
  document.onkeydown = (event) => {
    const action = actions.find(([, keys]) => keys.includes(event.key));
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action[2](event);
    }
  };
}

/** @param {Viewer} viewer */
function wirePointer(viewer) {
  const { canvas, timeline } = viewer;
  let [lastX, dragged] = [0, 0];
  canvas.onpointerdown = (event) => {
    [lastX, dragged] = [event.clientX, 0];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) {
      viewer.pan((lastX - event.clientX) / timeline.width);
      [lastX, dragged] = [event.clientX, dragged + Math.abs(lastX - event.clientX)];
    } else {
      canvas.title = timeline.stepAt(event.offsetX, event.offsetY)?.name ?? "";
    }
  };
  canvas.onclick = (event) =>
    dragged < 4 && viewer.select(timeline.stepAt(event.offsetX, event.offsetY));

  // Inside another page, the plain wheel has to go on scrolling that page.
  const isEmbedded = window !== window.top;
  byId("wheel").textContent = isEmbedded ? "Ctrl-scroll" : "scroll";
  canvas.onwheel = (event) => {
    if (event.ctrlKey || !isEmbedded) {
      event.preventDefault();
      viewer.zoom(Math.exp(event.deltaY / 300), timeline.timeAt(event.offsetX));
      viewer.pan(event.deltaX / timeline.width);
    }
  };
}

function main() {
  const trace = /** @type {Trace} */ (JSON.parse(byId("trace").textContent));
  const viewer = new Viewer(buildModel(trace));
  showSummary(trace, viewer.model);
  wireMenus(viewer);
  wireKeys(viewer);
  wirePointer(viewer);
  addEventListener("resize", () => viewer.redraw());
  matchMedia("(prefers-color-scheme: dark)").onchange = () => viewer.redraw();
}

main();
