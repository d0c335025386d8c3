// Uses review.html as a reader would. A frame gives it any size, which a headless window cannot.

/** @type {string[]} */
const seen = [];
let frame = document.createElement("iframe");

const view = () => /** @type {Window} */ (frame.contentWindow);
const $ = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (view().document.querySelector(selector));
const count = (/** @type {string} */ selector) => view().document.querySelectorAll(selector).length;
const text = (/** @type {string} */ selector) => `${$(selector).textContent}`;
const click = (/** @type {string} */ selector) => $(selector).click();
const press = (/** @type {string} */ key) => view().dispatchEvent(new KeyboardEvent("keydown", { key }));
const see = (/** @type {unknown[]} */ ...facts) => seen.push(facts.join(" | ").replace(/[<>&]/g, "?"));

/** Notes the address, the move, and who is at the bottom. */
const look = () => see(view().location.hash, text("#verdict strong"), text("#bottom b").slice(0, 10));

/** @param {"load" | "hashchange"} event @param {() => void} action */
function after(event, action) {
  return new Promise((done) => {
    (event === "load" ? frame : view()).addEventListener(event, done, { once: true });
    action();
  });
}

/** @param {string} hash */
async function visit(hash, width = 1280, height = 720) {
  frame.remove();
  frame = document.createElement("iframe");
  frame.style.cssText = `width: ${width}px; height: ${height}px; border: 0`;
  frame.src = `review.html${hash}`;
  await after("load", () => document.body.append(frame));
  view().onerror = (error) => void see("error", error);
}

/** With White at the bottom. @param {string} type @param {string} square */
function point(type, square) {
  const { left, bottom, width } = $("#board").getBoundingClientRect();
  const clientX = left + (("abcdefgh".indexOf(square[0]) + 0.5) * width) / 8;
  const clientY = bottom - ((Number(square[1]) - 0.5) * width) / 8;
  $("#board").dispatchEvent(new PointerEvent(type, { clientX, clientY, bubbles: true }));
}

/** @param {string} from @param {string} to */
function drag(from, to) {
  point("pointerdown", from);
  point("pointermove", to);
  point("pointerup", to);
}

const tap = (/** @type {string} */ square) => drag(square, square);

/** Whether all of an element shows: it is inside the screen and whatever scrolls it. @param {string} selector */
function isInView(selector) {
  const box = $(selector).getBoundingClientRect();
  const frames = [new DOMRect(0, 0, view().innerWidth, view().innerHeight)];
  for (let outer = $(selector).parentElement; outer; outer = outer.parentElement) frames.push(outer.getBoundingClientRect());
  const holds = (/** @type {DOMRect} */ { left, top, right, bottom }) =>
    left <= box.left + 1 && top <= box.top + 1 && right >= box.right - 1 && bottom >= box.bottom - 1;
  return box.height > 0 && frames.every(holds);
}

/** @param {() => Promise<void>} script */
async function read(script) {
  await script().catch((error) => see("failed", error));
  document.body.appendChild(document.createElement("pre")).textContent = seen.join("\n");
}
