// Line icons on a 24 by 24 grid.
import { button, named } from "./dom.js";

const PATHS = {
  logo: "M7 4.5v15L20 12zM7 4.5 11.5 12 7 19.5M11.5 12H20",
  play: "M8.5 5.5v13L19 12z",
  pause: "M7 6h3v12H7zM14 6h3v12h-3z",
  back: "M6 6v12M18 6v12l-8.5-6z",
  forward: "M18 6v12M6 6v12l8.5-6z",
  loop: "M4 12v-1a4 4 0 0 1 4-4h12l-3-3M20 12v1a4 4 0 0 1-4 4H4l3 3",
  open: "M3 18V6a1 1 0 0 1 1-1h5l2 2.5h7a1 1 0 0 1 1 1V11M3 18.5 6 11h16l-3 8H3.5",
  save: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  files: "M9 6h11M9 12h11M9 18h11M4.5 6h.1M4.5 12h.1M4.5 18h.1",
  panel: "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM15 5v14",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z",
  follow: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 2v6M12 16v6M2 12h6M16 12h6",
  hide: "M2.5 12C7 4.5 17 4.5 21.5 12 17 19.5 7 19.5 2.5 12zM4 20 20 4",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  twist: "M9 6l6 6-6 6",
  ground: "M7 6h10l5 12H2zM12 6v12M4.8 11.5h14.4",
  shadows: "M12 3a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM6 18.5h14M11 21.5h6",
  range: "M8 5H5v14h3M16 5h3v14h-3M9.5 12h5",
  rangeStart: "M10 5H6v14h4M19 12h-8M14 9l-3 3 3 3",
  rangeEnd: "M14 5h4v14h-4M5 12h8M10 9l3 3-3 3",
  previousEvent: "M8 7l-5 5 5 5M16 7.5l4.5 4.5-4.5 4.5-4.5-4.5z",
  nextEvent: "M16 7l5 5-5 5M8 7.5l4.5 4.5L8 16.5 3.5 12z",
  ruler: "M3 16 16 3l5 5L8 21zM7.5 11.5l2 2M11.5 7.5l2 2",
  path: "M4 19c9 2 10-3 7-6.5S9 4 16 5.5M19 3.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  rename: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  remove: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  empty: "M12 6v12M6 12h12",
  joint: "M4 20l2-9 14-7-7 14zM6 11l7 7",
  mesh: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  light: "M9.5 21h5M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
};

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function icon(name: IconName, holder: HTMLElement = document.createElement("i")): HTMLElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  holder.setAttribute("aria-hidden", "true");
  holder.replaceChildren(svg);
  return holder;
}

export function iconButton(name: IconName, label: string, action: () => void, key?: string): HTMLButtonElement {
  return named(button("quiet", action, icon(name)), label, key);
}
