/** The logic that exists in both languages, compared with Python's results at test time. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { preview } from "../../../../ui/web/board/preview.js";
import { applied } from "../../../../ui/web/board/store.js";
import { unpacked } from "../../../../ui/web/board/track.js";
import { number, quantity } from "../../../../ui/web/format.js";
import { fingerprintOf } from "../../../../ui/web/tables.js";
import { readings } from "../../../../ui/web/typed.js";
import { callBackend } from "../../../helpers/board_driver.js";

/** The languages sum in different orders, and a run compounds that over 700 steps. */
const RELATIVE_TOLERANCE = 1e-7;
/** For results that cancel to about zero, as a fraction of the quantity's scale. */
const ABSOLUTE_TOLERANCE = 1e-11;

function assertMatches(actual, expected, scale, label) {
  const [actuals, expecteds] = [[actual].flat(), [expected].flat()];
  assert.equal(actuals.length, expecteds.length, label);
  expecteds.forEach((value, index) => {
    if (value === null || !(Math.abs(value) < 1e300)) return; // Overflowed or undefined.
    const tolerance = Math.max(RELATIVE_TOLERANCE * Math.abs(value), ABSOLUTE_TOLERANCE * scale);
    if (!(Math.abs(actuals[index] - value) <= tolerance)) {
      assert.fail(`${label}[${index}] is ${actuals[index]}, but Python has ${value}`);
    }
  });
}

describe("parity with Python", () => {
  let cases;
  before(async () => {
    cases = await callBackend("get_parity_cases");
  });

  test("preview() computes the picture that Python sends", () => {
    for (const [seed, testCase] of cases.previews.entries()) {
      const { state, expected, lastStep, yScale, slopeScale } = unpacked(testCase);
      // Only the window, the gaps and the pinned lines may come from the previous picture.
      const zeros = expected.contours.ws.map(() => 0);
      const actual = preview(state, {
        contours: { ...expected.contours, ws: zeros, bs: zeros },
        pinned: { ...expected.pinned, w: null, b: null },
      });
      const w = state.standardised ? yScale : slopeScale;
      const scales = { loss: yScale ** 2, r2: 1, slope: slopeScale, step: 0, w, ws: w };
      const compare = (values, part, name) =>
        assertMatches(
          values,
          expected[part][name],
          scales[name] ?? yScale,
          `${seed} ${part}.${name}`,
        );

      assert.equal(actual.track.step.length, lastStep + 1);
      const { read, ...track } = expected.track;
      assert.equal(read, null);
      for (const name of Object.keys(track)) {
        const values = track.step.map((step) => actual.track[name][step]);
        compare(values, "track", name);
      }
      const fields = { best: Object.keys(expected.best), pinned: "wb", contours: ["ws", "bs"] };
      for (const [part, names] of Object.entries(fields)) {
        for (const name of names) compare(actual[part][name], part, name);
      }
      for (const name of ["first", "limit", "mean_x", "hand_loss", "hand_miss"]) {
        assertMatches(actual[name], expected[name], 0, `${seed} ${name}`);
      }
      for (const name of ["mean", "sd"]) {
        assertMatches(actual.scaling[name], expected.scaling[name], 0, `${seed} ${name}`);
      }
      assert.equal(actual.has_slope, expected.has_slope);
      assert.equal(actual.best.r2 === null, expected.best.r2 === null);
    }
    assert.ok(cases.previews.filter(({ lastStep }) => lastStep < 700).length > 5);
  });

  test("applied() changes the state as Desk.apply does", () => {
    for (const { states, edits } of cases.edits) {
      edits.forEach((edit, index) => {
        const { nextId, ...actual } = applied(states[index], edit);
        const { nextId: expectedNextId, ...expected } = states[index + 1];
        // Python may reuse the id of a removed last point. Both ids are unused.
        assert.equal(nextId, Math.max(expectedNextId, states[index].nextId));
        assert.deepEqual(actual, expected);
      });
    }
  });

  test("number() and quantity() format as Python does, ties included", () => {
    for (const [name, format] of Object.entries({ number, quantity })) {
      for (const [values, expected] of cases.formats[name]) {
        assert.equal(format(...values), expected);
      }
    }
    assert.equal(number(1234.5), "1,235");
  });

  test("readings() parses numbers as the file reader does", () => {
    // Joined, so that −0 equals 0.
    for (const [text, values] of cases.parses) assert.equal(`${readings(text)}`, `${values}`, text);
    assert.ok(cases.parses.filter(([, values]) => values.length === 2).length > 5);
  });

  test("unpacked() decodes each kind of array that Python packs", () => {
    assert.deepEqual(unpacked(cases.packed), {
      doubles: [0.1, -1e300, Infinity],
      nested: [{ singles: [0.5, -3] }, null, "text", 7],
      integers: [5, 3, 3, -300],
    });
  });

  test("fingerprintOf() extracts the fingerprint from Python's tab name", () => {
    assert.equal(fingerprintOf(cases.tab.name), cases.tab.fingerprint);
  });
});
