// The node tree. Only the rows in sight exist as elements.
import type { Player } from "../../js/viewer/state/player.js";
import { element, setText } from "../../js/viewer/ui/dom.js";
import { count, nameOr } from "../../js/viewer/ui/format.js";
import { icon } from "../../js/viewer/ui/icons.js";
import type { Camera } from "../../js/viewer/view/camera.js";
import { byId } from "./dom.js";
import { Outline } from "./outline.js";

const ROW_PIXELS = matchMedia("(pointer: coarse)").matches ? 34 : 26;
const INDENT_PIXELS = 12;
const MOST_INDENTS = 12;
/** Browsers cap an element's height, so a longer list scrolls faster than its scroll bar. */
const TALLEST_PIXELS = 8_000_000;

export class Tree {
  readonly #view = byId("tree");
  readonly #list = this.#view.appendChild(element("div"));
  readonly #search = byId<HTMLInputElement>("search");
  readonly #player: Player;
  #outline: Outline | undefined;
  #elements = new Map<number, HTMLElement>();

  constructor(player: Player, camera: Camera) {
    this.#player = player;
    player.on("model", () => {
      this.#outline = player.model && new Outline(player.model.scene.nodes);
      this.#search.value = "";
      this.#clearRows();
    });
    player.on("selection", () => this.#reveal());
    player.on("visibility", () => this.#draw());
    new ResizeObserver(() => this.#reveal()).observe(this.#view);
    this.#view.addEventListener("scroll", () => this.#draw());
    this.#view.addEventListener("keydown", (event) => this.#onKey(event));
    this.#listenForClicks(camera);
    this.#search.addEventListener("input", () => {
      this.#outline?.search(this.#search.value);
      this.#clearRows();
      this.#reveal();
    });
    this.#search.addEventListener("keydown", (event) => {
      const best = this.#outline?.rows[0];
      if (best === undefined) return;
      // Enter goes on to release the focus, so that the arrows step through frames.
      if (event.key === "Enter" && this.#search.value.trim()) this.#choose(best);
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#view.focus();
      player.select(best);
    });
  }

