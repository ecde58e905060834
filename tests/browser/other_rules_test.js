// The page for races that have no original.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, it } from "node:test";
import { browser, podcheck, read, scratch, withPage } from "./support.js";

after(() => browser.close());

/**
 * @param {string} name
 * @param {string[]} lines
 * @returns {string} Its path.
 */
function writeRace(name, ...lines) {
    const path = join(scratch, `${name}.race`);
    writeFileSync(path, ["[race]", "format = 1", ...lines, ""].join("\n"));
    return path;
}

describe("a race under another rule set", () => {
    const road = ["rules = ram", "steps = 150", "[track]", "closed = no", "[car 0]", "position = 20 0 0.6"];
    const car = [...road, "driver = none", "speed = 20"];
    const [mined, clear, whatIf] = ["mined", "clear", "what-if"].map((name) => join(scratch, `${name}.html`));
    const props = ["[prop a]", "kind = mine", "along = 30", "[prop b]", "kind = oil", "along = 22"];
    podcheck(0, "report", writeRace("mined", ...car, ...props), "-o", mined);
    podcheck(0, "report", writeRace("clear", ...car), "-o", clear);
    podcheck(0, "report", "traces/pile-up.podtrace", "--rules", "ram", "-o", whatIf);

    it("says that it has no original, in place of a verdict", () =>
        withPage(whatIf, "", async (page) => {
            assert.equal(await read(page, "h1"), "Rules: ram no original, so nothing is compared");
            assert.match(await read(page, "#caveats"), /what-if/);
        }));

    it("shows the set's events, health and words", () =>
        withPage(mined, "", async (page) => {
            const bar = page.locator("#parts .gauge > div").first();
            assert.equal(await bar.getAttribute("style"), "width: 100%;");
            await page.getByLabel("Next harm").click();
            assert.match(await read(page, "#happening"), /Harm \d+\.\d\d \(step \d+, car 0\)/);
            assert.notEqual(await bar.getAttribute("style"), "width: 100%;");
            assert.match(await read(page, "#lanes"), /Spent 1/);
            assert.match(await read(page, "#field"), /^ram\./);
            assert.match((await page.locator("#words tbody tr:visible").first().textContent()) ?? "", /^ram\./);
        }));

    it("draws the props", async () => {
        const pictures = new Set();
        for (const file of [mined, clear, clear]) {
            await withPage(file, "", async (page) => {
                await page.locator("#view").evaluate((view) => view.setAttribute("style", "height: 400px"));
                pictures.add(await read(page, "#view"));
            });
        }
        assert.equal(pictures.size, 2);
    });
});

describe("a ghost race", () => {
    const MARKUP = "<img src=x>&amp;";
    const lines = ["[track]", "closed = no", "[car 0]", "[car 1]"];
    const stage = writeRace("sprint", "rules = ghost", ...lines);
    const runs = [MARKUP, "Bo"].map((name, car) => {
        const path = join(scratch, `${car}.podghost`);
        podcheck(0, "ghost", "export", stage, "--car", String(car), "--name", name, "-o", path);
        return path;
    });
    const file = join(scratch, "ghosts.html");
    podcheck(0, "ghost", "race", ...runs, "--stage", stage, "-o", file);

    /** A second and a half at 15 m/s: sample n is at n metres. */
    const STEADY = `{samples: {length: 24, at: (n) => ({position: [n, 0, 0], rotation: [0, 0, 0, n % 2 ? 1 : -1], speed: 15})}}`;

    it("ranks the runs as `ghost rank` does, with names as text", () =>
        withPage(file, "", async (page) => {
            /** @type {{name: string, place: number, milliseconds: number}[]} */
            const ranked = JSON.parse(podcheck(0, "ghost", "rank", ...runs, "--stage", stage, "--json")).runs;
            const tiles = await page.locator("#ranking .tile").allTextContents();
            assert.deepEqual(
                tiles.map((text) => text.split(" s ")[0]),
                ranked.map((run) => `${run.place}. ${run.name}${(run.milliseconds / 1000).toFixed(3)}`),
            );
            assert.equal(await page.locator("img").count(), 0);
            await page.keyboard.press("n");
            assert.ok((await read(page, "#happening")).includes(`, ${ranked[0].name})`));
        }));

    it("draws 150 ms in the past, between two samples, and never beyond the newest", () =>
        withPage(file, "", async (page) => {
            const places = await page.evaluate(
                `[0, 150, 250, 1150, 1700, 2000].map((now) => ghostAt(${STEADY}, now).position[0])`,
            );
            assert.deepEqual(places, [0, 0, 1.5, 15, 23, 23]);
            assert.equal(await page.evaluate(`Math.abs(ghostAt(${STEADY}, 250).rotation[3])`), 1);
        }));

    it("keeps 20 samples, and hides a run after 500 ms without one", () =>
        withPage(file, "", async (page) => {
            assert.deepEqual(await page.evaluate(`keptSamples(${STEADY}, 1400)`), { oldest: 2, newest: 21 });
            assert.deepEqual(await page.evaluate(`[2033, 2034].map((now) => !ghostAt(${STEADY}, now))`), [false, true]);
        }));

    it("paints a car at 25% opacity, and nothing once all have gone", () =>
        withPage(file, "#step=300", async (page) => {
            await page.evaluate(`{
                const paint = tint;
                window.cars = [];
                tint = (pen, ink, opacity) => (ink === "second" && cars.push(opacity), paint(pen, ink, opacity));
            }`);
            await page.keyboard.press("ArrowRight");
            assert.match(await read(page, "#ranking"), /now [1-9]/);
            assert.deepEqual(await page.evaluate("[...new Set(cars.splice(0))]"), [0.25]);
            await page.locator("#scrub").press("End");
            assert.doesNotMatch(await read(page, "#ranking"), /now/);
            assert.deepEqual(await page.evaluate("cars"), []);
        }));

    it("lists a refused run with its reason", async () => {
        const refused = join(scratch, "refused.html");
        const other = writeRace("other", "rules = ghost", "[track]", "width = 30", ...lines.slice(1));
        podcheck(1, "ghost", "race", ...runs, "--stage", other, "-o", refused);
        await withPage(refused, "", async (page) => assert.match(await read(page, "#ranking"), /Refused: .*stage/));
    });
});
