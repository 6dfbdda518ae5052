// Whether the user is aiming at something, which then must not move.

const settling = 1000; // milliseconds
const targets = "button, input:not(:focus), [type=checkbox], tr.pick, .gone";

let movedAt = 0;
let x = 0;
let y = 0;

// Browsers also send this when the page changes under a pointer that lies still.
document.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (clientX !== x || clientY !== y) [x, y, movedAt] = [clientX, clientY, performance.now()];
});
document.addEventListener("pointerdown", () => {
  movedAt = performance.now();
});

/**
 * The pointer is moving in this region, or lies on something there that can be clicked.
 * @param {Element | null} region
 */
export function isAimedAt(region) {
  if (region === null || !region.matches(":hover")) return false;
  const target = region.querySelector(`:is(${targets}):hover`);
  return target !== null || performance.now() - movedAt < settling;
}
