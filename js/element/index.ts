// Defines <rigreel-viewer>. On a server, where there are no elements, it only exports the class.
import { RigreelViewer } from "./element.js";

export type { RigreelSelection, RigreelViewerEventMap } from "./events.js";
export { RigreelViewer };

declare global {
  interface HTMLElementTagNameMap {
    "rigreel-viewer": RigreelViewer;
  }
}

if (globalThis.customElements && !customElements.get("rigreel-viewer")) {
  customElements.define("rigreel-viewer", RigreelViewer);
}