  #clearRows(): void {
    this.#elements.clear();
    this.#list.replaceChildren();
    this.#view.scrollTop = 0;
  }

  /** While the user measures, a chosen node is one end of that. */
  #choose(node: number): void {
    if (this.#player.anchors) this.#player.addAnchor({ node, offset: [0, 0, 0] });
    else this.#player.select(node);
  }

  /** A first click opens the inspector, which may then lie under the pointer. The second is still meant for the row. */
  #listenForClicks(camera: Camera): void {
    let clicked = -1;
    const onClick = (event: MouseEvent) => {
      if (event.detail === 2 && clicked >= 0) {
        event.stopPropagation();
        getSelection()?.removeAllRanges();
        return camera.frameNode(clicked);
      }
      const row = (event.target as Element).closest<HTMLElement>(".row");
      const node = Number(row?.dataset.node ?? -1);
      const twists = (event.target as Element).closest(".twist") !== null;
      clicked = twists ? -1 : node;
      if (twists) this.#setOpen(node, !this.#outline?.open[node]);
      else if (row) this.#choose(node);
    };
    addEventListener("click", onClick, { capture: true });
  }

  #setOpen(node: number, open: boolean): void {
    this.#outline?.setOpen(node, open);
    this.#draw();
  }

  #onKey(event: KeyboardEvent): void {
    const outline = this.#outline;
    if (!outline?.rows.length) return;
    const { rows, sizes, open, nodes, words } = outline;
    const node = this.#player.selected;
    const row = rows.indexOf(node);
    const page = Math.floor(this.#view.clientHeight / ROW_PIXELS);
    const branches = row >= 0 && words.length === 0 && sizes[node] > 1;
    const go = (to: number) => this.#player.select(rows[Math.max(0, Math.min(rows.length - 1, to))]);
    const actions: Record<string, () => unknown> = {
      Escape: () => this.#view.blur(),
      Enter: () => row >= 0 && this.#choose(node),
      ArrowDown: () => go(row + 1),
      ArrowUp: () => go(row - 1),
      PageDown: () => go(row + page),
      PageUp: () => go(row - page),
      Home: () => go(0),
      End: () => go(rows.length),
      ArrowRight: () => branches && (open[node] ? go(row + 1) : this.#setOpen(node, true)),
      ArrowLeft: () => {
        if (branches && open[node]) this.#setOpen(node, false);
        else if (words.length === 0 && nodes.parents[node] >= 0) this.#player.select(nodes.parents[node]);
      },
    };
    if (!actions[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** Sizes the list, and gives how many of its pixels pass for each pixel scrolled. */
  #fit({ rows }: Outline): number {
    const height = rows.length * ROW_PIXELS;
    this.#list.style.height = `${Math.min(height, TALLEST_PIXELS)}px`;
    const { clientHeight } = this.#view;
    return height > TALLEST_PIXELS ? (height - clientHeight) / (TALLEST_PIXELS - clientHeight) : 1;
  }

  #reveal(): void {
    const outline = this.#outline;
    const node = this.#player.selected;
    if (outline && node >= 0) {
      outline.reveal(node);
      const pace = this.#fit(outline);
      const top = outline.rows.indexOf(node) * ROW_PIXELS;
      const lowest = Math.ceil((top + ROW_PIXELS - this.#view.clientHeight) / pace);
      if (top >= 0) this.#view.scrollTop = Math.min(Math.floor(top / pace), Math.max(lowest, this.#view.scrollTop));
    }
    this.#draw();
  }

  #draw(): void {
    const outline = this.#outline;
    if (!outline) return;
    const { rows, depths, sizes, open, words } = outline;
    const pace = this.#fit(outline);
    const { scrollTop, clientHeight } = this.#view;
    const first = Math.max(0, Math.floor((scrollTop * pace) / ROW_PIXELS) - 4);
    const shown = [...rows.subarray(first, first + Math.ceil(clientHeight / ROW_PIXELS) + 9)];
    const levels = shown.map((node) => (words.length > 0 ? 0 : depths[node]));
    // Deep in a long chain, the rows in sight move left together.
    const outdent = Math.max(0, Math.min(Math.min(...levels), Math.max(...levels) - MOST_INDENTS));

    // A row that stays keeps its element, or a click that began on it would be lost.
    const elements = new Map(shown.map((node) => [node, this.#elements.get(node) ?? createRow(outline, node)]));
    for (const [node, row] of this.#elements) if (!elements.has(node)) row.remove();
    this.#elements = elements;
    for (const [at, [node, row]] of [...elements].entries()) {
      row.style.top = `${(first + at) * ROW_PIXELS - scrollTop * (pace - 1)}px`;
      row.style.paddingLeft = `${Math.min(levels[at] - outdent, MOST_INDENTS) * INDENT_PIXELS}px`;
      row.setAttribute("aria-level", String(levels[at] + 1));
      row.setAttribute("aria-selected", String(node === this.#player.selected));
      if (words.length === 0 && sizes[node] > 1) row.setAttribute("aria-expanded", String(open[node] === 1));
      else row.removeAttribute("aria-expanded");
      row.classList.toggle("dimmed", this.#player.model?.hiddenNodes.has(node));
      if (this.#list.children[at] !== row) this.#list.insertBefore(row, this.#list.children[at] ?? null);
    }
    this.#view.setAttribute("aria-activedescendant", elements.get(this.#player.selected)?.id ?? "");
    const total = words.length > 0 ? count(rows.length, "match", "matches") : count(sizes.length, "node");
    setText(byId("match-count"), total);
  }
}

function createRow(outline: Outline, node: number): HTMLElement {
  const { nodes, words } = outline;
  const name = nameOr(nodes.names[node], "Node", node);
  const twist = icon("twist", element("i", "twist"));
  const row = element("div", "row", twist, icon(nodes.kinds[node]), element("span", "", name));
  // A search lists nodes without their parents, so only a path tells namesakes apart. Its end matters most.
  const path = words.length > 0 && outline.hasNamesake(node) ? nodes.path(node) : undefined;
  if (path) row.append(element("small", "", element("bdi", "", path)));
  row.setAttribute("role", "treeitem");
  row.id = `node-${node}`;
  row.title = path ?? name;
  row.dataset.node = String(node);
  row.style.height = `${ROW_PIXELS}px`;
  return row;
}
