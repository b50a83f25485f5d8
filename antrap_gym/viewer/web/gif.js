"use strict";
// An episode as an animated GIF. It is made in the browser, since a static site has no server, and browsers write no GIFs.

const GIF = { shortSide: 360, caption: 76, delay: 120, trapDelay: 280 };

/** A palette of the 256 commonest colours at 5 bits a channel, and each pixel's place in it. */
function quantize(rgba) {
  const bins = new Uint16Array(rgba.length / 4);
  const sums = new Map();
  for (let i = 0; i < bins.length; i++) {
    const r = rgba[4 * i],
      g = rgba[4 * i + 1],
      b = rgba[4 * i + 2];
    bins[i] = ((r >> 3) << 10) | ((g >> 3) << 5) | (b >> 3);
    const sum = sums.get(bins[i]) ?? sums.set(bins[i], [0, 0, 0, 0]).get(bins[i]);
    ((sum[0] += r), (sum[1] += g), (sum[2] += b), (sum[3] += 1));
  }
  const colors = [...sums]
    .sort((one, other) => other[1][3] - one[1][3])
    .map(([bin, [r, g, b, n]]) => [bin, r / n, g / n, b / n]);
  const palette = colors.slice(0, 256);
  const places = new Uint8Array(1 << 15);
  for (const [bin, r, g, b] of colors) {
    let least = Infinity;
    palette.forEach((color, place) => {
      const distance = (color[1] - r) ** 2 + (color[2] - g) ** 2 + (color[3] - b) ** 2;
      if (distance < least) [least, places[bin]] = [distance, place];
    });
  }
  const table = new Uint8ClampedArray(768);
  table.set(palette.flatMap((color) => color.slice(1)));
  return { table, pixels: bins.map((bin) => places[bin]) };
}

/** GIF's variant of LZW, for 8 bits a pixel, in its blocks of at most 255 bytes. */
function compress(pixels) {
  const [CLEAR, END] = [256, 257];
  const [bytes, codes] = [[], new Map()];
  let [bits, held, size, next, prefix] = [0, 0, 9, END + 1, pixels[0]];
  const emit = (code) => {
    bits |= code << held;
    for (held += size; held >= 8; held -= 8, bits >>= 8) bytes.push(bits & 255);
    if (next >= 1 << size && size < 12) size += 1;
  };
  emit(CLEAR);
  for (const pixel of pixels.subarray(1)) {
    const key = (prefix << 8) | pixel;
    if (codes.has(key)) {
      prefix = codes.get(key);
      continue;
    }
    emit(prefix);
    if (next < 4096) codes.set(key, next++);
    else {
      emit(CLEAR);
      codes.clear();
      [size, next] = [9, END + 1];
    }
    prefix = pixel;
  }
  emit(prefix);
  emit(END);
  if (held) bytes.push(bits);
  const blocks = [8];
  for (let i = 0; i < bytes.length; i += 255) blocks.push(Math.min(255, bytes.length - i), ...bytes.slice(i, i + 255));
  return [...blocks, 0];
}

async function paintFrame(context, episode, step, width, height) {
  const { caption } = GIF;
  const marks = episode.marks.filter((mark) => mark.step === step);
  const drawing = fill(screenOf(episode, step), { width, height }, []);
  drawing.removeAttribute("style");
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  context.fillStyle = marks.length ? "#86198f" : "#1c2230";
  context.fillRect(0, 0, width, height + caption);
  context.drawImage(image, 0, 0);
  const lines = episode.turns[step]
    ? [[`Step ${step}`, ...marks.map((mark) => mark.name)].join(" · "), episode.turns[step].action]
    : [`The end: ${episode.outcome}`, episode.ending];
  context.fillStyle = "#fff";
  [...lines, `${episode.task} · ${episode.condition}`].forEach((line, i) => {
    context.font = `${i ? "13px" : "bold 15px"} system-ui, sans-serif`;
    context.fillText(line.length > 56 ? `${line.slice(0, 55)}…` : line, 10, height + 23 + 21 * i, width - 20);
  });
  return marks.length || !episode.turns[step] ? GIF.trapDelay : GIF.delay;
}

async function saveGif(run, episode) {
  // A phone that is turned in mid-episode gets room for both ways.
  const fitted = episode.shots.map(({ size }) => size.map((side) => (GIF.shortSide * side) / Math.min(...size)));
  const [width, height] = [0, 1].map((axis) => Math.round(Math.max(...fitted.map((sides) => sides[axis]))));
  const size = [width, height + GIF.caption];
  const context = h("canvas", { width: size[0], height: size[1] }).getContext("2d", { willReadFrequently: true });
  const word = (n) => [n & 255, n >> 8];
  const bytes = (...parts) => Uint8Array.from(parts.flat(2));
  const parts = ["GIF89a", bytes(size.map(word), 0x70, 0, 0, 0x21, 0xff, 11), "NETSCAPE2.0", bytes(3, 1, 0, 0, 0)];
  for (const step of episode.shots.keys()) {
    const delay = await paintFrame(context, episode, step, width, height);
    const { table, pixels } = quantize(context.getImageData(0, 0, ...size).data);
    parts.push(
      bytes(0x21, 0xf9, 4, 0, word(delay), 0, 0, 0x2c, 0, 0, 0, 0, size.map(word), 0x87),
      table,
      bytes(compress(pixels)),
    );
  }
  const url = URL.createObjectURL(new Blob([...parts, bytes(0x3b)], { type: "image/gif" }));
  const words = [run.name.slice(-40), run.id, episode.task, episode.condition, episode.seed, episode.attempt];
  const name = words.join("-").replace(/[^\w.-]+/g, "_");
  h("a", { href: url, download: `${name}.gif` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
