import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { pageAge, pageTime, wallTime } = await source("clock.ts");
const realNow = performance.now.bind(performance);
const day = 86_400_000;

for (const [pace, shift] of [
  ["ahead", day],
  ["behind", -day],
]) {
  test(`a game's clock that is ${pace} changes no time`, (t) => {
    t.mock.method(performance, "now", () => realNow() + shift);
    const wall = t.mock.method(Date, "now", () => performance.timeOrigin);
    const before = realNow();
    const times = [pageTime(), pageAge(), wall() - wallTime(0)];
    const after = realNow();
    for (const time of times) assert.ok(before - 1 <= time && time <= after + 1, `${time} is not from ${before} to ${after}`);
  });
}

test("a web page ages while the computer sleeps", (t) => {
  t.mock.method(Date, "now", () => Math.ceil(performance.timeOrigin) + day);
  assert.equal(Math.floor(pageAge()), day);
});
