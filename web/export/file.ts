// Hands a finished file to the browser.
import { element } from "../../js/viewer/ui/dom.js";

/** Long enough for the browser to have started reading the address. */
const DOWNLOAD_MILLISECONDS = 60_000;

export interface Export {
  readonly file: Blob;
  /** What the format could not hold. */
  readonly warnings?: readonly { readonly message: string }[];
}

export function offerFile(file: Blob, name: string): void {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}
