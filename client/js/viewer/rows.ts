import { element } from "./dom.js";

const keptLetters = 12;
const segmenter = new Intl.Segmenter();

/** Returns a line of text that gives way in its middle, since names differ most at their two ends. */
export function keepingEnd(className: string, text: string): HTMLElement {
  const letters = [...segmenter.segment(text)].map(({ segment }) => segment);
  const [start, end] = [letters.slice(0, -keptLetters).join(""), letters.slice(-keptLetters).join("")];
  return element("span", `squeezed ${className}`, element("span", "", start), element("span", "", end));
}
