// What a timeline puts on its canvas, which a test cannot ask the DOM for.

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{text: string, left: number, right: number, y: number, isTitle: boolean}} Label
 * @typedef {{texts: Label[], outlined: number, height: number}} Drawn `outlined` is the top of the picked event.
 */

/** From now on, notes the text and the outline of each picture. @param {Page} page */
export function watchPen(page) {
  return page.evaluate(() => {
    const pen = CanvasRenderingContext2D.prototype;
    const { fillText, strokeRect, scale } = pen;
    /** @type {Drawn} */
    const seen = { texts: [], outlined: NaN, height: 0 };
    Reflect.set(window, "seen", seen);
    pen.scale = function (x, y) {
      Object.assign(seen, { texts: [], outlined: NaN, height: this.canvas.clientHeight });
      scale.call(this, x, y);
    };
    pen.fillText = function (text, left, top, room = Infinity) {
      const shift = this.getTransform().f;
      const right = left + Math.min(this.measureText(text).width, room);
      if (top === 11 || top + shift > 28) {
        // and so it is not hidden under the axis
        seen.texts.push({
          text,
          left,
          right,
          y: top + shift,
          isTitle: left === 4 && this.font.includes("bold"),
        });
      }
      fillText.call(this, text, left, top, room);
    };
    pen.strokeRect = function (x, y, width, height) {
      seen.outlined = this.getLineDash().length === 0 ? y + this.getTransform().f : seen.outlined;
      strokeRect.call(this, x, y, width, height);
    };
  });
}

/**
 * @param {Page} page
 * @returns {Promise<Drawn>}
 */
export function drawn(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return Reflect.get(window, "seen");
  });
}

/** @param {Label[]} labels */
export function collisions(labels) {
  return labels.filter((a, i) =>
    labels
      .slice(0, i)
      .some((b) => Math.abs(a.y - b.y) < 10 && a.left < b.right && b.left < a.right),
  );
}
