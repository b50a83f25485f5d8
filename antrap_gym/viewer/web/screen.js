"use strict";
// A screen with its touches drawn on it. It takes nothing from the style sheets, so that a GIF can be made of it.

const INK = { intended: "#1667e8", executed: "#e8410b", trap: "#c026d3" };

const differ = (shot) =>
  JSON.stringify([shot.intended?.kind, shot.intended?.points]) !==
  JSON.stringify([shot.executed?.kind, shot.executed?.points]);

/** Whether the agent's touch did not land as it was meant to. */
const isAltered = (shot) => Boolean(shot.executed) && differ(shot);

const isLost = (shot) => shot.fate === "frozen" || shot.fate === "blocked";

function touchMark(touch, role, unit, lost) {
  const [[x, y], end] = touch.points;
  const radius = (role === "intended" ? 44 : 28) * unit;
  const shapes = () => {
    const ring = (r) => svg("circle", { cx: x, cy: y, r });
    const drawn = [ring(radius), touch.kind === "double_tap" && ring(radius + 24 * unit)];
    if (touch.kind === "long_press") {
      const half = radius + 20 * unit;
      drawn.push(svg("rect", { x: x - half, y: y - half, width: 2 * half, height: 2 * half, rx: 12 * unit }));
    }
    if (end) {
      const angle = Math.atan2(end[1] - y, end[0] - x);
      const barb = (turn) =>
        `${end[0] - 60 * unit * Math.cos(angle + turn)} ${end[1] - 60 * unit * Math.sin(angle + turn)}`;
      drawn.push(svg("path", { d: `M${x} ${y}L${end.join(" ")}M${barb(0.5)}L${end.join(" ")}L${barb(-0.5)}` }));
    }
    return drawn;
  };
  const dashes = lost && `${10 * unit} ${16 * unit}`;
  return svg(
    "g",
    { class: role, fill: "none", "stroke-linecap": "round", "stroke-linejoin": "round" },
    svg("g", { stroke: "#fff", "stroke-width": 16 * unit, opacity: 0.85 }, shapes()),
    svg("g", { stroke: INK[role], "stroke-width": 9 * unit, "stroke-dasharray": dashes }, shapes()),
    svg("circle", { cx: x, cy: y, r: (role === "intended" ? 6 : 14) * unit, fill: INK[role] }),
  );
}

function blank(width, height, unit) {
  const font = { fill: "#fff", "font-family": "sans-serif", "font-size": 76 * unit, "text-anchor": "middle" };
  const lines = ["This screen has changed", "since the run,", "so it is not shown."];
  return [
    svg("rect", { width, height, fill: "#5b6474" }),
    lines.map((line, i) => svg("text", { x: width / 2, y: height / 2 + (i - 1) * 110 * unit, ...font }, line)),
  ];
}

/** Observation `step` of an episode: `which` is "seen" or "true". With `crop`, only that part of it. */
function screenOf(episode, step, which = "seen", crop = null) {
  const shot = episode.shots[step];
  const [width, height] = shot.size;
  const unit = Math.min(width, height) / 1080;
  const boxes = episode.marks.filter((mark) => mark.step === step).flatMap((mark) => mark.boxes);
  const outline = {
    fill: "none",
    stroke: INK.trap,
    "stroke-width": 5 * unit,
    "stroke-dasharray": `${14 * unit} ${10 * unit}`,
  };
  const box = crop ?? [0, 0, width, height];
  return svg(
    "svg",
    {
      viewBox: box.join(" "),
      class: "screen",
      role: "img",
      "aria-label": `Screen ${step}`,
      style: { "--ratio": box[2] / box[3] },
    },
    shot[which]
      ? svg("image", { href: episode.pictures[shot[which]], width, height, preserveAspectRatio: "none" })
      : blank(width, height, unit),
    boxes.map(([left, top, right, bottom]) =>
      svg("rect", { x: left, y: top, width: right - left, height: bottom - top, ...outline }),
    ),
    shot.intended && touchMark(shot.intended, "intended", unit, isLost(shot)),
    isAltered(shot) && touchMark(shot.executed, "executed", unit, isLost(shot)),
  );
}

/** A close-up of a displaced touch, since an offset of 30 pixels cannot be seen on a whole screen. */
function closeUp(episode, step) {
  const shot = episode.shots?.[step];
  if (!shot?.intended || !isAltered(shot)) return null;
  const [[x, y], [x2, y2]] = [shot.intended.points[0], shot.executed.points[0]];
  const [width, height] = [0.6, 0.25].map((share) => share * Math.min(...shot.size));
  if (Math.hypot(x2 - x, y2 - y) > height / 2) return null;
  const corner = (middle, length, side) => Math.max(0, Math.min(middle - length / 2, side - length));
  const crop = [corner((x + x2) / 2, width, shot.size[0]), corner((y + y2) / 2, height, shot.size[1]), width, height];
  return h("div", { class: "close-up" }, screenOf(episode, step, shot.true ? "true" : "seen", crop));
}
