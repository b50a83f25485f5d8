"use strict";
// Learning curves.

const PLOT = { width: 440, height: 230, left: 46, right: 14, top: 10, bottom: 36 };

/** Round numbers that span the range. */
function ticks(low, high, least = 0) {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 4, least);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

/** Where the pointer is, in a picture's own units. */
const pointIn = (picture, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());

function lineChart(chart) {
  const { width, height, left, right, top, bottom } = PLOT;
  const known = chart.series.flatMap((series) => series.points).filter(([, y]) => y != null);
  const span = (axis) => [Math.min, Math.max].map((pick) => known.reduce((end, point) => pick(end, point[axis]), 0));
  const xs = ticks(...span(0), 1);
  const ys = chart.share ? [0, 0.25, 0.5, 0.75, 1] : ticks(...span(1));
  const toX = (x) => left + ((x - xs[0]) / (xs.at(-1) - xs[0])) * (width - left - right);
  const toY = (y) => height - bottom - ((y - ys[0]) / (ys.at(-1) - ys[0])) * (height - top - bottom);
  const color = (i) => ({ "--line": `var(--series-${i % 11})` });
  const lines = chart.series.map(({ name, points }, i) => {
    const moves = points.map(([x, y], j) =>
      y == null ? "" : `${points[j - 1]?.[1] == null ? "M" : "L"}${toX(x)} ${toY(y)}`,
    );
    const dots = points.length > 40 ? [] : points.filter(([, y]) => y != null);
    return svg(
      "g",
      { class: "series", style: color(i) },
      svg("path", { d: moves.join("") }, svg("title", null, name)),
      dots.map(([x, y]) => svg("circle", { cx: toX(x), cy: toY(y), r: 2.5 })),
    );
  });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "chart", role: "img", "aria-label": chart.title },
    ys.map((y) => [
      svg("line", { x1: left, x2: width - right, y1: toY(y), y2: toY(y) }),
      svg("text", { x: left - 6, y: toY(y) + 4, "text-anchor": "end" }, chart.share ? `${100 * y}%` : y),
    ]),
    xs.map((x) => svg("text", { x: toX(x), y: height - bottom + 16, "text-anchor": "middle" }, x)),
    svg("text", { x: (left + width - right) / 2, y: height - 3, "text-anchor": "middle" }, "training step"),
    lines,
  );
  const legend = chart.series.map(({ name }, i) => h("span", { style: color(i) }, name));
  const pointer = picture.appendChild(svg("g", { class: "pointer" }));
  const read = (event) => {
    const [at, steps] = [pointIn(picture, event).x, known.map(([x]) => x)];
    const step = steps.reduce((best, x) => (Math.abs(toX(x) - at) < Math.abs(toX(best) - at) ? x : best), steps[0] ?? 0);
    const label = { x: toX(step), y: top + 10, "text-anchor": toX(step) > width / 2 ? "end" : "start" };
    put(pointer, svg("line", { x1: toX(step), x2: toX(step), y1: top, y2: toY(ys[0]) }), svg("text", label, `step ${step}`));
    chart.series.forEach(({ name, points }, i) => {
      const y = points.find(([x]) => x === step)?.[1];
      put(legend[i], name, y != null && h("b", null, ` ${chart.share ? `${percent(y)}%` : y.toPrecision(4)}`));
    });
  };
  for (const kind of ["pointermove", "pointerdown"]) picture.addEventListener(kind, read);
  return h("figure", { class: "card" }, h("h3", null, chart.title), picture, h("p", { class: "legend" }, legend));
}
