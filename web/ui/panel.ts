// The side panel and its tabs.
import type { Player } from "../../js/viewer/state/player.js";
import { setPressed } from "../../js/viewer/ui/dom.js";
import { byId, onClick } from "./dom.js";

const TABS = ["nodes", "scene", "file"] as const;
type Tab = (typeof TABS)[number];

/** Values that change faster than this cannot be read. */
const LIVE_MILLISECONDS = 100;

export class Panel {
  readonly #panel = byId("panel");
  readonly #switch = onClick("panel-switch", () => this.#setOpen(Boolean(this.#panel.hidden)));
  readonly #player: Player;
  readonly #refreshers = new Map<Tab, () => void>();
  #tab: Tab = "nodes";
  #lastRefresh = 0;

  constructor(player: Player) {
    this.#player = player;
    for (const [position, tab] of TABS.entries()) {
      onClick(`${tab}-tab`, () => this.#show(tab)).addEventListener("keydown", (event) => {
        const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        this.#show(TABS[(position + step) % TABS.length]);
        byId(`${this.#tab}-tab`).focus();
      });
    }
    this.#show("nodes");
    this.#setOpen(matchMedia("(min-width: 721px)").matches);
    player.on("model", () => {
      // A snapshot's nodes have no names or values.
      this.#switch.hidden = !player.model?.origin;
      if (this.#switch.hidden) this.#setOpen(false);
    });
    let { selected } = player;
    player.on("selection", () => {
      if (player.selected >= 0 && player.selected !== selected) this.#show("nodes");
      selected = player.selected;
    });
    player.on(["selection", "controls", "display"], () => this.refresh());
    player.on("pose", () => {
      if (!player.playing || performance.now() - this.#lastRefresh > LIVE_MILLISECONDS) this.refresh();
    });
  }

  /** Calls `refresh` as the pose changes, while that tab can be seen. */
  live(tab: Tab, refresh: () => void): void {
    this.#refreshers.set(tab, refresh);
  }

  search(): void {
    if (this.#switch.hidden) return;
    this.#setOpen(true);
    this.#show("nodes");
    byId<HTMLInputElement>("search").focus();
  }

  refresh(): void {
    this.#lastRefresh = performance.now();
    if (this.#player.model && !this.#panel.hidden) this.#refreshers.get(this.#tab)?.();
  }

  #setOpen(open: boolean): void {
    this.#panel.hidden = !open;
    setPressed(this.#switch, open);
    this.refresh();
  }

  #show(chosen: Tab): void {
    this.#tab = chosen;
    for (const tab of TABS) {
      byId(`${tab}-page`).hidden = tab !== chosen;
      byId(`${tab}-tab`).setAttribute("aria-selected", String(tab === chosen));
      byId(`${tab}-tab`).tabIndex = tab === chosen ? 0 : -1;
    }
    this.refresh();
  }
}
