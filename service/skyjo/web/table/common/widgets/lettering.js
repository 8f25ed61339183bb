// The digits on the cards and the letters of the game's name, as strokes.
// A font would not look the same on every device.
import { svg } from "../browser/dom.js";

const GAP = 6;
/**
 * Each character's width, and its path in a box that is 40 high.
 * @type {Record<string, [number, string]>}
 */
const GLYPHS = {
  "-": [14, "M2 21h10"],
  0: [24, "M12 2C5 2 2 9 2 20s3 18 10 18 10-7 10-18S19 2 12 2z"],
  1: [14, "M2 8.5L11 2v36"],
  2: [24, "M3 9.5C4 5 7.5 2 12 2c5.5 0 9.5 3.5 9.5 9C21.5 20 10 27 3 38h19"],
  3: [24, "M3.5 6.5C5 4 8 2 12 2c5 0 8.5 3.2 8.5 8.2S16.5 19 11 19c6.5 0 11 3.5 11 9.3S17.5 38 12 38c-4.5 0-8-2-9.5-5"],
  4: [26, "M19 38V2L1 29h24"],
  5: [24, "M20 2H6L4 18c2-1.8 5-2.8 8-2.8 6 0 10 4.5 10 11.3S17.5 38 11.5 38c-4 0-7-1.7-9-4.5"],
  6: [24, "M17.5 2C8 4 1.5 14 1.5 27.5a10.5 10.5 0 0 0 21 0 10.5 10.5 0 0 0-21 0"],
  7: [24, "M2 2h20L9 38"],
  8: [24, "M12 18.5a8.7 8.3 0 1 1 .1 0 10.3 9.8 0 1 1-.1 0z"],
  9: [24, "M6.5 38C16 36 22.5 26 22.5 12.5a10.5 10.5 0 0 0-21 0 10.5 10.5 0 0 0 21 0"],
  S: [
    26,
    "M22.5 6.5C20.5 3.5 17 2 13 2 7.5 2 3.5 5.5 3.5 10.5 3.5 22 23.5 17 23.5 29c0 5.5-4.5 9-10.5 9-4.5 0-8.5-2-10.5-5",
  ],
  K: [26, "M3 2v36M22 2L3 24M11 16l13 22"],
  Y: [28, "M2 2l12 20L26 2M14 22v16"],
  J: [22, "M20 2v26c0 6-3.5 10-9 10-4.5 0-8-2.5-9-7"],
  O: [32, "M16 2C7 2 2 10 2 20s5 18 14 18 14-8 14-18S25 2 16 2z"],
};

/**
 * Makes a picture of a text, which may have only the characters of `GLYPHS`.
 * @param {string} text
 */
export function lettering(text) {
  let x = 0;
  const strokes = [...text].map((character) => {
    const [width, d] = GLYPHS[character];
    const stroke = svg("path", { d, transform: `translate(${x})` });
    x += width + GAP;
    return stroke;
  });
  return svg("svg", { class: "lettering", viewBox: `-4 -4 ${x - GAP + 8} 48`, "aria-hidden": true }, ...strokes);
}
