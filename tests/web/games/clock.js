// Stands in for the display's clock. Every frame is the same step of game time after the last,
// however busy the machine is, so an animation's frames are all drawn and their order can be checked.
const gameStep = 1000 / 24;
// An engine needs frames to load. After that, several games share the cores, so few are drawn that no test asked for.
const [loadingPause, idlePause] = [100, 2000];

let waiting = new Map();
let lastID = 0;
let now = performance.now();

/** Draws `count` frames at once. */
export function step(count = 1) {
  for (let i = 0; i < count; i++) {
    const callbacks = waiting;
    waiting = new Map();
    now += gameStep;
    for (const callback of callbacks.values()) callback(now);
  }
}

/** Returns what to call once the game has loaded. */
export function takeClock() {
  // Engines subtract one clock from the other, as Phaser does when its tab gets the focus.
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => {
    waiting.set(++lastID, callback);
    return lastID;
  };
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
  const loading = setInterval(step, loadingPause);
  return () => {
    clearInterval(loading);
    setInterval(step, idlePause);
  };
}
