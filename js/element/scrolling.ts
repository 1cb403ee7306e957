// A page must still scroll where the picture lies. What is meant for the page is kept from the camera's controls.

/** A finger slips about this far as it lands, in any direction. */
const TREMBLE_PIXELS = 4;

/** The wheel scrolls until the element has the focus, and a finger scrolls unless it starts sideways. */
export function leaveScrollingToPage(stage: HTMLElement, canvas: HTMLElement, root: ShadowRoot): void {
  const first = { capture: true, passive: true };
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !root.activeElement) event.stopPropagation();
  };
  stage.addEventListener("wheel", onWheel, first);

  // The browser takes a finger over only once it has moved some way, which would have tilted the view by then.
  canvas.style.touchAction = "pan-y";
  let undecided: PointerEvent | undefined;
  const onDown = (event: PointerEvent) => {
    undecided = event.pointerType === "touch" && event.isPrimary ? event : undefined;
  };
  const onMove = (event: PointerEvent) => {
    if (event.pointerId !== undecided?.pointerId) return;
    const [across, down] = [event.clientX - undecided.clientX, event.clientY - undecided.clientY];
    if (Math.abs(across) > Math.max(Math.abs(down), TREMBLE_PIXELS)) undecided = undefined;
    else event.stopPropagation();
  };
  canvas.addEventListener("pointerdown", onDown, first);
  stage.addEventListener("pointermove", onMove, first);
}
