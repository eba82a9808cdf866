// Menus, keys, buttons, the search box and the pointer.
"use strict";

const IS_EMBEDDED = window !== window.top;

/** @param {Viewer} viewer */
function wireMenus(viewer) {
  const { sights: menu, connections } = viewer;
  const sights = findSights(viewer.model);
  sights.forEach(({ title }) => menu.add(new Option(title)));
  /** @param {number} entry */
  const show = (entry) => {
    viewer.visit(sights[entry - 1]);
    menu.selectedIndex = entry;
  };
  menu.onchange = () => show(menu.selectedIndex);

  connections.add(new Option("all events", "0"));
  for (const { id, peer } of viewer.model.connections.values()) {
    connections.add(new Option(`channel ${id}, ${peer}`, String(id)));
  }
  connections.disabled = connections.length === 1;
  connections.onchange = () => viewer.pickConnection(Number(connections.value));
  show(1);
}

/** Whether a message first appears here, and is not just passed on. @param {Step} step */
function isNewMessage({ name, fields, parent }) {
  const isPassedOn =
    parent?.name === name &&
    parent.fields.message === fields.message &&
    parent.fields.text === fields.text;
  return (name === "channelRead" || name === "write") && !isPassedOn;
}

/** @param {Viewer} viewer */
function wireKeys(viewer) {
  /** @type {[string, string[], (event: {shiftKey: boolean}) => void][]} */
  const actions = [
    ["previous", ["ArrowLeft"], ({ shiftKey }) => viewer.step(-1, shiftKey)],
    ["next", ["ArrowRight"], ({ shiftKey }) => viewer.step(1, shiftKey)],
    [
      "next-message",
      ["m", "M"],
      ({ shiftKey }) => viewer.jumpTo(viewer.next(shiftKey ? -1 : 1, isNewMessage)),
    ],
    ["zoom-in", ["+", "="], () => viewer.zoom(0.5)],
    ["zoom-out", ["-"], () => viewer.zoom(2)],
    ["fit", ["0"], () => viewer.look({ from: 0, to: viewer.model.length })],
  ];
  actions.forEach(([button, , act]) => (byId(button).onclick = act));
  document.onkeydown = (event) => {
    const action = actions.find(([, keys]) => keys.includes(event.key));
    const isTyping = event.target instanceof HTMLInputElement;
    if (action && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action[2](event);
    }
  };
}

/** @param {Viewer} viewer */
function wireSearch(viewer) {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.oninput = () => (byId("matches").textContent = "");
  box.onkeydown = ({ key, shiftKey }) => {
    const text = box.value.toLowerCase();
    if (key !== "Enter" || text === "") {
      return;
    }
    /** @type {Wanted} */
    const matches = ({ name, fields }) =>
      [name, ...Object.values(fields)].join(" ").toLowerCase().includes(text);
    const all = viewer.steps.filter(matches);
    const found = viewer.next(shiftKey ? -1 : 1, matches) ?? all.at(shiftKey ? -1 : 0);
    viewer.jumpTo(found);
    byId("matches").textContent = found
      ? `${formatCount(all.indexOf(found) + 1)} of ${formatCount(all.length)}`
      : `none${viewer.scene.followed ? " on this connection" : ""}`;
  };
}

/** @param {Viewer} viewer */
function wirePointer(viewer) {
  const { timeline } = viewer;
  const { canvas, scroller } = timeline;
  let [lastX, lastY, dragged] = [0, 0, 0];
  canvas.onpointerdown = (event) => {
    [lastX, lastY, dragged] = [event.clientX, event.clientY, 0];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) {
      const [left, up] = [lastX - event.clientX, lastY - event.clientY];
      viewer.pan(left / timeline.width);
      scroller.scrollTop += up;
      [lastX, lastY, dragged] = [event.clientX, event.clientY, dragged + Math.hypot(left, up)];
    } else {
      canvas.title = timeline.stepAt(event.offsetX, event.offsetY)?.name ?? "";
    }
  };
  canvas.onclick = (event) =>
    dragged < 4 && viewer.select(timeline.stepAt(event.offsetX, event.offsetY));
  scroller.onscroll = () => viewer.redraw();

  // Inside another page, the plain wheel has to go on scrolling.
  byId("wheel").textContent = IS_EMBEDDED ? "Ctrl-scroll" : "scroll";
  canvas.onwheel = (event) => {
    if (event.ctrlKey || !IS_EMBEDDED) {
      event.preventDefault();
      const pixels = [1, 32, 600][event.deltaMode]; // a wheel may count lines or pages
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        viewer.pan((pixels * event.deltaX) / timeline.width);
      } else {
        viewer.zoom(Math.exp((pixels * event.deltaY) / 300), timeline.timeAt(event.offsetX));
      }
    }
  };
}

/** The system's scheme, or that of the page whose frame this is in. @param {Viewer} viewer */
function wireScheme(viewer) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {boolean | undefined} */
  let parentIsDark;
  const apply = () => {
    document.documentElement.classList.toggle("dark", parentIsDark ?? system.matches);
    viewer.redraw();
  };
  system.onchange = apply;
  addEventListener("message", ({ source, data }) => {
    if (source === parent && typeof data.isDark === "boolean") {
      parentIsDark = data.isDark;
      apply();
    }
  });
  apply();
}

function main() {
  document.body.classList.toggle("embedded", IS_EMBEDDED);
  const trace = /** @type {Trace} */ (JSON.parse(byId("trace").textContent));
  const viewer = new Viewer(buildModel(trace));
  showSummary(trace, viewer.model);
  wireMenus(viewer);
  wireKeys(viewer);
  wireSearch(viewer);
  wirePointer(viewer);
  wireScheme(viewer);
  new ResizeObserver(() => {
    viewer.redraw();
    parent.postMessage({ timelineHeight: document.body.offsetHeight }, "*"); // for a frame to fit
  }).observe(document.body);
}

main();
